"""The tables of a comparison's results."""

from collections.abc import Iterator

from heurx.cli.output import number
from heurx_stats.analysis.comparison import Comparison
from heurx_stats.analysis.pairs import Pair
from heurx_stats.analysis.verdict import adjustment_of
from heurx_stats.methods.significance import joint_level
from heurx_stats.output.factor_findings import factor_tables
from heurx_stats.output.text_table import TextTable, fixed, p_value, rank


def tables(comparison: Comparison) -> list[TextTable]:
    """Every table that applies, as plain text."""
    parts = _summary, _overall, _decisions, _signed_ranks, _signs, _rank_sums, _anovas, _regression
    return [table for part in parts for table in part(comparison)]


def label(pair: Pair) -> str:
    return f"{pair.a} - {pair.b}"


def _summary(c: Comparison) -> Iterator[TextTable]:
    close = any(abs((each.worst_ratio or 0) - 1) < 0.1 for each in c.summary.values())
    header = [
        "Algorithm",
        "Best or tied",
        "Mean gap %",
        "Mean rank",
        "Worst ratio",
        "Utility",
        "Mean",
        "Runs",
    ]
    rows = [
        [
            name,
            str(each.best_or_tied),
            fixed(each.mean_gap_percent, 2),
            fixed(each.mean_rank, 2),
            fixed(each.worst_ratio, 4 if close else 2),
            fixed(each.expected_utility, 2),
            number(each.mean_objective, 8),
            str(each.runs),
        ]
        for name, each in c.summary.items()
    ]
    base = c.scores.reference.name if c.scores.reference else "the best result on each instance"
    s = c.settings
    notes = [
        f"Gaps and ratios are to {base}. Utility is the expectation of "
        f"{s.utility_alpha:g} - {s.utility_beta:g} exp({s.utility_t:g} gap); larger is better."
    ]
    if c.scores.gaps is None:
        notes = ["There are no gaps, since the best result on an instance is 0."]
    yield TextTable("Summary", header, rows, notes)


def _overall(c: Comparison) -> Iterator[TextTable]:
    if test := c.kruskal_wallis:
        row = [fixed(test.h, 3), str(test.degrees), p_value(test.p_value)]
        yield TextTable("Kruskal-Wallis test", ["H", "Degrees of freedom", "p"], [row])
    if f := c.friedman:
        both, one = f"{f.degrees[0]}, {f.degrees[1]}", str(f.degrees[0])
        rows = [
            ["F", fixed(f.f, 3), both, p_value(f.p_f)],
            ["Chi-square", fixed(f.chi2, 3), one, p_value(f.p_chi2)],
        ]
        if f.chi2 != f.chi2_uncorrected:
            rows += [
                ["F, ties ignored", fixed(f.f_uncorrected, 3), both, p_value(f.p_f_uncorrected)],
                [
                    "Chi-square, ties ignored",
                    fixed(f.chi2_uncorrected, 3),
                    one,
                    p_value(f.p_chi2_uncorrected),
                ],
            ]
        if f.method == "exact":
            rows.insert(0, ["Exact", "-", "-", p_value(f.p_value)])
        note = (
            f"The first row decides. Rank sums {', '.join(map(rank, f.rank_sums))}; A = {rank(f.a)}, "
            f"B = {f.b:.3f}; critical F({both}) = {f.f_critical:.2f}."
        )
        yield TextTable("Friedman test", ["Form", "Statistic", "Degrees of freedom", "p"], rows, [note])


