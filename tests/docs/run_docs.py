"""Runs the commands that the README, docs/ and each --help show, and compares any output that they show.

A page is one bash session in a scratch folder, with the files of sample_files.py and the rules of
stand_ins.sh. sixma seems to be installed under ~/.local there.
"""

import argparse
import contextlib
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pages import Step, page_steps
from sample_files import write_samples

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PAGE_SECONDS = 900


def help_steps(sixma: Path) -> Iterator[Step]:
    def help_text(*command: str) -> str:
        return subprocess.check_output([sixma, *command, "--help"], text=True)

    listed = help_text().lower().partition("subcommands:")[2].partition("example:")[0]
    for command in [[], *([name] for name in re.findall(r"^  ([a-z-]+) ", listed, re.MULTILINE))]:
        example = help_text(*command).partition("Example:")[2].strip()
        if not example.startswith(" ".join(["sixma", *command])):
            sys.exit(f"sixma {' '.join(command)} --help has no example")
        yield Step(0, example)


def example_faults() -> Iterator[str]:
    page = (ROOT / "docs/library.md").read_text()
    for file in (ROOT / "docs/example").iterdir():
        if f"\n{file.read_text()}```" not in page:
            yield f"docs/library.md does not show docs/example/{file.name} as it is"
        if len(file.read_text().splitlines()) > 20:
            yield f"docs/example/{file.name} has over 20 lines"


def same_output(shown: str, printed: str) -> bool:
    """Spacing may differ, and so may a score's last digits, as between kinds of CPU."""
    parts = [
        re.split(r"(\d+\.\d+)", re.sub(r"\s+", " ", text).replace(", ", ",").strip())
        for text in (shown, printed)
    ]
    return parts[0][::2] == parts[1][::2] and all(
        math.isclose(float(a), float(b), abs_tol=1e-4)
        for a, b in zip(parts[0][1::2], parts[1][1::2], strict=True)
    )


def script(steps: list[Step], records: Path) -> str:
    lines = [f"source '{HERE}/stand_ins.sh'", "set -euo pipefail", "N=2"]
    for number, step in enumerate(steps):
        command = step.command
        if array := re.match(r"sixma .*\$SLURM_ARRAY_TASK_ID/(\d+)", command):
            command = f"for SLURM_ARRAY_TASK_ID in {{0..{int(array[1]) - 1}}}; do\n{command}\ndone"
        record = records / str(number)
        lines += [f"SKIPS='{record}.skips'", f"{{ {command}\n}} >'{record}.out' 2>'{record}.err'"]
        lines.append("(exit $?)")  # set -e alone lets `a && b` fail.
    return "\n".join(lines)


def run_session(steps: list[Step], home: Path, records: Path) -> int:
    environment = os.environ | {
        "HOME": str(home),
        "PATH": f"{home}/.local/bin:{os.environ['PATH']}",
    }
    command = ["bash", "-c", script(steps, records)]
    with subprocess.Popen(
        command, cwd=home, env=environment, stdin=subprocess.DEVNULL, start_new_session=True
    ) as shell:
        try:
            return shell.wait(PAGE_SECONDS)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGTERM)  # Its servers.


def check_page(name: str, steps: list[Step], samples: Path, tally: Counter[str]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        records = Path(scratch)
        status = run_session(steps, shutil.copytree(samples, records / "home", symlinks=True), records)
        begun = [step for number, step in enumerate(steps) if (records / f"{number}.out").exists()]
        if len(begun) < len(steps) or status != 0:
            last = len(begun) - 1
            message = (records / f"{last}.err").read_text()
            yield f"{name}:{steps[last].line}: status {status} from: {steps[last].command}\n{message}"
            return
        for number, step in enumerate(steps):
            skips = records / f"{number}.skips"
            printed = (records / f"{number}.out").read_text(errors="replace")
            if skips.exists() and "\n" not in step.command.replace("\\\n", ""):
                tally["skipped: " + skips.read_text().splitlines()[0]] += 1
            elif step.output is None:
                tally["ran"] += 1
            elif same_output(step.output, printed):
                tally["ran, with the output shown"] += 1
            else:
                yield f"{name}:{step.line}: {step.command}\nshows:\n{step.output}but prints:\n{printed}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where sixma is installed")
    parser.add_argument("pages", nargs="*", help="such as docs/scan.md or help; default: all")
    arguments = parser.parse_args()
    prefix = arguments.prefix.resolve()
    manual = sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/*.md"))
    faults = list(example_faults())
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        samples = Path(scratch)
        write_samples(samples, prefix / "bin/sixma")
        (samples / "build").mkdir()
        (samples / "build/sixma").symlink_to(prefix / "bin/sixma")
        (samples / ".local").symlink_to(prefix)
        shutil.copytree(
            ROOT / "data/assets", samples / "data/assets", ignore=shutil.ignore_patterns("*.safetensors")
        )
        shutil.copytree(ROOT / "docs/example", samples / "docs/example")
        for name in arguments.pages or ["help", "README.md", *manual]:
            start = time.monotonic()
            steps = list(help_steps(prefix / "bin/sixma")) if name == "help" else page_steps(ROOT / name)
            faults += check_page(name, steps, samples, tally)
            print(f"{name}: {len(steps)} commands, {time.monotonic() - start:.0f} s", flush=True)
    for outcome, count in sorted(tally.items()):
        print(f"{count:4} {outcome}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
