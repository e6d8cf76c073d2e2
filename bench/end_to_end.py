"""Times every subcommand as a whole process, small and large, on each back end, and prints a table.

Needs only Python.
"""

from __future__ import annotations

import argparse
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from program import Program


@dataclass(frozen=True)
class Case:
    command: str  # Its file names are those that inputs.py generates.
    sizes: tuple[int, ...] = (0,)
    before: tuple[str, ...] = ()  # Untimed commands that make its other inputs.

    def label(self, size: int) -> str:
        return "" if size == 0 else f"{size:,} Mb" if "genome.fa" in self.command else f"{size:,} windows"


MARKOV_CV = "cv --labelled labelled.csv --arch markov --json"
CASES = (
    Case("predict windows.fa", (10, 10_000, 1_000_000, 10_000_000)),
    Case("predict windows.fa --scorer layers", (200_000,)),
    Case("predict windows.fa --model rice-attention", (10, 30_000)),
    Case("scan genome.fa", (2, 20, 400)),
    Case("variants --genome genome.fa --vcf variants.vcf", (2, 20)),
    Case("dataset --genome genome.fa --calls calls.bed", (2, 400)),
    Case("train --labelled labelled.csv --epochs 1 --batch 256 -o model", (20_000, 200_000)),
    Case("train --labelled labelled.csv --arch ricepred -o model", (1_760, 20_000)),
    Case("evaluate --labelled labelled.csv", (1_760, 200_000)),
    Case("cv --labelled labelled.csv --epochs 1", (1_760, 20_000)),
    Case("compare a.json b.json", (1_760, 200_000), (f"{MARKOV_CV} a.json", f"{MARKOV_CV} b.json")),
    Case("combine rice arabidopsis -o model"),
    Case("combine rice arabidopsis rice-attention -o model"),
    Case("select-properties --labelled labelled.csv --properties properties.tsv", (1_760, 20_000)),
    Case("motifs --labelled labelled.csv", (1_760, 20_000)),
    Case("explain windows.fa", (10, 10_000)),
    Case("features --descriptor KMER windows.fa", (10, 1_000_000)),
    Case("serve windows.fa --port 0", (10, 200_000)),
    Case("info rice"),
    Case("info"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sixma", type=Path, default=Path("build/sixma"))
    parser.add_argument("--device", nargs="+", help="default: the CPU, and the GPU if there is one")
    parser.add_argument("--only", default="", help="a regular expression for the rows to run")
    arguments = parser.parse_args()
    print("| Command | Input | Device | Seconds | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        sixma = Program(arguments.sixma.resolve(), Path(scratch))
        devices = arguments.device or sixma.devices()
        for case in CASES:
            for size in case.sizes:
                row = f"| `{case.command}` | {case.label(size)} |"
                if not re.search(arguments.only, row):
                    continue
                for command in case.before:
                    sixma.run(command, size)
                for device in devices if sixma.takes(case.command, "--device") else ["cpu"]:
                    cost = sixma.typical(case.command, size, device)
                    print(f"{row} {device} | {cost.seconds:.3g} | {cost.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
