"""A study in the format of IOHprofiler, which IOHanalyzer and the iohinspector package read."""

import json
import math
import os
import re
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from heurx.errors import InputError
from heurx.files import check_writable, write_atomically
from heurx_study.store.reader import Study
from heurx_study.store.records import InstanceRecord, Phase, RunRecord

# The release of IOHexperimenter whose files these follow.
_VERSION = "0.3.18"


def export_ioh(study: Study, folder: str | os.PathLike[str], phase: Phase | None = "main") -> int:
    """Write a folder for each algorithm, in which each instance is a function; return the count of runs."""
    root = Path(folder).expanduser()
    if root.is_dir() and any(root.iterdir()):
        # Readers take in every file that they find, so an earlier export would be mixed with this one.
        raise InputError(f"the folder {root} is not empty", "name a new one")
    check_writable(root / "a file")
    runs, cells = study.runs(phase), defaultdict(list)
    for run in runs:
        if run.feasible and run.evaluations:
            cells[run.variant, run.instance].append(run)
    if left_out := len(runs) - sum(map(len, cells.values())):
        problem = f"{left_out:,} runs are left out: they failed, are infeasible, or counted no evaluations"
        warnings.warn(problem, stacklevel=1)
    algorithms = {name: number for number, name in enumerate(study.variants, 1)}
    functions = {name: number for number, name in enumerate(study.instances, 1)}
    for (variant, instance), own in cells.items():
        place = root / f"{algorithms[variant]}-{_slug(variant)}"
        _write_function(study, place, functions[instance], study.instances[instance], own)
    return len(runs) - left_out


def _write_function(
    study: Study, place: Path, number: int, about: InstanceRecord, runs: list[RunRecord]
) -> None:
    label, lines, records = f"f{number}_{_slug(about.name)}", [], []
    data = f"data_{label}/IOHprofiler_f{number}_DIM{about.size}.dat"
    for run in runs:
        points = _improvements(study, run, about.sense == "maximize")
        lines += ["evaluations raw_y", *(f"{count} {value!r}" for count, value in points.items())]
        count, value = next(point for point in points.items() if point[1] == points[max(points)])
        records.append(
            {"instance": 1, "evals": run.evaluations, "best": {"evals": count, "y": value, "x": []}}
        )
    content: dict[str, Any] = {
        "version": _VERSION,
        "suite": "heurx",
        "function_id": number,
        "function_name": about.name,
        "maximization": about.sense == "maximize",
        "algorithm": {"name": runs[0].variant, "info": study.methods[runs[0].variant][about.name]},
        "attributes": ["evaluations", "raw_y"],
        "scenarios": [{"dimension": about.size, "path": data, "runs": records}],
    }
    write_atomically(place / data, "\n".join(lines) + "\n")
    write_atomically(place / f"IOHprofiler_{label}.json", json.dumps(content, indent=1) + "\n")


def _improvements(study: Study, run: RunRecord, maximize: bool) -> dict[int, float]:
    """The best value by count of evaluations. The format starts at the first and ends at the last."""
    trace = study.trace(run)
    best, counts = trace["best"], np.maximum(1, trace["evaluations"]).astype(int)
    changes = np.flatnonzero(np.diff(best, prepend=np.nan) != 0)
    points = {1: -math.inf if maximize else math.inf}
    points.update(zip(counts[changes].tolist(), best[changes].tolist(), strict=True))
    last = float(best[-1] if len(best) else run.objective or 0)
    return points | {max(*points, run.evaluations or 1): last}


def _slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:40]
