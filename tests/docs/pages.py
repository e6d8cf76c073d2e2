"""Finds the commands that a page of Markdown shows."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
MENTION = re.compile(r"`(?:build/)?(sixma [^`]+)`")
# Other blocks name their language, such as text or json.
SHELLS = ("", "sh", "bash", "console")


@dataclass
class Step:
    line: int
    command: str
    output: str | None = None  # What the page says that it prints.


def is_whole(command: str) -> bool:
    if command.endswith("\\"):
        return False
    return subprocess.run(["bash", "-n"], input=command, text=True, capture_output=True).returncode == 0


def shell_steps(block: str, first_line: int) -> Iterator[Step]:
    if block.startswith("#!"):
        yield Step(first_line, f"(\nset +e\n{block})")
        return
    lines: list[str] = []
    for number, line in enumerate(block.splitlines(), first_line):
        if not lines and line.strip()[:1] in ("", "#"):
            continue
        lines.append(line)
        if is_whole(command := "\n".join(lines)):
            yield Step(number + 1 - len(lines), command)
            lines = []
    if lines:
        raise ValueError(f"the block at line {first_line} is not shell; name its language, such as text")


def console_steps(block: str, first_line: int) -> Iterator[Step]:
    for shown in re.finditer(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        yield Step(first_line + block.count("\n", 0, shown.start()), shown[1], shown[2] or None)


def page_steps(page: Path) -> list[Step]:
    """Its blocks' commands, then the commands named in its text, which may use the blocks' variables."""
    text = page.read_text()
    steps: list[Step] = []
    commands_end = 0
    for fenced in FENCED.finditer(text):
        language, block = fenced.groups()
        first_line = text.count("\n", 0, fenced.start()) + 2
        if language in SHELLS:
            steps += (console_steps if language == "console" else shell_steps)(block, first_line)
            commands_end = fenced.end()
        elif language == "json" and steps and not text[commands_end : fenced.start()].strip():
            steps[-1].output = block
    prose = FENCED.sub(lambda fenced: "\n" * fenced[0].count("\n"), text)
    for number, line in enumerate(prose.splitlines(), 1):
        # N stands for a number, and COMMAND for any.
        for mention in MENTION.findall(line):
            words = re.sub(r"\bN\b", "2", mention).replace("COMMAND", "predict")
            steps.append(Step(number, "mentioned " + re.sub(r" (\\?\||>|\.\.\.).*", "", words)))
    return steps
