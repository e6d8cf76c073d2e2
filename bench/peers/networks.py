"""Times the CNN and the attention model in other engines, in windows per second.

They are given their features ready made and on the device, in their favour.

needs: torch; and for more peers, onnx with onnxruntime or openvino, and jax
"""

from __future__ import annotations

import argparse
import functools
import itertools
import json
import os
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor, nn
from torch_models import CONVOLUTIONS, ENCODINGS, MODELS, random_inputs

THREADS = len(os.sched_getaffinity(0))
Work = Callable[[], object]
Peers = Iterator[tuple[str, Work]]


def rate(work: Work, windows: int, seconds: float, on_gpu: bool) -> float:
    """The median of three spells, after one to warm up."""
    rates = []
    for _ in range(4):
        start, calls = time.perf_counter(), 0
        while calls == 0 or time.perf_counter() - start < seconds:
            work()
            calls += 1
        if on_gpu:
            torch.cuda.synchronize()
        rates.append(calls * windows / (time.perf_counter() - start))
    return statistics.median(rates[1:])


def as_graph(work: Work) -> Work:
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            work()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        work()
    # The graph does not own the weights and inputs that it reads; `work` does.
    return lambda: (graph.replay(), work)


def torch_work(arch: str, job: str, batch: int, dtype: torch.dtype, compiled: bool) -> Work:
    device = torch.get_default_device().type
    model = MODELS[arch]().train(job == "train").to(memory_format=torch.channels_last)
    images, steps = random_inputs(batch)
    if job == "score":
        model, images, steps = model.to(dtype), [image.to(dtype) for image in images], steps.to(dtype)
    forward = torch.compile(model, dynamic=False) if compiled else model
    optimizer = torch.optim.Adam(model.parameters(), fused=True, capturable=device == "cuda")
    labels = torch.randint(2, (batch,)).float()

    def train() -> None:
        optimizer.zero_grad()
        with torch.autocast(device, torch.bfloat16, enabled=dtype == torch.bfloat16, cache_enabled=False):
            logits: Tensor = forward(images, steps)
        torch.autograd.backward(nn.functional.binary_cross_entropy_with_logits(logits.float(), labels))
        optimizer.step()

    def score() -> None:
        with torch.no_grad():
            forward(images, steps).sigmoid()

    return train if job == "train" else score


def torch_peers(arch: str, job: str, batch: int, on_gpu: bool) -> Peers:
    name, half = ("fp16", torch.float16) if on_gpu and job == "score" else ("bf16", torch.bfloat16)
    yield "PyTorch fp32", torch_work(arch, job, batch, torch.float32, compiled=False)
    yield f"PyTorch {name}", torch_work(arch, job, batch, half, compiled=False)
    if on_gpu:  # torch.compile does not take an LSTM.
        yield f"PyTorch {name} graph", as_graph(torch_work(arch, job, batch, half, compiled=arch == "cnn"))


def exported_peers(batch: int) -> Peers:
    images, steps = random_inputs(batch)
    feed = {f"image{number}": image.contiguous().numpy() for number, image in enumerate(images)}
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        torch.onnx.export(
            MODELS["cnn"]().eval(), (images, steps), file.name, input_names=[*feed], dynamo=False
        )
        if find_spec("onnxruntime"):
            import onnxruntime

            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = THREADS
            options.add_session_config_entry("session.force_spinning_stop", "1")
            session = onnxruntime.InferenceSession(file.name, options)
            yield "ONNX Runtime fp32", lambda: session.run(None, feed)
        if find_spec("openvino"):
            import openvino

            for name, hint in ("fp32", "f32"), ("bf16", "bf16"):
                model = openvino.Core().compile_model(file.name, "CPU", {"INFERENCE_PRECISION_HINT": hint})
                yield f"OpenVINO {name}", functools.partial(model.create_infer_request().infer, feed)


def jax_peers(batch: int, on_gpu: bool) -> Peers:
    import jax

    name, dtype = ("fp16", jax.numpy.float16) if on_gpu else ("fp32", jax.numpy.float32)

    def array(*shape: int) -> Any:
        return 0.05 * jax.random.normal(jax.random.key(0), shape, dtype)

    def branch(channels: int, positions: int) -> Any:
        widths = [channels, *(width for width, _ in CONVOLUTIONS)]
        layers = [(array(taps, widths[i], out), array(out)) for i, (out, taps) in enumerate(CONVOLUTIONS)]
        return array(batch, positions, channels), layers, array(positions * widths[-1])

    def score(branches: Any, coordinator: Any) -> Any:
        logits = []
        for x, layers, dense in branches:
            for filters, bias in layers:
                x = jax.lax.conv_general_dilated(x, filters, (1,), "SAME", None, None, ("NWC", "WIO", "NWC"))
                x = jax.nn.relu(x + bias)
            logits.append(x.reshape(batch, -1) @ dense)
        return jax.nn.sigmoid(coordinator @ jax.nn.sigmoid(jax.numpy.stack(logits)))

    compiled, operands = (
        jax.jit(score),
        ([branch(*encoding) for encoding in ENCODINGS], array(len(ENCODINGS))),
    )
    queued = [compiled(*operands)] if on_gpu else []  # One call ahead, so that the GPU never waits.

    def work() -> None:
        queued.append(compiled(*operands))
        queued.pop(0).block_until_ready()

    yield f"JAX {name}", work


def peers(arch: str, job: str, batch: int, on_gpu: bool) -> Peers:
    yield from torch_peers(arch, job, batch, on_gpu)
    if (arch, job) == ("cnn", "score") and find_spec("onnx") and not on_gpu:
        yield from exported_peers(batch)
    if (arch, job) == ("cnn", "score") and find_spec("jax"):
        yield from jax_peers(batch, on_gpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--job", nargs="+", choices=["train", "score"], default=["train", "score"])
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--batch", type=int, nargs="+", help="default: 64 and 256, or 32,768 on a GPU")
    parser.add_argument("--seconds", type=float, default=0.7, help="for each spell")
    parser.add_argument("--json", action="store_true", help="print one object a line")
    arguments = parser.parse_args()
    on_gpu = arguments.device == "cuda"
    os.environ.update(JAX_PLATFORMS=arguments.device, XLA_PYTHON_CLIENT_PREALLOCATE="false")
    warnings.simplefilter("ignore")
    torch.set_num_threads(THREADS)
    torch.backends.cudnn.benchmark = True
    if on_gpu:
        torch.set_default_device("cuda")
    batches = arguments.batch or ([32_768] if on_gpu else [64, 256])
    for arch, job, batch in itertools.product(arguments.arch, arguments.job, batches):
        for peer, work in peers(arch, job, batch, on_gpu):
            found = rate(work, batch, arguments.seconds, on_gpu)
            line = f"{f'{arch} {job}, batch {batch}':28s} {peer:20s} {found:12,.0f} windows/s"
            print(json.dumps({"peer": peer, "rate": found}) if arguments.json else line, flush=True)


if __name__ == "__main__":
    main()
