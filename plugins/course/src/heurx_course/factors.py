"""Answers the protocol's questions about each method's factors, from the instances that chose."""

from collections import defaultdict
from statistics import fmean

from heurx_course import syllabus
from heurx_stats import analyse_factors, factor_findings, factor_tables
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
_OFTEN_FORCED = 0.01


class _Cells:
    """One method's runs, by the levels of its factors."""

    def __init__(self, study: Study, winner: Variant) -> None:
        every = study.runs("tuning")
        self.runs: dict[tuple[str, ...], list[RunRecord]] = defaultdict(list)
        self._totals: dict[tuple[str, ...], dict[str, float]] = defaultdict(lambda: defaultdict(float))
        cells, gaps, instances = [], [], []
        for run, gap in zip(every, ReferenceValues(study.instances).gaps(every), strict=True):
            if (variant := study.variants[run.variant]).algorithm == winner.algorithm:
                cells.append(tuple(_level(factor, level) for factor, level in variant.levels.items()))
                self.runs[cells[-1]].append(run)
                self._totals[cells[-1]][run.instance] += gap
                gaps.append(gap)
                instances.append(run.instance)
        factors = {_WORDS[name]: [cell[place] for cell in cells] for place, name in enumerate(winner.levels)}
        self.analysis = analyse_factors(gaps, factors, instances)
        self.gaps = dict(zip(self.analysis.cells(), self.analysis.means, strict=True))

    def is_worse(self, cell: tuple[str, ...], other: tuple[str, ...]) -> bool:
        """On most instances, and better on none."""
        differences = [total - self._totals[other][name] for name, total in self._totals[cell].items()]
        return min(differences) >= 0 and 2 * sum(each > 0 for each in differences) > len(differences)

    def finding(self, title: str, more: list[str], columns: dict[str, list[str]]) -> Finding:
        table = factor_tables(self.analysis, "Mean gap", in_percent)[0]
        seconds = [f"{fmean(run.seconds or 0 for run in self.runs[cell]):.3g}" for cell in self.gaps]
        rows = [[*row, *added] for row, *added in zip(table.rows, seconds, *columns.values(), strict=True)]
        sentences = [*factor_findings(self.analysis, in_percent), *more]
        return Finding(title, sentences, [*table.header, "Mean seconds", *columns], rows)


def annealing_finding(study: Study, winner: Variant) -> Finding:
    cells, temperature = _Cells(study, winner), winner.levels[syllabus.TEMPERATURE]
    shown = max(next(iter(cells.runs.values())), key=lambda run: study.instances[run.instance].size)
    plot = f"`heurx report` plots the three rates at {temperature} on {shown.instance}."
    finding = cells.finding("Annealing", [plot], {})
    for rate in syllabus.RATES:
        for run in cells.runs[temperature, str(rate), "off"]:
            if (run.instance, run.seed, run.status) == (shown.instance, shown.seed, "done") and run.id:
                finding.curves[f"rate {rate}"] = run.id
    return finding


def genetic_finding(study: Study, winner: Variant) -> Finding:
    return _Cells(study, winner).finding("Genetic algorithm", [], {})


def tabu_finding(study: Study, winner: Variant) -> Finding:
    """Cycling and being forced are seen in the walks. That a tenure harms the gap takes the test."""
    cells, columns, named = _Cells(study, winner), defaultdict(list), defaultdict(list)
    matters = any(
        "tenure" in term.factors and term.p_value <= cells.analysis.alpha for term in cells.analysis.terms
    )
    for cell in cells.gaps:
        done = [run for run in cells.runs[cell] if run.status == "done"]
        cycling = sum(cycles(trace) for _, trace in study.traces(done)) / len(cells.runs[cell])
        forced = fmean([_forced_share(study, run) for run in done] or [0])
        same_rule = [other for other in cells.gaps if other[0] == cell[0]]
        best = min(same_rule, key=cells.gaps.__getitem__)
        is_worse = cells.is_worse(cell, best)
        too_long = (matters and same_rule.index(cell) > same_rule.index(best)) or forced > _OFTEN_FORCED
        symptom = "cycles" if cycling > 0.5 else "over-restricts" if too_long and is_worse else ""
        named[symptom].append(" with ".join(cell))
        columns["Runs that cycle"].append(f"{cycling:.0%}")
        columns["Iterations with all moves tabu"].append(f"{forced:.1%}")
        columns["Symptom"].append(symptom)
    seen = "These cycle" if matters else "Whatever that does to the gap, these cycle"
    more = [
        f"{seen}, as most of their runs end by going round the same few costs: "
        f"{'; '.join(named['cycles']) or 'none'}.",
        f"These over-restrict, as {'a shorter tenure does better or ' * matters}all moves are often tabu: "
        f"{'; '.join(named['over-restricts']) or 'none'}.",
    ]
    return cells.finding("Tabu search", more, columns)


def _forced_share(study: Study, run: RunRecord) -> float:
    return float(study.result(run).counts.get("forced_moves", 0) / max(1, run.iterations or 0))


def _level(factor: str, level: object) -> str:
    return ("on" if level else "off") if factor == syllabus.REHEATING else str(level)
