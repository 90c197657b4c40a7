"""Runs heurx beside its peers and prints the tables that the docs quote.

    python tests/benchmarks/run.py                  every suite
    python tests/benchmarks/run.py SUITE [PART...]  one suite, or some of its parts

Let nothing else run meanwhile.
"""

import importlib
import os
import sys
from pathlib import Path

for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

SUITES = sorted(path.stem for path in Path(__file__).with_name("suites").glob("*.py"))


def main(suite=None, *wanted):
    if suite not in (None, *SUITES):
        sys.exit(f"{__doc__}\nSuites: {', '.join(SUITES)}")
    for name in [suite] if suite else SUITES:
        parts = importlib.import_module(f"suites.{name}").PARTS
        if unknown := set(wanted) - set(parts):
            sys.exit(f"{name} has no part {', '.join(unknown)}; choose from {', '.join(parts)}")
        for part in wanted or parts:
            parts[part]()


if __name__ == "__main__":
    main(*sys.argv[1:])
