"""The tables of a run, as a page of the manual."""

from statistics import geometric_mean

from peers import PEERS
from results import WAYS, Results

# For each set, its heading and the way of Lazuli's that is compared with the others.
SECTIONS = {
    "ladder": ("The ladder", "Fused"),
    "applications": ("Applications", "Fused"),
    "everyday": ("Everyday statements", "Fused"),
    "fields": ("Statements from other fields", "Fused"),
    "programs": ("Whole programs", "lazy_scope"),
    "field_programs": ("Programs from other fields", "lazy_scope"),
}
BEHIND = 1.1


def table(lines: list[list[str]]) -> str:
    lines = [lines[0], ["---"] * len(lines[0]), *lines[1:]]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}"


def cell(results: Results, row: str, way: str) -> str:
    if (time := results.time(row, way)) is not None:
        return number(time)
    if not (figures := results.rows[row].get(way)):
        return ""
    return (
        "unfinished" if "unfinished" in figures else "failed" if "error" in figures else "differs"
    )


def section(results: Results, rows: list[str], heading: str, own: str) -> str:
    ways = [way for way in [*WAYS.values(), *PEERS] if any(way in results.rows[r] for r in rows)]
    ratios = results.ratios(rows, own)
    lines = [["Row", *ways, "Ratio"]]
    for row in rows:
        ratio = f"{ratios[row]:.2f}" if row in ratios else ""
        lines.append([row, *(cell(results, row, way) for way in ways), ratio])
    summary = ""
    if ratios:
        behind = ", ".join(row for row, ratio in ratios.items() if round(ratio, 2) > BEHIND)
        summary = (
            f'The ratio is of "{own}" to the fastest other. Its geometric mean over {len(ratios)} '
            f"rows is {geometric_mean(ratios.values()):.2f}. "
            f"Above {BEHIND}: {behind or 'none'}.\n\n"
        )
    return f"## {heading}\n\n{summary}{table(lines)}"


def tables(results: Results, sets: dict[str, list[str]]) -> str:
    peers = "".join(f", {name} {version}" for name, version in results.versions.items())
    parts = [
        "# Measurements\n",
        f"Microseconds a call or a step, from one run: {results.gpu}{peers}.\n"
        "[Performance](performance.md) gives the method, and the command that writes this page.\n",
    ]
    for name, (heading, own) in SECTIONS.items():
        if rows := [row for row in sets[name] if row in results.rows]:
            parts.append(section(results, rows, heading, own))
    lines = [[name, *map(number, times.values())] for name, times in results.first_use.items()]
    parts.append(f"## First use\n\n{table([['Milliseconds', 'Cold cache', 'Warm cache'], *lines])}")
    return "\n".join(parts)
