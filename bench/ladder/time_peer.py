"""time_peer.py PEER FOLDER ROW...: times one peer, and checks it against the samples in the folder.

It prints a line of JSON for each row. In a process of its own, a peer has all of the GPU's memory.
"""

import json
import signal
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from peers import PEERS, Array, Function, Peer
from programs import Program
from rows import STEPS, Noise, Row
from sets import sets


def microseconds(peer: Peer, call: Function) -> float:
    """Wall time over 10 back-to-back calls, median of 5, after one such batch to warm up.

    A call of over 10 ms is a batch by itself.
    """

    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            result = call()
        peer.wait(result)
        return (time.perf_counter() - start) / calls * 1e6

    calls = 1 if min(batch(1), batch(1)) > 1e4 else 10
    return statistics.median([batch(calls) for _ in range(6)][1:])


def agrees(peer: Peer, result: Any, sample: Array, tolerance: float) -> bool:
    def sample_of(*parts: Array) -> Array:
        flat = peer.xp.concatenate([part.reshape(-1) for part in parts])
        return flat[:: len(flat) // 4099 | 1]

    parts = result if isinstance(result, tuple) else (result,)
    own = peer.to_numpy(peer.untimed(sample_of)(*parts)).astype(float)
    limit = tolerance * np.abs(sample).max().astype(float)
    return own.shape == sample.shape and bool(np.all(np.abs(own - sample) <= limit))


def measure(peer: Peer, row: Row, sample: Array) -> dict[str, Any]:
    operands = row.operands(Noise(peer))
    statement = peer.compiled(row.statement) if row.compiles else row.statement
    if row.result is None:
        right = agrees(peer, statement(*operands), sample, row.tolerance)
        return {"us": microseconds(peer, lambda: statement(*operands)), "agrees": right}

    def steps() -> tuple[Array, ...]:
        state = operands
        for _ in range(STEPS):
            state = statement(*state)
        return state

    right = agrees(peer, row.result(*steps()), sample, row.tolerance)
    figures = {"us": microseconds(peer, steps) / STEPS, "agrees": right}
    if (replay := peer.captured(steps)) is not None:
        figures["graph_us"] = microseconds(peer, replay) / STEPS
    return figures


def measure_program(peer: Peer, program: Program, sample: Array) -> dict[str, Any]:
    state = program.state(Noise(peer))
    steps = peer.repeated(program.step, program.steps, program.has_long_loop)

    def advance() -> Array:
        nonlocal state
        state = steps(state)
        return state[0]

    right = agrees(peer, advance(), sample, 1e-4)
    figures = {"us": microseconds(peer, advance) / program.steps, "agrees": right}
    if (replay := peer.captured(lambda: steps(state))) is not None:
        figures["graph_us"] = microseconds(peer, replay) / program.steps
    return figures


def main() -> None:
    name, folder, *wanted = sys.argv[1:]
    peer = PEERS[name]()
    rows = {name: row for each in sets(peer).values() for name, row in each.items()}
    for row in wanted:
        work = rows[row]
        # A compiler may never finish. The process then ends, and the caller starts another.
        signal.alarm(30 if isinstance(work, Row) else 180)
        try:
            sample = np.load(Path(folder, f"{row}.npy"))
            if isinstance(work, Row):
                figures = measure(peer, work, sample)
            else:
                figures = measure_program(peer, work, sample)
        except Exception as failure:  # the other rows are still worth having
            figures = {"error": f"{type(failure).__name__}: {failure}"[:500]}
        print(json.dumps({"row": row, "version": peer.version()} | figures), flush=True)


if __name__ == "__main__":
    main()
