"""Times Lazuli and each peer that is installed, and writes the tables and the chart."""

import argparse
import importlib.util
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from chart import draw_chart
from peers import PEERS, Peer
from results import WAYS, Results
from sets import sets
from tables import cell, tables


def output_of(command: list[str], **environment: str) -> str:
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def fill_cache(command_for: Callable[[list[str]], list[str]], rows: list[str], jobs: int) -> None:
    """Compiling takes far longer than timing, so it is first shared among processes."""
    environment = os.environ | {"TORCHINDUCTOR_COMPILE_THREADS": "1"}
    count = min(jobs, len(rows) // 2)
    for each in [
        subprocess.Popen(
            command_for(rows[first::count]), env=environment, stdout=subprocess.DEVNULL
        )
        for first in range(count)
    ]:
        each.wait()


def time_lazuli(program: Path, samples: str, jobs: int, results: Results) -> None:
    def command_for(rows: list[str]) -> list[str]:
        return [str(program), f"--benchmark_filter=^({'|'.join(rows)})/", "--benchmark_format=json"]

    rows = list(results.rows)
    fill_cache(command_for, rows, jobs)
    for entry in json.loads(output_of(command_for(rows), LAZULI_SAMPLES=samples))["benchmarks"]:
        row, way = entry["run_name"].split("/")[:2]
        if entry.get("error_occurred"):
            sys.exit(f"{row}/{way}: {entry['error_message']}")
        if entry.get("aggregate_name") == "median":
            results.rows[row][WAYS[way]] = {"us": entry["real_time"], "agrees": True}


def time_first_use(program: Path, results: Results) -> None:
    with tempfile.TemporaryDirectory() as cache:
        for state in ["Cold", "Warm"]:
            for line in output_of([str(program)], LAZULI_CACHE=cache).splitlines():
                name, time = line.removesuffix(" ms").split(": ")
                results.first_use.setdefault(name, {})[state] = float(time)


def time_peer(name: str, samples: str, jobs: int, results: Results) -> None:
    rows = list(results.rows)
    command = [sys.executable, "-B", str(Path(__file__).with_name("time_peer.py")), name, samples]
    fill_cache(lambda some: command + some, rows, jobs if PEERS[name].shares_cache else 0)
    while rows:
        with subprocess.Popen(command + rows, stdout=subprocess.PIPE, text=True) as timing:
            for line in timing.stdout or []:
                if line.startswith("{"):
                    figures = json.loads(line)
                    results.versions[name] = figures.pop("version")
                    row = figures.pop("row")
                    results.rows[row][name] = figures
                    rows.remove(row)
                    print(name, row, cell(results, row, name), flush=True)
        if rows:
            results.rows[rows.pop(0)][name] = (
                {"unfinished": True}
                if timing.returncode == -signal.SIGALRM
                else {"error": f"its process ended early, with status {timing.returncode}"}
            )


def measure(programs: Path, rows: list[str], peers: list[str], jobs: int, record: Path) -> Results:
    """It writes the record after each library, so that a run that is cut short leaves one."""
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    results = Results(output_of(query).splitlines()[0], {row: {} for row in rows})
    time_first_use(programs / "lazuli_first_use", results)
    with tempfile.TemporaryDirectory() as samples:
        for name in ["Lazuli", *peers]:
            if name == "Lazuli":
                time_lazuli(programs / "lazuli_bench", samples, jobs, results)
            elif importlib.util.find_spec(PEERS[name].module) is None:
                print(f"{name} is not installed")
            else:
                time_peer(name, samples, jobs, results)
            record.write_text(json.dumps(vars(results), indent=1))
    return results


def main() -> None:
    members = {name: list(rows) for name, rows in sets(Peer()).items()}
    every = [row for rows in members.values() for row in rows]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "source", type=Path, help="the folder of lazuli_bench, or an earlier measurements.json"
    )
    parser.add_argument("folder", type=Path, help="for measurements.md, .json and .svg")
    parser.add_argument(
        "--rows",
        nargs="+",
        choices=[*members, *every],
        default=every,
        metavar="ROW",
        help=f"rows, or whole sets: {', '.join(members)}",
    )
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    parser.add_argument(
        "--jobs",
        type=int,
        default=min(os.cpu_count() or 0, 8),
        help="processes that compile, all on the GPU at once",
    )
    given = parser.parse_args()

    given.folder.mkdir(parents=True, exist_ok=True)
    stem = given.folder / "measurements"
    if given.source.is_file():
        results = Results(**json.loads(given.source.read_text()))
    else:
        rows = list(dict.fromkeys(row for name in given.rows for row in members.get(name, [name])))
        results = measure(
            given.source.resolve(), rows, given.peers, given.jobs, stem.with_suffix(".json")
        )

    text = tables(results, members)
    stem.with_suffix(".md").write_text(text)
    print(text)
    if importlib.util.find_spec("matplotlib") is None:
        print("Matplotlib is not installed, so there is no chart.")
    else:
        draw_chart(results, members, stem.with_suffix(".svg"))
    sys.exit("\n".join(results.faults()) or None)


if __name__ == "__main__":
    main()
