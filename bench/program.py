"""Runs sixma as a user would, and times the whole process."""

from __future__ import annotations

import http.client
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
import urllib.parse
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from inputs import with_inputs


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Program:
    path: Path
    folder: Path

    def output(self, *words: str) -> str:
        return subprocess.check_output([self.path, *words], text=True)

    def devices(self) -> list[str]:
        """One of each back end."""
        return ["cpu", "cuda"] if re.search(r"^cuda:0 ", self.output("info"), re.MULTILINE) else ["cpu"]

    def takes(self, command: str, option: str) -> bool:
        return f"{option} " in self.output(command.split()[0], "--help")

    def run(self, command: str, size: int, device: str = "cpu") -> Cost:
        words = with_inputs(command.split(), size, self.folder)
        words += ["--device", device] * self.takes(command, "--device")
        words += ["--quiet"] * self.takes(command, "--quiet")
        with (self.folder / "output").open("wb") as output:
            return self.serve(words, output) if words[0] == "serve" else self.complete(words, output)

    def complete(self, words: list[str], output: BinaryIO) -> Cost:
        start = time.perf_counter()
        megabytes = wait_for(subprocess.Popen([self.path, *words], cwd=self.folder, stdout=output), words)
        return Cost(time.perf_counter() - start, megabytes)

    def serve(self, words: list[str], output: BinaryIO) -> Cost:
        """`serve FILE` starts the server, posts the file to it and stops it."""
        command, upload, *options = words
        start = time.perf_counter()
        process = subprocess.Popen([self.path, command, *options], cwd=self.folder, stdout=subprocess.PIPE)
        try:
            assert process.stdout
            post(process.stdout.readline().decode(), self.folder / upload, output)
            seconds = time.perf_counter() - start
        finally:
            process.terminate()
        return Cost(seconds, wait_for(process, words))

    def typical(self, command: str, size: int, device: str) -> Cost:
        """The median of three runs, or one run if that takes over ten seconds."""
        runs = [self.run(command, size, device)]
        while len(runs) < 3 and runs[0].seconds <= 10:
            runs.append(self.run(command, size, device))
        return sorted(runs)[len(runs) // 2]


def wait_for(process: subprocess.Popen[bytes], words: list[str]) -> float:
    """Returns its peak memory in MB."""
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: sixma {shlex.join(words)}")
    return usage.ru_maxrss * 1024 / 1e6


def post(address: str, file: Path, output: BinaryIO) -> None:
    """It streams, as the peak memory that Linux reports for a child is never below its parent's."""
    connection = http.client.HTTPConnection(urllib.parse.urlsplit(address.strip()).netloc)
    with file.open("rb") as body:
        connection.request("POST", "/api/predict", body, {"Content-Length": str(file.stat().st_size)})
    reply = connection.getresponse()
    if reply.status != http.client.OK:
        sys.exit(f"the server refused {file.name}: {reply.read().decode()}")
    shutil.copyfileobj(reply, output)
    connection.close()
