"""check_coverage.py PROGRAM...: fails if a public function of arrays is not compared with NumPy.

It runs the host cases of the test programs, which log each expression that they have compared.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]

# These compute no values of their own, or need a GPU.
WITHOUT_COUNTERPART = {"empty_like", "explain", "ipc_export", "ipc_open", "sample", "to_device"}

DECLARED = re.compile(
    r"^(?:LAZULI_(?:[A-Z]+ARY|FFTN)(?:_BY\(\w+, |\()(\w+),"
    r"|(?!template|static|#)[^\s/}][^(=;{]*?\b(\w+)\()"
    r"|^(\w+)\(const",
    re.MULTILINE,
)


def public_names(header):
    lines, depth = [], []
    for line in header.read_text().splitlines():
        if line.startswith("namespace "):
            depth.append("detail" in line)
        elif line.startswith("} // namespace"):
            depth.pop()
        elif depth and not any(depth):
            lines.append(line)
    names = {"".join(groups) for groups in DECLARED.findall("\n".join(lines))}
    return {name for name in names if name.islower() and name not in ("operator", "tied")}


def compared_names(programs):
    with tempfile.NamedTemporaryFile("r") as log:
        environment = os.environ | {"LAZULI_NUMPY_LOG": log.name}
        for program in programs:
            subprocess.run([program, "*NumPy*[host]"], env=environment, check=True)
        code = re.sub(r'"[^"]*"', "", log.read())
    return set(re.findall(r"(\w+)(?:<[^()]*>)?\(", code))


def main():
    headers = [*ROOT.glob("include/lazuli/ops/*.hpp"), *ROOT.glob("include/lazuli/linalg/**/*.hpp")]
    names = set().union(*map(public_names, headers)) - WITHOUT_COUNTERPART
    missing = names - compared_names(sys.argv[1:])
    print(f"{len(names)} functions")
    if not names or missing:
        sys.exit(f"no comparison with NumPy has run: {' '.join(sorted(missing))}")


if __name__ == "__main__":
    main()
