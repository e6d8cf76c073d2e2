"""Writes small generated files under the names that the docs use. A site is the A of GATC or GAGG."""

import gzip
import random
import re
import subprocess
from itertools import product
from pathlib import Path


def bases(generator: random.Random, count: int) -> str:
    return "".join(generator.choices("ACGT", k=count))


def windows(generator: random.Random, count: int, centre: str) -> list[str]:
    return [bases(generator, 19) + centre + bases(generator, 18) for _ in range(count)]


def fasta(sequences: list[str], name: str) -> str:
    return "".join(f">{name}{number}\n{sequence}\n" for number, sequence in enumerate(sequences, 1))


def sample_texts() -> dict[str, str]:
    generator = random.Random(1)
    texts = {}
    for positive, negative in [
        ("sites.fa", "others.fa"),
        ("datasets/lv.positive.txt", "datasets/lv.negative.txt"),
        ("datasets/chen.positive.txt", "datasets/chen.negative.txt"),
    ]:
        texts[positive] = fasta(windows(generator, 40, "GAGG"), "site")
        texts[negative] = fasta(windows(generator, 40, "TACT"), "other")
    for name in ["data.csv", "few.csv", "small.csv", "large.csv", "train.tsv", "test.tsv"]:
        rows = [f"{window},1\n" for window in windows(generator, 30, "GAGG")]
        rows += [f"{window},0\n" for window in windows(generator, 30, "TACT")]
        texts[name] = "".join(["sequence,label\n", *rows]).replace(",", "," if "csv" in name else "\t")
    texts["windows.fa"] = fasta(windows(generator, 6, "GAGG"), "window")

    contig = "GATC".join(bases(generator, 60) for _ in range(500))
    texts["genome.fa"] = texts["datasets/ecoli.fa"] = fasta([contig], "Chr")
    texts["modifications.gff"] = texts["datasets/ecoli.modifications.gff"] = "##gff-version 3\n" + "".join(
        f"Chr1\tkinModCall\tm6A\t{site.start() + 2}\t{site.start() + 2}\t90\t+\t.\tcoverage=50\n"
        for site in re.finditer("GATC", contig)
    )
    texts["calls.vcf"] = (
        "##fileformat=VCFv4.2\n##contig=<ID=Chr1>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
        "Chr1\t62\t.\tA\tG\t.\t.\t.\n"
    )
    table = [["property", *map("".join, product("ACGT", repeat=2))]]
    table += [[f"p{row}", *(f"{generator.random():.3f}" for _ in range(16))] for row in range(90)]
    texts["all.tsv"] = texts["dpp90.tsv"] = "".join("\t".join(row) + "\n" for row in table)
    return texts


def write_samples(folder: Path, sixma: Path) -> None:
    (folder / "datasets").mkdir(parents=True)
    for name, text in sample_texts().items():
        (folder / name).write_text(text)
        (folder / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    for made in [
        "train -o mine.safetensors",
        "cv --arch markov --folds 10 --json markov.json",
    ]:
        command = [str(sixma), *made.split(), "--positive", "sites.fa", "--negative", "others.fa", "-q"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
