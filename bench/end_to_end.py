"""Times each subcommand as a whole process, on small and large generated inputs, and prints a table.

The inputs are random, so nothing in them repeats. Needs only Python.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Rice's share of G and C, 44%, since it sets how many sites a scan has.
BASES = bytes.maketrans(bytes(range(256)), b"A" * 72 + b"T" * 72 + b"G" * 56 + b"C" * 56)


def random_bases(generator: random.Random, count: int) -> bytes:
    return generator.randbytes(count).translate(BASES)


def random_windows(generator: random.Random, count: int) -> Iterator[bytes]:
    for _ in range(count):
        flanks = random_bases(generator, 40)
        yield flanks[:20] + b"A" + flanks[20:]


def windows_file(generator: random.Random, count: int) -> Iterator[bytes]:
    for number, window in enumerate(random_windows(generator, count)):
        yield b">w%d\n%s\n" % (number, window)


def labelled_file(generator: random.Random, count: int) -> Iterator[bytes]:
    """Half the windows are sites, and most of those have GAGG there."""
    for number, window in enumerate(random_windows(generator, count)):
        planted = number % 2 == 1 and generator.random() < 0.8
        yield b"%s,%d\n" % (window[:19] + b"GAGG" + window[23:] if planted else window, number % 2)


def genome_file(generator: random.Random, megabases: int) -> Iterator[bytes]:
    for megabase in range(megabases):
        if megabase % 40 == 0:
            yield b">Chr%d\n" % (megabase // 40 + 1)
        bases = random_bases(generator, 1_000_000)
        yield b"".join(bases[start : start + 80] + b"\n" for start in range(0, len(bases), 80))


WRITERS = {"windows": windows_file, "labelled": labelled_file, "genome": genome_file}


@dataclass(frozen=True)
class Case:
    arguments: str  # {} is the input.
    kind: str
    sizes: tuple[int, ...]

    def label(self, size: int) -> str:
        return f"{size:,} Mb" if self.kind == "genome" else f"{size:,} windows"


CASES = (
    Case("predict {}", "windows", (10, 10_000, 1_000_000, 10_000_000)),
    Case("predict {} --scorer layers", "windows", (200_000,)),
    Case("scan {}", "genome", (2, 20, 40, 400)),
    Case("evaluate --labelled {}", "labelled", (1_000, 300_000)),
    Case("train --labelled {} --epochs 1 --batch 256 -o model", "labelled", (20_000, 200_000)),
    Case("cv --labelled {} --folds 10", "labelled", (1_760,)),
    Case("explain {}", "windows", (10, 10_000)),
    Case("features --descriptor KMER {}", "windows", (1_000, 100_000)),
)


def input_file(folder: Path, kind: str, size: int) -> Path:
    path = folder / f"{kind}-{size}.txt"
    if not path.exists():
        with path.open("wb") as file:
            file.writelines(WRITERS[kind](random.Random(size), size))
    return path


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Returns the seconds taken and the peak memory in MB."""
    with (folder / "output").open("wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {shlex.join(command)}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def typical(command: list[str], folder: Path) -> tuple[float, float]:
    """The median of three runs, or one run if that takes over ten seconds."""
    first = measure(command, folder)
    return first if first[0] > 10 else sorted([first, measure(command, folder), measure(command, folder)])[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sixma", type=Path, default=Path("build/sixma"))
    parser.add_argument("--device", nargs="+", default=["cpu"])
    parser.add_argument("--only", default="", help="a regular expression for the rows to run")
    arguments = parser.parse_args()
    print("| Command | Input | Device | Seconds | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for case in CASES:
            for size in case.sizes:
                row = f"| `{case.arguments.format('FILE')}` | {case.label(size)} |"
                if not re.search(arguments.only, row):
                    continue
                words = case.arguments.format(input_file(Path(scratch), case.kind, size).name).split()
                for device in arguments.device:
                    options = [] if words[0] == "features" else ["--device", device]
                    seconds, peak = typical(
                        [str(arguments.sixma.resolve()), *words, *options, "-q"], Path(scratch)
                    )
                    print(f"{row} {device} | {seconds:.3g} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
