"""host.py PROGRAM: runs lazuli_bench_host, and times NumPy on the same statements.

For each it prints Lazuli's time over that of the program's own peer, and over NumPy's.
"""

import sys
from collections import defaultdict
from typing import Any

import numpy as np
from beside_python import Call, medians, microseconds


def in_numpy(side: int) -> dict[str, Call]:
    a, b, x = np.random.default_rng(1).random((3, side, side), np.float32)
    x *= 8

    def stencil(p: Any) -> Any:
        return 0.2 * (p[1:-1, 1:-1] + p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:])

    return {
        "headline": lambda: a * b + np.sin(x),
        "sum": a.sum,
        "transpose": lambda: a + b.T,
        "stencil": lambda: stencil(a),
        "steps": lambda: a[:, ::2] + b[:, : side // 2 - 1 : -1],
        "rolls": lambda: 0.2 * sum((np.roll(a, by, axis) for by in (1, -1) for axis in (0, 1)), a),
        "pads": lambda: stencil(np.pad(a, 1)),
        "extract": lambda: a[a > 0.5],
        "nonzero": lambda: np.flatnonzero(a > 0.5),
        "histogram": lambda: np.histogram(a, 256, (0, 1)),
    }


def main() -> None:
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for (name, _way, side, *_), time in medians(sys.argv[1], "."):
        times[name][int(side)].append(time)
    for name, by_side in times.items():
        over_peer = [own / peer for own, peer in by_side.values()]
        over_numpy = [
            own / microseconds(in_numpy(side)[name], lambda: None)
            for side, (own, _) in by_side.items()
        ]
        cells = (", ".join(f"{ratio:.2f}" for ratio in row) for row in (over_peer, over_numpy))
        print(name, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
