"""The README's chart."""

import importlib
from pathlib import Path
from typing import Any

from results import Results

Axes = Any

COLOURS = {
    "Unfused": "#999999",
    "Fused": "#0072b2",
    "lazy_scope": "#e69f00",
    "Cold": "#56b4e9",
    "Warm": "#d55e00",
}


def draw_bars(axes: Axes, title: str, heights: dict[str, dict[str, float]]) -> None:
    """`heights` is by way and then by row."""
    rows = list(next(iter(heights.values())))
    width = 0.8 / len(heights)
    for order, (way, own) in enumerate(heights.items()):
        places = [rows.index(row) + (order + 0.5) * width - 0.4 for row in own]
        axes.bar(places, list(own.values()), width, color=COLOURS[way], label=way)
    axes.set_xticks(range(len(rows)), rows, rotation=50, ha="right", rotation_mode="anchor")
    axes.set_title(title, loc="left")
    axes.legend(frameon=False, ncols=len(heights))
    axes.margins(x=0.01, y=0.2)


def speeds(results: Results, rows: list[str], way: str) -> dict[str, float]:
    return {row: 1 / ratio for row, ratio in results.ratios(rows, way).items()}


def draw_statements(axes: Axes, results: Results, rows: list[str]) -> None:
    top = 4
    ordered = sorted(min(speed, top) for speed in speeds(results, rows, "Fused").values())
    axes.plot(ordered, ".", color=COLOURS["Fused"], markersize=3)
    axes.axhline(1, color="black", linewidth=0.6)
    axes.set_yscale("log", base=2)
    axes.set_yticks([0.5, 1, 2, top], ["0.5", "1", "2", f"\N{GREATER-THAN OR EQUAL TO} {top}"])
    axes.set_xticks([])
    axes.set_title(f"{len(ordered)} statements: speed over the fastest other", loc="left")


def draw_chart(results: Results, sets: dict[str, list[str]], path: Path) -> None:
    importlib.import_module("matplotlib").rcParams.update(
        {
            "svg.fonttype": "none",
            "svg.hashsalt": "lazuli",
            "font.size": 8,
            "axes.spines.top": False,
            "axes.spines.right": False,
        }
    )
    figure = importlib.import_module("matplotlib.figure").Figure((9, 4.8), layout="constrained")
    (ladder, statements), (programs, first) = figure.subplots(2, 2, width_ratios=[3, 2])

    chains = [row for row in sets["ladder"] if results.time(row, "Unfused")]
    times = {
        way: {row: results.rows[row][way]["us"] / 1000 for row in chains}
        for way in ["Unfused", "Fused", "lazy_scope"]
    }
    draw_bars(ladder, "Milliseconds: an operator at a time, one statement, or a scope", times)

    draw_statements(statements, results, sets["ladder"] + sets["everyday"] + sets["fields"])

    whole = sets["programs"] + sets["field_programs"]
    gains = {way: speeds(results, whole, way) for way in ["Fused", "lazy_scope"]}
    draw_bars(programs, "Whole programs: speed over the fastest other", gains)
    programs.axhline(1, color="black", linewidth=0.6)

    waits = {
        state: {name: own[state] for name, own in results.first_use.items()}
        for state in ["Cold", "Warm"]
    }
    draw_bars(first, "Milliseconds at first use, by the state of the cache", waits)
    first.set_yscale("log")
    first.margins(y=0.3)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
