"""Results of `heurx compose` as a long table. Runs share an algorithm if they were set up alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs

import heurx
from heurx.errors import InputError
from heurx.files import Table, read_table
from heurx_stats.inputs.columns import listing


@attrs.frozen(kw_only=True)
class _Run:
    """`instance` is its name and checksum; `setup` maps a name such as `cooling.rate` to the value given."""

    instance: tuple[str, str]
    search: str
    setup: dict[str, str]
    budget: str
    folder: str
    cells: dict[str, object]


def table_of_runs(items: Sequence["Path | heurx.Result"], name: str, notes: list[str]) -> Table:
    runs = [_read(item) for item in items]
    instances = _instance_names(runs)
    algorithms = _folder_names(runs) or _setup_names(runs)
    budgets = Counter(instance for instance, _ in {(run.instance, run.budget) for run in runs})
    if unequal := [instances[key] for key in instances if budgets[key] > 1]:
        notes.append(f"The runs had unequal budgets on {listing(unequal)}.")
    rows = [
        {"instance": instances[run.instance], "algorithm": algorithm, **run.cells}
        for run, algorithm in zip(runs, algorithms, strict=True)
    ]
    return read_table(rows, name=name)


def _read(item: "Path | heurx.Result") -> _Run:
    result = heurx.Result.load(item) if isinstance(item, Path) else item
    try:
        made, instance = result.composition, result.composition["instance"]
        limits = {name: str(limit) for name, limit in made["budget"].items() if limit is not None}
        setup = _components(result.replay["stages"]) | limits | {"workers": str(made["workers"]["count"])}
        setup |= {f"problem.{name}": str(value) for name, value in made["problem"]["options"].items()}
        return _Run(
            instance=(str(instance["name"]), str(instance["checksum"]).partition("+")[0]),
            search=str(made["search"]),
            setup={name: value for name, value in setup.items() if value != "None"},
            budget=str(limits),
            folder=str(item.parent) if isinstance(item, Path) else "",
            cells={
                "seed": result.seed,
                "objective": result.objective,
                "sense": result.sense,
                "feasible": result.feasible,
                "reference": result.reference.value if result.reference else None,
                "seconds": result.seconds.total - result.seconds.compile,
                "seconds_to_best": result.seconds.to_best,
                "evaluations": result.evaluations,
                "size": instance["size"],
            },
        )
    except (KeyError, TypeError, AttributeError, IndexError, OverflowError) as error:
        raise InputError(f"{item} is damaged: {error!r}", "give a file that `heurx compose` wrote") from None


def _components(stages: list[dict[str, Any]]) -> dict[str, str]:
    setup = {}
    for number, stage in enumerate(stages, 1):
        for role in (role for role in stage if role != "share"):
            key, choices = f"{number}.{role}" if len(stages) > 1 else role, stage[role]
            mixed = len(choices) > 1
            setup[key] = ",".join(f"{c['name']}:{c['weight']}" if mixed else str(c["name"]) for c in choices)
            for choice in choices:
                owner = f"{key}.{choice['name']}" if mixed else key
                setup |= {f"{owner}.{name}": str(value) for name, value in choice["options"].items()}
    return setup


def _instance_names(runs: list[_Run]) -> dict[tuple[str, str], str]:
    """Instances that share a name but not their data are told apart by their checksums."""
    keys = dict.fromkeys(run.instance for run in runs)
    uses = Counter(name for name, _ in keys)
    return {(name, digest): name if uses[name] == 1 else f"{name} ({digest[-8:]})" for name, digest in keys}


def _folder_names(runs: list[_Run]) -> list[str]:
    """Folders name the algorithms if each has the same instances, with one setup for each instance."""
    setups = {(run.folder, run.instance, run.search, str(run.setup)) for run in runs}
    folders, instances = {run.folder for run in runs}, {run.instance for run in runs}
    covered = {(run.folder, run.instance) for run in runs}
    distinct = len({setup[1:] for setup in setups}) > len(instances)
    if not distinct or not len(setups) == len(covered) == len(folders) * len(instances):
        return []
    short = {folder: Path(folder).resolve().name for folder in folders}
    return [short[run.folder] if len(set(short.values())) == len(short) else run.folder for run in runs]


def _setup_names(runs: list[_Run]) -> list[str]:
    """The search, with what differs among its runs on one instance. Defaults differ between instances."""
    first: dict[tuple[str, tuple[str, str]], dict[str, str]] = {}
    varied: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        other = first.setdefault((run.search, run.instance), run.setup)
        varied[run.search] |= {key for key, _ in run.setup.items() ^ other.items()}
    names = []
    for run in runs:
        differences = [f"{key}={run.setup[key]}" for key in sorted(varied[run.search]) if key in run.setup]
        names.append(" ".join([run.search, *differences]))
    return names
