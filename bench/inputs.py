"""Generated input files of any size. They are random, so nothing in them repeats."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator
from pathlib import Path

# Rice's share of G and C, 44%, since it sets how many sites a scan has.
BASES = bytes.maketrans(bytes(range(256)), b"A" * 72 + b"T" * 72 + b"G" * 56 + b"C" * 56)
SITES_PER_BASE = 2 * 72 / 256
MEGABASE = 1_000_000
CONTIG_MEGABASES = 40


def random_bases(generator: random.Random, count: int) -> bytes:
    return generator.randbytes(count).translate(BASES)


def random_windows(count: int) -> Iterator[bytes]:
    generator = random.Random(count)
    for _ in range(count):
        flanks = random_bases(generator, 40)
        yield flanks[:20] + b"A" + flanks[20:]


def megabases(count: int) -> Iterator[tuple[bytes, int, bytes]]:
    """The genome of that size, as pieces with their contig and their start in it."""
    generator = random.Random(count)
    for number in range(count):
        contig, place = divmod(number, CONTIG_MEGABASES)
        yield b"Chr%d" % (contig + 1), place * MEGABASE, random_bases(generator, MEGABASE)


def adenines(count: int) -> Iterator[tuple[bytes, int]]:
    """One from each kilobase of that genome, counted from 0."""
    for contig, start, bases in megabases(count):
        for kilobase in range(0, MEGABASE, 1000):
            yield contig, start + bases.index(b"A", kilobase + 100)


def windows_file(count: int) -> Iterator[bytes]:
    for number, window in enumerate(random_windows(count)):
        yield b">w%d\n%s\n" % (number, window)


def labelled_file(count: int) -> Iterator[bytes]:
    """Half the windows are sites, and most of those have GAGG there."""
    for number, window in enumerate(random_windows(count)):
        planted = number % 2 == 1 and number % 10 != 1
        yield b"%s,%d\n" % (window[:19] + b"GAGG" + window[23:] if planted else window, number % 2)


def genome_file(count: int) -> Iterator[bytes]:
    for contig, start, bases in megabases(count):
        if start == 0:
            yield b">%s\n" % contig
        yield b"".join(bases[line : line + 80] + b"\n" for line in range(0, MEGABASE, 80))


def calls_file(count: int) -> Iterator[bytes]:
    for contig, place in adenines(count):
        yield b"%s\t%d\t%d\t6mA\t.\t+\n" % (contig, place, place + 1)


def variants_file(count: int) -> Iterator[bytes]:
    yield b"##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    for contig, place in adenines(count):
        yield b"%s\t%d\t.\tA\tG\t.\t.\t.\n" % (contig, place + 1)


def properties_file(_size: int) -> Iterator[bytes]:
    """As many as the i6mA-CNN paper chose from."""
    generator = random.Random(0)
    dimers = [bytes(pair) for pair in itertools.product(b"ACGT", repeat=2)]
    yield b"\t".join([b"property", *dimers]) + b"\n"
    for number in range(90):
        yield b"\t".join([b"p%d" % number, *(b"%.3f" % generator.random() for _ in dimers)]) + b"\n"


WRITERS: dict[str, Callable[[int], Iterator[bytes]]] = {
    "windows.fa": windows_file,
    "labelled.csv": labelled_file,
    "genome.fa": genome_file,
    "calls.bed": calls_file,
    "variants.vcf": variants_file,
    "properties.tsv": properties_file,
}


def with_inputs(words: list[str], size: int, folder: Path) -> list[str]:
    """Replaces each word that is in WRITERS by a file of that kind and size."""

    def input_file(kind: str) -> str:
        path = folder / f"{size}-{kind}"
        if not path.exists():
            with path.open("wb") as file:
                file.writelines(WRITERS[kind](size))
        return path.name

    return [input_file(word) if word in WRITERS else word for word in words]
