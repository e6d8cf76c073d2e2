"""Times the CNN and the attention model in PyTorch on the CPU, in windows per second.

Run `build/sixma_bench` beside it, on the same CPUs. PyTorch is given its features ready made, in its favour.

needs: torch
"""

from __future__ import annotations

import argparse
import os
import statistics
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn

LENGTH = 41
HIDDEN = 128
DROPOUT = 0.25
# Channels and positions of the monomer, dimer, property and density encodings.
ENCODINGS = ((4, LENGTH), (16, LENGTH - 1), (9, LENGTH - 1), (4, LENGTH))


def branch(channels: int, positions: int) -> nn.Sequential:
    """Takes images one row high, as oneDNN is fastest on those with their channels last."""
    layers = nn.Sequential()
    for width, taps in (128, 5), (64, 3), (32, 3):
        layers.append(nn.Conv2d(channels, width, (1, taps), padding=(0, taps // 2)))
        layers.append(nn.ReLU(inplace=True)).append(nn.Dropout(DROPOUT))
        channels = width
    return layers.append(nn.Flatten()).append(nn.Linear(channels * positions, 1))


class FeatureLearner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.branches = nn.ModuleList(branch(*encoding) for encoding in ENCODINGS)

    def forward(self, images: list[Tensor]) -> Tensor:
        logits = [layers(image) for layers, image in zip(self.branches, images, strict=True)]
        return torch.cat(logits, 1).sigmoid()


class CnnModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = FeatureLearner()
        self.coordinator = nn.Linear(len(ENCODINGS), 1)

    def forward(self, images: list[Tensor], _steps: Tensor) -> Tensor:
        logit: Tensor = self.coordinator(self.features(images))
        return logit.squeeze(1)


class AttentionModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = FeatureLearner()
        self.query = nn.Linear(len(ENCODINGS), 2 * HIDDEN)
        self.lstm = nn.LSTM(4, HIDDEN, bidirectional=True)
        self.output = nn.Linear(4 * HIDDEN, 1)

    def forward(self, images: list[Tensor], steps: Tensor) -> Tensor:
        query = self.query(self.features(images)).tanh()
        states = self.lstm(steps)[0].transpose(0, 1)
        weights = (query.unsqueeze(1) @ states.mT / (2 * HIDDEN) ** 0.5).softmax(2)
        logit: Tensor = self.output(torch.cat([query, (weights @ states).squeeze(1)], 1))
        return logit.squeeze(1)


MODELS: dict[str, Callable[[], nn.Module]] = {"cnn": CnnModel, "attention": AttentionModel}


def rate(work: Callable[[], None], windows: int, seconds: float) -> float:
    """The median of three spells, after one to warm up."""
    rates = []
    for _ in range(4):
        start, calls = time.perf_counter(), 0
        while calls == 0 or time.perf_counter() - start < seconds:
            work()
            calls += 1
        rates.append(calls * windows / (time.perf_counter() - start))
    return statistics.median(rates[1:])


def measure(arch: str, batch: int, bf16: bool, seconds: float) -> None:
    model = MODELS[arch]()
    optimizer = torch.optim.Adam(model.parameters(), fused=True)
    images = [torch.rand(batch, 1, rows, columns).permute(0, 3, 1, 2) for columns, rows in ENCODINGS]
    steps = torch.eye(4)[torch.randint(4, (LENGTH, batch))]
    labels = torch.randint(2, (batch,)).float()

    def logits() -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            result: Tensor = model(images, steps)
        return result.float()

    def train() -> None:
        optimizer.zero_grad()
        torch.autograd.backward(nn.functional.binary_cross_entropy_with_logits(logits(), labels))
        optimizer.step()

    def score() -> None:
        with torch.inference_mode():
            logits().sigmoid()

    for name, work in ("train", train), ("score", score):
        model.train(work is train)
        label = f"{arch} {name} {'bf16' if bf16 else 'fp32'}, batch {batch}"
        print(f"{label:36s} {rate(work, batch, seconds):8,.0f} windows/s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--batch", type=int, nargs="+", default=[64, 256])
    parser.add_argument("--seconds", type=float, default=1.0, help="for each spell")
    arguments = parser.parse_args()
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    for arch in arguments.arch:
        for batch in arguments.batch:
            for bf16 in False, True:
                measure(arch, batch, bf16, arguments.seconds)


if __name__ == "__main__":
    main()