def _decisions(c: Comparison) -> Iterator[TextTable]:
    alpha, test = c.settings.alpha, c.post_hoc
    header = ["Pair", "Better", "p", "Adjusted p", "Effect", f"{100 * (1 - alpha):g}% interval"]
    rows = [
        [
            label(pair),
            pair.better or "-",
            p_value(pair.p_value),
            p_value(pair.p_adjusted),
            number(pair.effect.estimate, 4),
            "-"
            if pair.effect.low is None
            else f"{number(pair.effect.low, 4)} to {number(pair.effect.high, 4)}",
        ]
        for pair in c.pairs
    ]
    unit = "percentage points of gap" if c.scores.reference else "the objective's units"
    notes = [
        f"Effects are Hodges-Lehmann estimates of first minus second, in {unit}; intervals are unadjusted."
    ]
    if test.critical_difference is not None:
        unadjusted = "" if test.simultaneous else " before adjustment"
        notes.append(f"The critical difference of mean ranks is {test.critical_difference:.3f}{unadjusted}.")
    if (count := len(c.pairs)) > 1 and not test.simultaneous:
        levels = (f"{joint_level([alpha] * m):.4f} for {m}" for m in sorted({2, count}))
        notes.append(
            f"Unadjusted, independent tests at {alpha:g} have the joint level {' and '.join(levels)}."
        )
    title = ", ".join(filter(None, [f"Pairs: {test.title}", c.settings.alternative, adjustment_of(c)]))
    yield TextTable(title, header, rows, notes)


def _signed_ranks(c: Comparison) -> Iterator[TextTable]:
    header = ["Pair", "n", "W", "Critical W", "p", "One-sided critical W", "One-sided p", "Method"]
    rows = [
        [
            label(pair),
            str(test.n),
            rank(test.w),
            fixed(test.critical_w, 2),
            p_value(test.p_value),
            fixed(test.critical_w_one_sided, 2),
            p_value(min(test.p_less, test.p_greater)),
            test.method,
        ]
        for pair in c.pairs
        if (test := pair.wilcoxon)
    ]
    note = "W is the sum of signed ranks. A one-sided p is for the side observed: valid only if predicted."
    if rows:
        yield TextTable("Wilcoxon signed-rank test", header, rows, [note])


def _signs(c: Comparison) -> Iterator[TextTable]:
    rows = [
        [
            label(pair),
            *map(str, (test.wins, test.ties, test.losses)),
            *map(p_value, (test.p_value, test.p_one_sided)),
            pair.dominant or "-",
        ]
        for pair in c.pairs
        if (test := pair.sign)
    ]
    if rows:
        header = ["Pair", "Wins", "Ties", "Losses", "p", "One-sided p", "Never worse"]
        yield TextTable("Sign test", header, rows, ["Wins are those of the first of the pair."])


def _rank_sums(c: Comparison) -> Iterator[TextTable]:
    rows = [
        [
            label(pair),
            f"{test.n_a}, {test.n_b}",
            rank(test.rank_sum),
            rank(test.u),
            p_value(test.p_value),
            test.method,
        ]
        for pair in c.pairs
        if (test := pair.rank_sum)
    ]
    if rows:
        yield TextTable(c.post_hoc.title, ["Pair", "Runs", "Rank sum", "U", "p", "Method"], rows)


def _anovas(c: Comparison) -> Iterator[TextTable]:
    if c.factorial:
        yield from factor_tables(c.factorial, "Mean gap %" if c.scores.reference else "Mean")
        return
    for name, anova in c.anova.items():
        note = (
            f"F{anova.degrees} = {fixed(anova.f, 3)}, p = {p_value(anova.p_value)}"
            f"{', with instances as blocks' if anova.blocked else ''}. Sums of squares: factor "
            f"{anova.factor_squares:.6g}, error {anova.residual_squares:.6g}. It assumes normal errors."
        )
        header = ["Level", "Mean gap %" if c.scores.reference else "Mean"]
        rows = [[level, number(mean, 6)] for level, mean in anova.means.items()]
        yield TextTable(f"Analysis of variance: {name}", header, rows, [note])


def _regression(c: Comparison) -> Iterator[TextTable]:
    rows = [
        [
            name,
            f"{g.coefficient:.4g}",
            f"{g.exponent:.3f}",
            f"{g.low:.3f} to {g.high:.3f}",
            f"{g.r_squared:.3f}",
        ]
        for name, g in c.regression.items()
    ]
    if rows:
        header = ["Algorithm", "Coefficient", "Exponent", "Interval", "R squared"]
        yield TextTable("Time against size", header, rows, ["time = coefficient * size^exponent"])
