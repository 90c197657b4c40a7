"""All that it takes to make the runs again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from heurx.cli.output import quoted
from heurx_report.analysis.experiment import Experiment
from heurx_report.page.blocks import Block, Code, Table, Text
from heurx_report.wording import counted, number, objective

_TIMING = (
    "Times are wall-clock times, taken inside each run. They cover loading, construction, search and the "
    "recomputation of the result, and leave out compilation."
)
_SEEDS = (
    "A run's seed derives from what the run is, not from its place in the study. The export lists every run "
    "with its number and seed, and a replay repeats one move for move, even if a clock stopped it."
)


def blocks(e: Experiment) -> Iterator[Block]:
    study, launch = e.study, e.study.launch
    started = f"This is launch {launch.number} of {len(study.launches)}, started {launch.started}"
    yield Text(f"{started}; its executor was {launch.executor}. {_TIMING}")
    yield Text(" ".join(_choices(e)))
    yield Code("The study" + (f": {Path(launch.path).name}" if launch.path else ""), launch.text)
    folder = quoted(study.folder.resolve().name)
    example = next((run.id for run in e.runs.records if run.evaluations), "NUMBER")
    yield Code("Commands", f"heurx study export {folder} --format csv\nheurx study replay {folder} {example}")
    if launch.solvers:
        yield Code("Outside solvers", "\n".join(f"{name}: {given}" for name, given in launch.solvers.items()))
    yield Text(_SEEDS, "note")
    yield from (_algorithms(e), _instances(e), _seeds(e), *_environments(e))


def _choices(e: Experiment) -> Iterator[str]:
    if e.tuning.records:
        yield f"Parameters were chosen on the tuning instances, among {len(e.tuning.variants):,} settings."
    else:
        yield "Parameters were fixed beforehand, by the study or as defaults; this study tuned nothing."
    if len({variant.algorithm for variant in e.runs.variants}) < len(e.runs.variants):
        yield "Several settings of one algorithm meet on the same instances, so its best is a best of many."
    if aside := e.study.set_aside():
        yield f"The store has {counted(aside, 'other run')}, of earlier attempts or settings, not used here."


def _algorithms(e: Experiment) -> Table:
    rows = []
    for index in e.order:
        variant, composition = e.runs.variants[index], e.compositions[index]
        settings = f"Budget: {e.budgets[index]}. Given: {_options({**variant.roles, **variant.options})}."
        rows.append(
            [
                variant.name,
                settings
                + (
                    f" In force: {_components(composition)}." if composition and composition["stages"] else ""
                ),
            ]
        )
    note = "In force means in the first run. Defaults depend on the instance, and each run stores its own."
    return Table("Algorithms", ["Algorithm", "Settings"], rows, [note], words=2)


def _components(composition: Mapping[str, Any]) -> str:
    parts = [_component("problem", composition["problem"])]
    for stage in composition["stages"]:
        parts += [_component(role, choice) for role in stage if role != "share" for choice in stage[role]]
    return "; ".join(parts)


def _component(role: str, choice: Mapping[str, Any]) -> str:
    weight, options = choice.get("weight", 1), _options(choice["options"])
    return f"{role} {choice['name']}{f':{weight:g}' if weight != 1 else ''}{options and f' ({options})'}"


def _options(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in options.items() if value is not None)


def _instances(e: Experiment) -> Table:
    rows = []
    for runs, use in (e.runs, "tests"), (e.tuning, "tuning"):
        for each, reference, best in zip(runs.instances, runs.references, runs.best_found, strict=True):
            kind = "" if np.isnan(reference) else f" ({each.reference_kind or 'bound'})"
            facts = number(each.size), objective(reference) + kind, objective(best)
            rows.append(
                [each.name, _source(each.source, e.study.launch.path), use, each.checksum[:16], *facts]
            )
    header = ["Instance", "Source", "Used for", "Checksum begins", "Size", "Reference", "Best found"]
    return Table("Instances", header, rows, words=4)


def _source(source: str | None, study_file: str | None) -> str:
    """A report gets passed on, so it does not spell out where its author keeps files."""
    if not source or not Path(source).is_absolute():
        return source or "built in"
    folder = Path(study_file or source).parent
    return str(Path(source).relative_to(folder)) if Path(source).is_relative_to(folder) else Path(source).name


def _seeds(e: Experiment) -> Table:
    seeds = defaultdict(list)
    for run in e.runs.records:
        seeds[run.instance, run.variant].append(run.seed)
    rows = [[instance, variant, _spans(each)] for (instance, variant), each in seeds.items()]
    return Table("Seeds", ["Instance", "Algorithm", "Seeds"], rows, words=3)


def _spans(seeds: list[int]) -> str:
    present = set(seeds)
    firsts, lasts = (sorted(seed for seed in present if seed + step not in present) for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a} to {b}" for a, b in zip(firsts, lasts, strict=True))


def _environments(e: Experiment) -> Iterator[Table]:
    uses = Counter(run.environment for runs in (e.runs, e.tuning) for run in runs.records if run.environment)
    machines, versions = [], defaultdict(set)
    for key, count in uses.most_common():
        about = e.study.environments[key]
        machines.append(
            [
                *(str(about.get(fact, "-")) for fact in ("processor", "platform", "python", "cores")),
                number(count),
            ]
        )
        for name, version in about["versions"].items():
            versions[name].add(version)
    yield Table("Machines", ["Processor", "System", "Python", "Cores", "Runs"], machines, words=3)
    software = {name: ", ".join(sorted(each)) for name, each in versions.items()} | dict(e.study.launch.code)
    yield Table(
        "Software", ["Distribution", "Version and digest of the code"], sorted(software.items()), words=2
    )
