"""Times 6mA-RicePred in scikit-learn and XGBoost beside sixma, on the same threads.

sixma is timed as a whole process, files included. The peer is timed from windows already in
memory, with its descriptors vectorized and its folds in parallel, all in its favour.

needs: numpy scikit-learn xgboost
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

CROP = 2
FOLDS = 10
CHEMISTRY = np.array([[1, 1, 1], [0, 1, 0], [1, 0, 0], [0, 0, 1]], dtype=np.float64)


def read_windows(path: Path) -> Integers:
    """Returns each 41-base window of a FASTA file or table, cropped, with ACGT as 0 to 3."""
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    letters = b"".join(re.findall(rb"\b[ACGT]{41}\b", text.upper()))
    codes = np.frombuffer(letters.translate(bytes.maketrans(b"ACGT", bytes(range(4)))), np.uint8)
    return codes.reshape(-1, 41)[:, CROP:-CROP].astype(np.int64)


def count_in_rows(values: Integers, kinds: int) -> Integers:
    offsets = kinds * np.arange(len(values))[:, None]
    counts = np.bincount((values + offsets).ravel(), minlength=kinds * len(values))
    return counts.reshape(-1, kinds)


def dimers(windows: Integers) -> Integers:
    return 4 * windows[:, :-1] + windows[:, 1:]


class RicePred:
    def __init__(self, windows: Integers, labels: Integers, tree_method: str) -> None:
        counts = count_in_rows(dimers(windows).T, 16).reshape(-1, 4, 4)
        self.transitions = (counts / np.maximum(counts.sum(2, keepdims=True), 1)).reshape(-1, 16)
        selector = XGBClassifier(
            n_estimators=100,
            max_depth=3,
            learning_rate=0.1,
            base_score=0.5,
            tree_method=tree_method,
            n_jobs=1,
        )
        gains = [selector.fit(part, labels).feature_importances_ for part in self.describe(windows)]
        self.kept = [gain >= gain.mean() for gain in gains]
        self.scaler = MinMaxScaler()
        self.svm = SVC(C=1, gamma=0.125).fit(self.scaler.fit_transform(self.fuse(windows)), labels)

    def describe(self, windows: Integers) -> list[Floats]:
        pairs = dimers(windows)
        trimers = 4 * pairs[:, :-1] + windows[:, 2:]
        return [
            np.eye(4)[windows].reshape(len(windows), -1),
            CHEMISTRY[windows].reshape(len(windows), -1),
            count_in_rows(trimers, 64) / float(trimers.shape[1]),
            self.transitions[np.arange(pairs.shape[1]), pairs],
        ]

    def fuse(self, windows: Integers) -> Floats:
        parts = zip(self.describe(windows), self.kept, strict=True)
        return np.hstack([part[:, kept] for part, kept in parts])

    def calls(self, windows: Integers) -> Integers:
        return np.asarray(self.svm.predict(self.scaler.transform(self.fuse(windows))))


def cross_validate(windows: Integers, labels: Integers, tree_method: str, threads: int) -> float:
    def right_calls(split: tuple[Integers, Integers]) -> int:
        train, test = split
        model = RicePred(windows[train], labels[train], tree_method)
        return int((model.calls(windows[test]) == labels[test]).sum())

    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=1).split(windows, labels)
    with ThreadPoolExecutor(threads) as pool:  # Both libraries release the interpreter's lock.
        return sum(pool.map(right_calls, splits)) / len(labels)


def share_called(model: RicePred, windows: Integers, threads: int) -> float:
    with ThreadPoolExecutor(threads) as pool:
        chunks = np.array_split(windows, 1 + len(windows) // 2000)
        return float(np.concatenate(list(pool.map(model.calls, chunks))).mean())


def best_of(repeats: int, name: str, job: Callable[[], float]) -> float:
    """Prints the least time of `job` with its result, and returns that time."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - start)
    print(f"  {name:<28}{min(seconds):8.2f} s{result:9.2%}", flush=True)
    return min(seconds)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positive", type=Path, required=True, help="training sites")
    parser.add_argument("--negative", type=Path, required=True, help="training non-sites")
    parser.add_argument("--predict", type=Path, required=True, help="windows to score")
    parser.add_argument("--sixma", default="build/sixma")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=3, help="the best time is kept")
    return parser.parse_args()


def compare(args: argparse.Namespace, scratch: Path) -> None:
    def sixma(*words: str | Path) -> None:
        common = ["--device", "cpu", "--threads", str(args.threads), "--quiet"]
        subprocess.run([args.sixma, *words, *common], check=True, stdout=subprocess.DEVNULL)

    data = ["--arch", "ricepred", "--positive", args.positive, "--negative", args.negative]

    def sixma_cv() -> float:
        sixma("cv", *data, "--folds", str(FOLDS), "--split", "random", "--json", scratch / "cv.json")
        return float(json.loads((scratch / "cv.json").read_text())["accuracy"])

    def sixma_predict() -> float:
        sixma("predict", args.predict, "--model", scratch / "model", "-o", scratch / "calls.tsv")
        return (scratch / "calls.tsv").read_bytes().count(b"\tpositive\n") / len(queries)

    classes = [read_windows(args.positive), read_windows(args.negative)]
    windows = np.vstack(classes)
    labels = np.repeat([1, 0], [len(members) for members in classes])
    queries = read_windows(args.predict)
    timed = partial(best_of, args.repeats)

    print(f"{FOLDS}-fold cross-validation of {len(labels)} windows: time, accuracy")
    ours = timed("sixma", sixma_cv)
    for method in ("exact", "hist"):
        job = partial(cross_validate, windows, labels, method, args.threads)
        print(f"    sixma is {timed(f'scikit-learn, {method} trees', job) / ours:.1f}x as fast")

    print(f"Prediction of {len(queries)} windows: time, share called")
    sixma("train", *data, "--holdout", "0", "-o", scratch / "model")
    ours = timed("sixma", sixma_predict)
    model = RicePred(windows, labels, "exact")
    theirs = timed("scikit-learn", partial(share_called, model, queries, args.threads))
    print(f"    sixma is {theirs / ours:.1f}x as fast")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        compare(parse_arguments(), Path(folder))
