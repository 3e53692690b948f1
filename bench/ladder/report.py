"""The ladder's table and chart."""

import importlib
import importlib.util
import json
from pathlib import Path
from typing import Any

# By row and then by way: `us` and whether the result `agrees`, or else an `error`. A peer that can
# be captured in a CUDA graph also has `graph_us` for an application.
Results = dict[str, dict[str, dict[str, Any]]]

MARKS = {
    "Unfused": ("x", "#888888"),
    "Thrust": ("v", "#009e73"),
    "By hand": ("s", "#000000"),
    "torch.compile": ("o", "#d55e00"),
    "torch.compile in a graph": ("+", "#d55e00"),
    "JAX": ("D", "#cc79a7"),
    "CuPy": ("^", "#e69f00"),
}


def others_in(ways: dict[str, dict[str, Any]]) -> dict[str, float]:
    right = {way: ways[way] for way in MARKS if ways.get(way, {}).get("agrees")}
    in_graphs = {
        f"{way} in a graph": own["graph_us"] for way, own in right.items() if "graph_us" in own
    }
    return {way: own["us"] for way, own in right.items()} | in_graphs


def number(us: float) -> str:
    return f"{us:.0f}" if us >= 100 else f"{us:.1f}"


def cell(figures: dict[str, Any] | None) -> str:
    if figures is None:
        return ""
    if not figures.get("agrees"):
        return "failed" if "error" in figures else "differs"
    in_graph = f" ({number(figures['graph_us'])})" if "graph_us" in figures else ""
    return number(figures["us"]) + in_graph


def table(results: Results) -> str:
    columns = [
        way
        for way in ["Lazuli", "Lazuli in a graph", *MARKS]
        if any(way in ways for ways in results.values())
    ]
    lines = [["Row", *columns, "Lazuli over the fastest other"], ["---"] * (len(columns) + 2)]
    for row, ways in results.items():
        others = others_in(ways).values()
        ratio = f"{ways['Lazuli']['us'] / min(others):.2f}" if others else ""
        lines.append([row, *(cell(ways.get(way)) for way in columns), ratio])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def draw_chart(results: Results, path: Path) -> None:
    importlib.import_module("matplotlib").rcParams.update(
        {"svg.fonttype": "none", "font.size": 9, "svg.hashsalt": "ladder"}
    )
    figure = importlib.import_module("matplotlib.figure").Figure((9, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.axhline(1, color="#0072b2", label="Lazuli")
    top = 16
    ratios = [
        {way: min(us / ways["Lazuli"]["us"], top) for way, us in others_in(ways).items()}
        for ways in results.values()
    ]
    for way, (marker, colour) in MARKS.items():
        points = [(place, row[way]) for place, row in enumerate(ratios) if way in row]
        if points:
            axes.plot(*zip(*points, strict=True), marker, color=colour, label=way, fillstyle="none")
    axes.set_yscale("log", base=2)
    axes.set_yticks(
        [0.25, 0.5, 1, 2, 4, 8, top],
        ["0.25", "0.5", "1", "2", "4", "8", f"\N{GREATER-THAN OR EQUAL TO} {top}"],
    )
    axes.set_ylabel("Time over Lazuli's (higher is slower)")
    axes.set_xticks(range(len(results)), list(results), rotation=45, ha="right")
    axes.grid(color="#eeeeee")
    figure.legend(
        loc="outside upper center",
        ncols=len(MARKS) + 1,
        frameon=False,
        columnspacing=1,
        handletextpad=0.3,
    )
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def write_report(results: Results, folder: Path) -> str:
    """Returns the table, in microseconds."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ladder.json").write_text(json.dumps(results, indent=1))
    text = table(results)
    (folder / "ladder.md").write_text(text)
    if importlib.util.find_spec("matplotlib") is None:
        return text + "Matplotlib is not installed, so there is no chart."
    draw_chart(results, folder / "ladder.svg")
    return text
