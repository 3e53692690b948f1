"""beside_python.py PROGRAM [FILTER]: runs lazuli_bench_solvers or lazuli_bench_host_fft.

It times PyTorch or SciPy on the same work, and prints both times in microseconds and their ratio.
"""

import json
import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

Call = Callable[[], Any]


def seconds_for(calls: int, call: Call, wait: Call) -> float:
    wait()
    start = time.perf_counter()
    for _ in range(calls):
        call()
    wait()
    return (time.perf_counter() - start) / calls


def microseconds(call: Call, wait: Call) -> float:
    """As in solvers.cu: the median of 5 batches of up to 10 calls."""
    call()
    once = seconds_for(1, call, wait)
    calls = 1 if once > 0.01 else 3 if once > 0.002 else 10
    return statistics.median(seconds_for(calls, call, wait) for _ in range(5)) * 1e6


def time_scipy(name: str, dtype: str, rows: int, columns: int) -> float:
    from scipy import fft

    x = np.random.default_rng(1).normal(size=(rows, columns)).astype(dtype)
    lengths = (columns,) if name == "irfft" else ()
    return microseconds(lambda: getattr(fft, name)(x, *lengths), lambda: None)


def time_torch(name: str, dtype: str, count: int, n: int) -> float:
    import torch

    def noise(*shape: int) -> Any:
        return torch.randn(shape, dtype=getattr(torch, dtype), device="cuda")

    if name == "sparse":
        rows = torch.arange(n * n, device="cuda")
        offsets = torch.tensor([-n, -1, 0, 1, n], device="cuda")
        columns = ((rows[:, None] + offsets) % (n * n)).sort().values.ravel().int()
        starts = 5 * torch.arange(n * n + 1, device="cuda").int()
        matrix = torch.sparse_csr_tensor(starts, columns, noise(5 * n * n))
        x = noise(n * n, count).squeeze(1)
        return microseconds(lambda: matrix @ x, torch.cuda.synchronize)

    # PyTorch has faster ways for one matrix than for a batch of one.
    a, b, tall = (noise(count, *shape).squeeze(0) for shape in ((n, n), (n, 1), (2 * n, n + 1)))
    definite = a @ a.mT + n * torch.eye(n, device="cuda")
    linalg = torch.linalg
    calls: dict[str, Call] = {
        "solve": lambda: linalg.solve(a, b),
        "solve_triangular": lambda: linalg.solve_triangular(definite, a, upper=True),
        "matrix_power": lambda: linalg.matrix_power(a, 5),
        "lstsq": lambda: linalg.lstsq(tall[..., :-1], tall[..., -1:]),
        "einsum": lambda: torch.einsum("...ij,...kj->...ik", a, definite),
        "cov": lambda: torch.cov(a if count == 1 else a[0]),
    }
    only = definite if name in ("cholesky", "eigh", "eigvalsh") else a
    return microseconds(
        calls.get(name, lambda: getattr(linalg, name)(only)), torch.cuda.synchronize
    )


def medians(program: str, pattern: str) -> Iterator[tuple[list[str], float]]:
    """Runs those benchmarks on one thread, and gives the parts of each name with microseconds."""
    printed = subprocess.check_output(
        [program, "--benchmark_format=json", f"--benchmark_filter={pattern}"],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    for row in json.loads(printed)["benchmarks"]:
        if row.get("error_occurred"):
            sys.exit(f"{row['name']}: {row['error_message']}")
        if row.get("aggregate_name") == "median":
            unit = {"ns": 1e3, "us": 1}[row["time_unit"]]
            yield row["run_name"].split("/"), row["real_time"] / unit


def main() -> None:
    warnings.filterwarnings("ignore", "Sparse")
    program, pattern, *_ = [*sys.argv[1:], "."]
    for (name, dtype, count, n, *_), own in medians(program, pattern):
        peer = (time_scipy if "fft" in name else time_torch)(name, dtype, int(count), int(n))
        print(f"{name} {dtype} {count} {n}: {own:.0f} {peer:.0f} {own / peer:.2f}", flush=True)


if __name__ == "__main__":
    main()
