"""Fails if a public function of arrays has no case against NumPy."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

# These compute no values of their own, or need a texture unit.
WITHOUT_COUNTERPART = {"empty_like", "explain", "ipc_export", "ipc_open", "sample"}

DECLARED = re.compile(
    r"^(?:LAZULI_[A-Z]+ARY(?:_BY\(\w+, |\()(\w+),|(?!template|static|#)[^\s/}][^(=;{]*?\b(\w+)\()"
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


def main():
    headers = [*ROOT.glob("include/lazuli/ops/*.hpp"), *ROOT.glob("include/lazuli/linalg/*.hpp")]
    names = set().union(*map(public_names, headers)) - WITHOUT_COUNTERPART
    tests = [*ROOT.glob("tests/numpy/*.c*"), ROOT / "tests/linalg/numpy.cu"]
    used = set(re.findall(r"\w+", " ".join(test.read_text() for test in tests)))
    print(f"{len(names)} functions")
    if not names or names - used:
        sys.exit(f"no case against NumPy: {' '.join(sorted(names - used))}")


if __name__ == "__main__":
    main()
