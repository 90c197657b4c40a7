"""Answers the protocol's questions about each method's factors, from the instances that chose."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from heurx_course import syllabus
from heurx_stats import analyse_factor
from heurx_study import Finding, ReferenceValues, RunRecord, Study, Variant, cycles, in_percent

_WORDS = {
    syllabus.TEMPERATURE: "initial temperature",
    syllabus.RATE: "cooling rate",
    syllabus.REHEATING: "reheating",
    syllabus.RULE: "activation rule",
    syllabus.TENURE: "tenure",
    syllabus.MUTATION: "mutation probability",
    syllabus.CROSSOVER: "crossover probability",
}
_ALPHA = 0.05
_OFTEN_FORCED = 0.01


def annealing_finding(study: Study, winner: Variant) -> Finding:
    runs = _runs_of(study, winner)
    fixed = {syllabus.TEMPERATURE: winner.levels[syllabus.TEMPERATURE], syllabus.REHEATING: 0}
    shown = max((run for run, _ in runs), key=lambda run: study.instances[run.instance].size)
    curves = {
        f"rate {levels[syllabus.RATE]}": run.id
        for run, _ in runs
        if (run.instance, run.seed, run.status) == (shown.instance, shown.seed, "done") and run.id
        if fixed.items() <= (levels := study.variants[run.variant].levels).items()
    }
    plot = f"`heurx report` plots the three rates at {fixed[syllabus.TEMPERATURE]} on {shown.instance}."
    return Finding(
        "Annealing", [*_effects(study, winner, runs), plot], *_by_level(study, winner, runs), curves
    )


def genetic_finding(study: Study, winner: Variant) -> Finding:
    runs = _runs_of(study, winner)
    return Finding("Genetic algorithm", _effects(study, winner, runs), *_by_level(study, winner, runs))


def tabu_finding(study: Study, winner: Variant) -> Finding:
    runs, by_variant = _runs_of(study, winner), defaultdict(list)
    for run, gap in runs:
        by_variant[run.variant].append((run, gap))
    gaps = {name: fmean(gap for _, gap in own) for name, own in by_variant.items()}
    rows, named = [], defaultdict(list)
    for name, own in by_variant.items():
        rule, tenure = (study.variants[name].levels[key] for key in (syllabus.RULE, syllabus.TENURE))
        done = [run for run, _ in own if run.status == "done"]
        cycling = sum(cycles(trace) for _, trace in study.traces(done)) / len(own)
        forced = fmean([_forced_share(study, run) for run in done] or [0])
        same_rule = [other for other in gaps if study.variants[other].levels[syllabus.RULE] == rule]
        best = min(same_rule, key=gaps.__getitem__)
        too_long = same_rule.index(name) > same_rule.index(best) and gaps[name] > gaps[best]
        verdict = (
            "cycles" if cycling > 0.5 else "over-restricts" if too_long or forced > _OFTEN_FORCED else ""
        )
        named[verdict].append(f"{rule} with {tenure}")
        rows.append([rule, tenure, in_percent(gaps[name]), f"{cycling:.0%}", f"{forced:.1%}", verdict])
    sentences = [
        *_effects(study, winner, runs),
        "These cycle, as most of their runs end by going round the same few costs: "
        f"{'; '.join(named['cycles']) or 'none'}.",
        "These over-restrict, as a shorter tenure does better or all moves are often tabu: "
        f"{'; '.join(named['over-restricts']) or 'none'}.",
    ]
    header = ["Rule", "Tenure", "Mean gap", "Runs that cycle", "Iterations with all moves tabu", ""]
    return Finding("Tabu search", sentences, header, rows)


def _forced_share(study: Study, run: RunRecord) -> float:
    return float(study.result(run).counts.get("forced_moves", 0) / max(1, run.iterations or 0))


def _runs_of(study: Study, winner: Variant) -> list[tuple[RunRecord, float]]:
    runs = study.runs("tuning")
    pairs = zip(runs, ReferenceValues(study.instances).gaps(runs), strict=True)
    return [(run, gap) for run, gap in pairs if study.variants[run.variant].algorithm == winner.algorithm]


def _effects(study: Study, winner: Variant, runs: list[tuple[RunRecord, float]]) -> list[str]:
    sentences = [f"The winner has {_in_words(winner.levels)}."]
    gaps, instances = [gap for _, gap in runs], [run.instance for run, _ in runs]
    for factor in winner.levels:
        levels = [str(study.variants[run.variant].levels[factor]) for run, _ in runs]
        anova = analyse_factor(gaps, levels, instances)
        effect = "matters" if anova.p_value <= _ALPHA else "shows no effect"
        sentences.append(f"The {_WORDS[factor]} {effect} (analysis of variance, p = {anova.p_value:.2g}).")
    return sentences


def _by_level(
    study: Study, winner: Variant, runs: list[tuple[RunRecord, float]]
) -> tuple[list[str], list[list[str]]]:
    rows = []
    for factor in winner.levels:
        groups = defaultdict(list)
        for run, gap in runs:
            groups[study.variants[run.variant].levels[factor]].append((gap, run.seconds or 0.0))
        for level, pairs in groups.items():
            gap, seconds = map(fmean, zip(*pairs, strict=True))
            rows.append([_WORDS[factor], _level(factor, level), in_percent(gap), f"{seconds:.3g}"])
    return ["Factor", "Level", "Mean gap", "Mean seconds"], rows


def _in_words(levels: Mapping[str, Any]) -> str:
    return ", ".join(f"{_WORDS[factor]} {_level(factor, level)}" for factor, level in levels.items())


def _level(factor: str, level: object) -> str:
    return ("on" if level else "off") if factor == syllabus.REHEATING else str(level)
