"""Tuning from end to end."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from heurx import code_files
from heurx.errors import InputError
from heurx.files import check_writable, write_atomically
from heurx.options import configure
from heurx.plugins import installed
from heurx_study.design.model import Design
from heurx_study.design.reading import StudyFile, read_design
from heurx_study.limits import MAX_RUNS, require_at_most
from heurx_study.running.campaign import Campaign, Observer
from heurx_study.running.planner import Planner
from heurx_study.solvers.solver import Given
from heurx_study.store.reader import store_in
from heurx_study.store.records import Finding, RunRecord, Variant
from heurx_study.tuning.choice import Choice, best_of_grid
from heurx_study.tuning.judging import compared
from heurx_study.tuning.scope import spaces_of
from heurx_study.tuning.scores import ReferenceValues, in_percent
from heurx_study.tuning.split import split

BEST_FILE = "best.toml"
_USE, _KEEP = "Use the winner", "Keep the start, as the winner is not shown to be better"
_UNPROVEN = "The winner did better, but too few unseen instances differ to rule out chance"


@attrs.frozen
class Winner:
    """`configuration` has keywords for `heurx.compose`: the winner's, or the start's if the `advice` is to
    keep that. The figures come from the unseen instances.
    """

    configuration: dict[str, Any]
    start_gap: float
    gap: float
    p_value: float
    significantly_better: bool
    advice: str


@attrs.frozen
class Tuned:
    """The winner for each algorithm. `best` names the best in choosing, and `file` has its configuration."""

    winners: dict[str, Winner]
    best: str
    file: Path


def tune(
    study: StudyFile,
    output: str | os.PathLike[str],
    *,
    problem: str | None = None,
    solvers: Mapping[str, Given] | None = None,
    method: str | None = None,
    trials: int | None = None,
    observer: Observer | None = None,
    **execution: Any,
) -> Tuned:
    """Tune each algorithm. `method` and `trials` replace the file's; the rest is as in `run_study`."""
    design = read_design(study, problem, solvers)
    given = {name: value for name, value in {"method": method, "trials": trials}.items() if value is not None}
    design = attrs.evolve(design, tuning=configure(design.tuning, given, "tuning"))
    _check(design, store_in(output).parent)
    planner = Planner(design, output)
    planner.block("main", list(planner.instances.records), design.variants, design.offsets)
    sides, references = (
        split(planner.instances, design.tuning.share),
        ReferenceValues(planner.instances.records),
    )
    spaces = spaces_of(planner, sides.choosing[0]) if design.tuning.method == "optuna" else []
    with Campaign(planner, "tuning", observer, **execution) as campaign:
        if spaces:
            from heurx_study.tuning.race import Race

            choices = [Race(campaign, space, sides.choosing, references).run() for space in spaces]
        else:
            choices = best_of_grid(campaign, design.variants, sides.choosing, references)
        campaign.conclude(sides.finding())
        finalists = [variant for choice in choices for variant in _finalists(choice)]
        block = planner.block("main", sides.judging, finalists, design.offsets)
        campaign.announce("Judging", len(block))
        runs = campaign.results(block)
        winners = {choice.winner.algorithm: _judge(campaign, choice, runs) for choice in choices}
        kept = [c.undone() if winners[c.winner.algorithm].advice == _KEEP else c for c in choices]
        best = min(kept, key=lambda choice: choice.winner_gap)
        _save(campaign.folder, design.problem, kept, best)
        return Tuned(winners, best.winner.algorithm, campaign.folder / BEST_FILE)


def _check(design: Design, folder: Path) -> None:
    # Say what to install before the runs, and not after them.
    installed().find("heurx_commands", "compare", label="command")
    if any(key.startswith("budget.") for algorithm in design.algorithms for key in algorithm.factors):
        raise InputError("a budget cannot be tuned, as the largest always wins", "give each limit one value")
    if design.tuning.method == "optuna":
        choosing = design.tuning.share * len(design.sources) * len(design.offsets[: design.tuning.seeds])
        require_at_most(MAX_RUNS, int(choosing * design.tuning.trials * len(design.algorithms)), "runs")
    inputs: list[str | Path] = [
        design.path or "",
        *code_files(design.problem),
        *(source.location for source in design.sources),
    ]
    inputs += [file for solver in design.solvers.values() for file in solver.files]
    for path in folder.glob("best*.toml"):
        check_writable(path, inputs)


def _finalists(choice: Choice) -> list[Variant]:
    named = partial(attrs.evolve, levels={})
    algorithm = choice.winner.algorithm
    return [
        named(choice.start, name=f"{algorithm} (start)"),
        named(choice.winner, name=f"{algorithm} (tuned)"),
    ]


def _save(folder: Path, problem: str, choices: Sequence[Choice], best: Choice) -> None:
    write_atomically(folder / BEST_FILE, best.as_toml(problem))
    stems = [re.sub(r"[^\w-]", "_", choice.winner.algorithm.lower())[:40] for choice in choices]
    for place, (stem, choice) in enumerate(zip(stems, choices, strict=True) if len(choices) > 1 else (), 1):
        name = f"best-{stem}.toml" if stems.count(stem) == 1 else f"best-{stem}.{place}.toml"
        write_atomically(folder / name, choice.as_toml(problem))


def _judge(campaign: Campaign, choice: Choice, runs: list[RunRecord]) -> Winner:
    instances = campaign.planner.instances.records
    start, tuned = (variant.name for variant in _finalists(choice))
    gaps, comparison = ReferenceValues(instances).mean_gaps(runs), compared(runs, instances, (start, tuned))
    (pair,) = comparison.pairs
    # Where no outcome could have been significant, the test is no reason to prefer the start.
    untestable = (test := pair.wilcoxon or pair.rank_sum) and test.smallest_p > comparison.settings.alpha
    advice = (
        _USE if pair.better == tuned else _UNPROVEN if untestable and gaps[tuned] < gaps[start] else _KEEP
    )
    sentences = [
        f"{choice.how}. The winner: {choice.in_words()}.",
        f"Its mean gap to the best value known is {in_percent(gaps[tuned])} on the unseen instances, "
        f"against {in_percent(gaps[start])} for the start.",
        *comparison.verdict,
        f"{advice}.",
    ]
    campaign.conclude(Finding(f"Tuning of {choice.winner.algorithm}", sentences))
    configuration = (choice.undone() if advice == _KEEP else choice).configuration(campaign.design.problem)
    return Winner(configuration, gaps[start], gaps[tuned], pair.p_adjusted, pair.better == tuned, advice)
