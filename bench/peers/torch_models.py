"""The CNN and the attention model in PyTorch. They take their features ready made."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn

LENGTH = 41
HIDDEN = 128
CONVOLUTIONS = ((128, 5), (64, 3), (32, 3))
DROPOUT = 0.25
# Channels and positions of the monomer, dimer, property and density encodings.
ENCODINGS = ((4, LENGTH), (16, LENGTH - 1), (9, LENGTH - 1), (4, LENGTH))


def branch(channels: int, positions: int) -> nn.Sequential:
    """Takes images one row high, as oneDNN is fastest on those with their channels last."""
    layers = nn.Sequential()
    for width, taps in CONVOLUTIONS:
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


def random_inputs(batch: int) -> tuple[list[Tensor], Tensor]:
    images = [torch.rand(batch, 1, rows, columns).permute(0, 3, 1, 2) for columns, rows in ENCODINGS]
    return images, torch.eye(4)[torch.randint(4, (LENGTH, batch))]
