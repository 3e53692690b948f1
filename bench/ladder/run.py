"""Runs the ladder for Lazuli and each peer that is installed, and writes a table and a chart."""

import argparse
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from everyday import everyday
from field_programs import field_programs
from fields import fields
from peers import PEERS, Peer
from programs import programs
from report import Results, write_report
from rows import applications, statements

WAYS = {
    "fused": "Lazuli",
    "graph": "Lazuli in a graph",
    "unfused": "Unfused",
    "thrust": "Thrust",
    "by_hand": "By hand",
}


def time_in_cpp(program: Path, rows: list[str], samples: str, results: Results) -> None:
    listing = Path(samples, "times.json")
    command = [
        str(program),
        f"--benchmark_filter=^({'|'.join(rows)})/",
        f"--benchmark_out={listing}",
    ]
    subprocess.run(
        command, env=os.environ | {"LAZULI_SAMPLES": samples}, check=True, capture_output=True
    )
    for entry in json.loads(listing.read_text())["benchmarks"]:
        row, way = entry["run_name"].split("/")[:2]
        if entry.get("error_occurred"):
            sys.exit(f"{row}/{way}: {entry['error_message']}")
        if entry.get("aggregate_name") == "median":
            results[row][WAYS[way]] = {"us": entry["real_time"], "agrees": True}


def time_peer(name: str, rows: list[str], samples: str, results: Results) -> None:
    command = [
        sys.executable,
        "-B",
        str(Path(__file__).with_name("time_peer.py")),
        name,
        samples,
        *rows,
    ]
    for row in rows:
        results[row][name] = {"error": "its process ended early"}
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout
    for line in output.splitlines():
        if line.startswith("{"):
            figures = json.loads(line)
            results[figures.pop("row")][name] = figures


def main() -> None:
    nobody = Peer()
    ladder = list(statements(nobody) | applications(nobody))
    sets = {
        "everyday": ("the everyday statements", list(everyday(nobody))),
        "programs": ("the whole programs", list(programs(nobody))),
        "fields": (
            "statements and programs from many fields",
            [*fields(nobody), *field_programs(nobody)],
        ),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the path of lazuli_bench")
    parser.add_argument("folder", type=Path, help="for ladder.md, ladder.svg and ladder.json")
    every = ladder + [row for _, rows in sets.values() for row in rows]
    parser.add_argument("--rows", nargs="+", choices=every, default=ladder, metavar="ROW")
    for name, (what, rows) in sets.items():
        parser.add_argument(
            f"--{name}",
            action="store_const",
            const=rows,
            dest="rows",
            help=f"{what} in place of the ladder",
        )
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    given = parser.parse_args()

    results: Results = {row: {} for row in given.rows}
    with tempfile.TemporaryDirectory() as samples:
        time_in_cpp(given.program.resolve(), given.rows, samples, results)
        for name in given.peers:
            installed = importlib.util.find_spec(PEERS[name].module) is not None
            print(f"timing {name}" if installed else f"{name} is not installed", flush=True)
            if installed:
                time_peer(name, given.rows, samples, results)

    print(write_report(results, given.folder))
    faults = [
        f"{row}, {way}: {figures.get('error', 'the result differs from that of Lazuli')}"
        for row, ways in results.items()
        for way, figures in ways.items()
        if not figures.get("agrees")
    ]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
