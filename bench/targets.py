"""Times sixma and its peers in one run, and prints each speed target beside what was measured.

needs: what peers/networks.py needs, and a build with sixma_bench
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from chart import Panel, draw
from inputs import MEGABASE, SITES_PER_BASE
from program import Program

Rate = Callable[[Program, str], float]


def benchmark(name: str, **environment: str) -> Rate:
    def rate(sixma: Program, device: str) -> float:
        program = sixma.path.with_name("sixma_bench")
        options = [f"--benchmark_filter=^{device}/{name}/", "--benchmark_min_time=2"]
        report = subprocess.run(
            [program, *options, "--benchmark_format=json"],
            env=os.environ | environment,
            capture_output=True,
            check=True,
        ).stdout
        # A path that this card lacks has no benchmark.
        return float(json.loads(report)["benchmarks"][0]["windows/s"]) if report else 0

    return rate


def whole_process(command: str, size: int, windows_each: float = 1) -> Rate:
    return lambda sixma, device: size * windows_each / sixma.typical(command, size, device).seconds


@dataclass(frozen=True)
class Target:
    work: str
    peer_work: str
    rate: Rate
    ratio: float
    charted: bool = False


SITES_PER_MEGABASE = SITES_PER_BASE * MEGABASE
RATIOS = {
    "cpu": (
        Target("Train the CNN", "cnn train 256", benchmark("train/layers/256"), 3, charted=True),
        Target("Train the attention model", "attention train 256", benchmark("attention/train/256"), 2),
        Target(
            "Score a million windows",
            "cnn score",
            whole_process("predict windows.fa", 1_000_000),
            6,
            charted=True,
        ),
        Target(
            "Scan 20 Mb",
            "cnn score",
            whole_process("scan genome.fa", 20, SITES_PER_MEGABASE),
            20,
            charted=True,
        ),
    ),
    "cuda": (
        Target("Train the CNN, batch 256", "cnn train 256", benchmark("train/fused/256"), 15, charted=True),
        Target("Train the CNN, batch 2048", "cnn train 2048", benchmark("train/fused/2048"), 8),
        Target("Train the CNN by layers, batch 256", "cnn train 256", benchmark("train/layers/256"), 1),
        Target("Train the CNN by layers, batch 2048", "cnn train 2048", benchmark("train/layers/2048"), 1),
        Target("Train attention, batch 256", "attention train 256", benchmark("attention/train/256"), 2),
        Target("Train attention, batch 2048", "attention train 2048", benchmark("attention/train/2048"), 2),
        Target("Score", "cnn score", benchmark("score/tables"), 10, charted=True),
        Target("Score without wgmma", "cnn score", benchmark("score/tables", SIXMA_NO_WGMMA="1"), 5),
    ),
}
FOOTNOTE = (
    "The peers get their features ready made and read no files. Beside a scan stands their rate of scoring."
)
# The work, its command and size, and the seconds that an H100 may take.
GPU_TIMES = (
    ("5-fold `cv` of 308,000 windows", "cv --labelled labelled.csv", 308_000, 5),
    ("Scan 400 Mb", "scan genome.fa", 400, 3),
)


def peer_rates(work: str, device: str) -> dict[str, float]:
    arch, job, *batch = work.split()
    script = Path(__file__).with_name("peers") / "networks.py"
    options = ["--device", device, "--arch", arch, "--job", job, *(["--batch", *batch] if batch else [])]
    rates: dict[str, float] = {}
    for line in subprocess.check_output([sys.executable, script, *options, "--json"]).splitlines():
        row = json.loads(line)
        rates[row["peer"]] = max(rates.get(row["peer"], 0), row["rate"])
    return rates


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sixma", type=Path, default=Path("build/sixma"))
    parser.add_argument("--device", choices=RATIOS, help="default: the GPU if there is one")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw")
    parser.add_argument("--hardware", default="this machine", help="its name in the chart")
    arguments = parser.parse_args()
    print("| Work | Fastest peer | Its windows/s | sixma's | Ratio | Target |\n|---|---|---|---|---|---|")
    peers: dict[str, dict[str, float]] = {}
    panels = []
    with tempfile.TemporaryDirectory() as scratch:
        sixma = Program(arguments.sixma.resolve(), Path(scratch))
        device = arguments.device or sixma.devices()[-1]
        for target in RATIOS[device]:
            if target.peer_work not in peers:
                peers[target.peer_work] = peer_rates(target.peer_work, device)
            peer, best = max(peers[target.peer_work].items(), key=lambda item: item[1])
            own = target.rate(sixma, device)
            figures = f"{best:,.0f} | {own:,.0f} | {own / best:.1f}×"
            goal = f"{target.ratio}×, {verdict(own >= target.ratio * best)}"
            print(f"| {target.work} | {peer} | {figures} | {goal} |", flush=True)
            if target.charted:
                panels.append(Panel(target.work, own, peers[target.peer_work]))
        for work, command, size, most in GPU_TIMES if device == "cuda" else ():
            seconds = sixma.typical(command, size, device).seconds
            print(f"| {work} | | | {seconds:.1f} s | | {most} s, {verdict(seconds <= most)} |", flush=True)
    if arguments.chart:
        arguments.chart.write_text(draw(f"Windows a second on {arguments.hardware}", FOOTNOTE, panels))


if __name__ == "__main__":
    main()
