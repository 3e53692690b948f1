"""What one run has measured."""

from dataclasses import dataclass, field
from typing import Any

from peers import PEERS

# The names of the C++ benchmarks, and of their columns.
WAYS = {
    "unfused": "Unfused",
    "fused": "Fused",
    "scope": "lazy_scope",
    "graph": "In a graph",
    "thrust": "Thrust",
    "by_hand": "By hand",
}
OTHERS = ["Thrust", "By hand", *PEERS]

# `us` and whether the result `agrees`, or else an `error`, or `unfinished`. A loop that a peer
# can capture in a CUDA graph also has `graph_us`.
Figures = dict[str, Any]


@dataclass
class Results:
    gpu: str
    rows: dict[str, dict[str, Figures]]  # by row and then by way
    first_use: dict[str, dict[str, float]] = field(default_factory=dict)  # in milliseconds
    versions: dict[str, str] = field(default_factory=dict)

    def time(self, row: str, way: str) -> float | None:
        """The faster with or without a graph, if the result is right."""
        figures = self.rows.get(row, {}).get(way, {})
        if not figures.get("agrees"):
            return None
        return min(float(figures[key]) for key in ["us", "graph_us"] if key in figures)

    def ratio(self, row: str, way: str) -> float | None:
        """The time of one of Lazuli's ways over that of the fastest other."""
        own = self.time(row, way)
        others = [time for other in OTHERS if (time := self.time(row, other))]
        return own / min(others) if own and others else None

    def ratios(self, rows: list[str], way: str) -> dict[str, float]:
        return {row: ratio for row in rows if (ratio := self.ratio(row, way))}

    def faults(self) -> list[str]:
        return [
            f"{row}, {way}: {figures.get('error', 'the result differs from that of Lazuli')}"
            for row, ways in self.rows.items()
            for way, figures in ways.items()
            if not figures.get("agrees") and "unfinished" not in figures
        ]
