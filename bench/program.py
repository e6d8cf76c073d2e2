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
        """`serve FILE` starts the server, posts the file to it and stops it."""
        words = with_inputs(command.split(), size, self.folder)
        upload = self.folder / words.pop() if words[0] == "serve" else None
        words += ["--device", device] * self.takes(command, "--device")
        words += ["--quiet"] * self.takes(command, "--quiet")
        with (self.folder / "output").open("wb") as output:
            start = time.perf_counter()
            stdout = subprocess.PIPE if upload else output
            process = subprocess.Popen([self.path, *words], cwd=self.folder, stdout=stdout)
            if upload and process.stdout:
                try:
                    post(process.stdout.readline().decode(), upload, output)
                finally:
                    seconds = time.perf_counter() - start
                    process.terminate()
            _, status, usage = os.wait4(process.pid, 0)
            if not upload:
                seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"failed: sixma {shlex.join(words)}")
        return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)

    def typical(self, command: str, size: int, device: str) -> Cost:
        """The median of three runs, or one run if that takes over ten seconds."""
        runs = [self.run(command, size, device)]
        while len(runs) < 3 and runs[0].seconds <= 10:
            runs.append(self.run(command, size, device))
        return sorted(runs)[len(runs) // 2]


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
