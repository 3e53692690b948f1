"""Microseconds for a call from Python on 1024 elements. It needs `pip install examples/python`."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import cupy
import numpy
import torch
from lazuli_example import add_scaled

CALLS = 1000


def microseconds(call: Callable[[], object]) -> float:
    def batch() -> float:
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        torch.cuda.synchronize()
        return time.perf_counter() - start

    batch()
    return statistics.median(batch() for _ in range(5)) / CALLS * 1e6


def own_spelling(y: numpy.ndarray, x: numpy.ndarray, scale: float) -> None:
    y += scale * x


def main() -> None:
    print("         add_scaled  y += scale * x")
    for name, ones in (
        ("NumPy", partial(numpy.ones, dtype="float32")),
        ("PyTorch", partial(torch.ones, device="cuda")),
        ("CuPy", partial(cupy.ones, dtype="float32")),
    ):
        calls = (partial(f, ones(1024), ones(1024), 0.5) for f in (add_scaled, own_spelling))
        print(f"{name:8}", *(f"{microseconds(call):11.1f}" for call in calls))


if __name__ == "__main__":
    main()
