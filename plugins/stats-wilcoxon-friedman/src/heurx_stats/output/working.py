"""The working behind each test, as a student would write it out."""

from collections.abc import Iterator

import numpy as np

from heurx.cli.output import number
from heurx.errors import InputError
from heurx_stats.analysis.comparison import Comparison
from heurx_stats.analysis.pairs import Pair
from heurx_stats.analysis.verdict import adjustment_of
from heurx_stats.methods.rank_sum import RankSum, pooled_ranks
from heurx_stats.methods.sign import Sign
from heurx_stats.methods.signed_rank import SignedRank, signs_and_ranks, tabled_z
from heurx_stats.methods.significance import tail_level
from heurx_stats.output.result_tables import label
from heurx_stats.output.text_table import TextTable, p_value, rank

MAX_ROWS = 200_000
_ZEROS = {"drop": "dropped", "pratt": "ranked and then dropped", "split": "ranked and split evenly"}


def working(comparison: Comparison) -> list[TextTable]:
    """Differences, ranks, sums and critical values, step by step."""
    scores = comparison.scores
    rows = len(comparison.pairs) * (2 * int(scores.runs.max()) if scores.samples else len(scores.instances))
    if rows > MAX_ROWS:
        problem = f"the working would take {rows:,} rows, and the limit is {MAX_ROWS:,}"
        raise InputError(problem, "explain fewer pairs, with --only or --control")
    parts = _friedman, _pairs, _mean_ranks, _adjustment
    return [table for part in parts for table in part(comparison)]


def _friedman(c: Comparison) -> Iterator[TextTable]:
    if not (f := c.friedman):
        return
    rows = [
        [name, *(f"{number(value, 6)} ({rank(place)})" for value, place in zip(values, places, strict=True))]
        for name, values, places in zip(c.scores.instances, c.scores.tested, c.scores.ranks, strict=True)
    ]
    centre = rank(f.n * f.k * (f.k + 1) ** 2 / 4)
    squares = " + ".join(f"{rank(total)}^2" for total in f.rank_sums)
    quotient = f"{f.n - 1} * ({f.b:.3f} - {centre}) / ({rank(f.a)} - {f.b:.3f})"
    steps = [
        f"n = {f.n} instances and k = {f.k} algorithms, ranked within each instance (in brackets).",
        f"A = sum of squared ranks = {rank(f.a)}",
        f"B = sum of R^2 / n = ({squares}) / {f.n} = {f.b:.3f}",
        f"C = nk(k + 1)^2 / 4 = {centre}",
        f"T_F = (n - 1)(B - C) / (A - B) = {quotient}"
        + (
            f" = {f.f:.3f}"
            if f.a != f.b and f.f is not None
            else ", which divides by zero: all instances agree."
        ),
        f"Critical value: F({f.degrees[0]}, {f.degrees[1]}) = {f.f_critical:.2f} at {c.settings.alpha:g}",
        f"Chi-square = n(k - 1)(B - C) / (A - C) = {f.chi2:.3f}",
        f"{'Exact p' if f.method == 'exact' else 'p'} = {p_value(f.p_value)}, so equal ranks are "
        f"{'rejected' if f.p_value <= c.settings.alpha else 'not rejected'}.",
    ]
    rows.append(["Rank sum R", *map(rank, f.rank_sums)])
    yield TextTable("Working: Friedman test", ["Instance", *c.scores.algorithms], rows, steps)


def _pairs(c: Comparison) -> Iterator[TextTable]:
    for pair in c.pairs:
        a, b = c.scores.algorithms.index(pair.a), c.scores.algorithms.index(pair.b)
        if pair.wilcoxon and pair.sign:
            header = ["Instance", pair.a, pair.b, "Difference", "Rank of size", "Signed rank"]
            steps = [*_signed_rank_steps(c, pair.wilcoxon), _sign_step(pair.sign)]
            yield TextTable(f"Working: signed ranks of {label(pair)}", header, _differences(c, a, b), steps)
        elif pair.rank_sum:
            yield _rank_sum(c, pair, pair.rank_sum, (a, b))


def _differences(c: Comparison, a: int, b: int) -> list[list[str]]:
    differences, slack = c.scores.differences(a, b)
    signs, ranks = signs_and_ranks(differences, slack, c.settings.zeros)
    return [
        [
            name,
            *map(number, (*c.scores.tested[row, [a, b]], differences[row] * abs(signs[row]))),
            rank(ranks[row]) if ranks[row] else "-",
            f"{signs[row] * ranks[row]:+.15g}" if signs[row] else "-",
        ]
        for row, name in enumerate(c.scores.instances)
    ]


def _signed_rank_steps(c: Comparison, test: SignedRank) -> list[str]:
    n, settings = test.n, c.settings
    root = f"sqrt({n} * {n + 1} * {2 * n + 1} / 6)"
    two_sided = tabled_z(tail_level(settings.alpha, settings.alternative))
    rough = " (a rough guide, since n < 10)" if n < 10 else ""
    tabled = (
        "no value is rare enough" if test.critical_t is None else f"at most {test.critical_t} is significant"
    )
    return [
        f"{test.zeros} zero difference(s) {_ZEROS[settings.zeros]}; n = {n}. Ties share their mean rank.",
        f"W = R+ - R- = {rank(test.r_plus)} - {rank(test.r_minus)} = {rank(test.w)}",
        f"Critical W at {settings.alpha:g}, {settings.alternative} = z * sqrt(n(n + 1)(2n + 1) / 6) = "
        f"{two_sided:g} * {root} = {test.critical_w:.2f}{rough}",
        f"Critical W, one-sided = {tabled_z(settings.alpha):g} * {root} = {test.critical_w_one_sided:.2f}",
        f"T = min(R+, R-) = {rank(min(test.r_plus, test.r_minus))}; by the table, {tabled}.",
        f"Normal approximation: z = W / sqrt(sum of rank^2) = {test.z:.3f}, p = {p_value(test.p_normal)}",
        f"{test.method.capitalize()}: P(W <= {rank(test.w)}) = {p_value(test.p_less)} and "
        f"P(W >= {rank(test.w)}) = {p_value(test.p_greater)}, "
        f"so p = {p_value(test.p_value)} ({settings.alternative}).",
    ]


def _sign_step(test: Sign) -> str:
    return (
        f"Sign test: {test.counted_wins} wins in {test.n} tosses of a fair coin; "
        f"the smaller tail is {p_value(test.p_one_sided)}, and p = {p_value(test.p_value)}."
    )


def _rank_sum(c: Comparison, pair: Pair, test: RankSum, columns: tuple[int, int]) -> TextTable:
    samples = [c.scores.samples[column] for column in columns]
    ranks = np.concatenate(pooled_ranks(samples, c.scores.run_slack))
    names, values = [pair.a] * test.n_a + [pair.b] * test.n_b, np.concatenate(samples)
    rows = [[names[run], number(values[run], 10), rank(ranks[run])] for run in np.argsort(ranks)]
    steps = [
        f"R = sum of {pair.a}'s ranks = {rank(test.rank_sum)}, with m = {test.n_a} and n = {test.n_b} runs",
        f"U = R - m(m + 1) / 2 = {rank(test.u)}; chance gives mn / 2 = {rank(test.n_a * test.n_b / 2)}",
        f"{test.method.capitalize()} p = {p_value(test.p_value)} ({c.settings.alternative})",
    ]
    return TextTable(f"Working: rank sum of {label(pair)}", ["Algorithm", "Run", "Rank"], rows, steps)


def _mean_ranks(c: Comparison) -> Iterator[TextTable]:
    if error := c.post_hoc.standard_error:
        rows = [
            [
                label(pair),
                *(f"{c.summary[name].mean_rank:.3f}" for name in (pair.a, pair.b)),
                f"{abs(pair.statistic):.3f}",
            ]
            for pair in c.pairs
        ]
        header = ["Pair", "First's mean rank", "Second's", "Distance / standard error"]
        yield TextTable(f"Working: {c.post_hoc.title}", header, rows, [f"Standard error = {error:.4f}"])


def _adjustment(c: Comparison) -> Iterator[TextTable]:
    if adjustment_of(c) in ("", "not adjusted"):
        return
    holm = c.settings.adjustment == "holm"
    rows = [
        [label(pair), p_value(pair.p_value), str(len(c.pairs) - holm * place), p_value(pair.p_adjusted)]
        for place, pair in enumerate(sorted(c.pairs, key=lambda pair: pair.p_value))
    ]
    note = "Each p is multiplied, raised to the adjusted p above it if that is larger, and capped at 1."
    title = f"Working: {c.settings.adjustment.capitalize()}'s adjustment"
    yield TextTable(title, ["Pair", "p", "Multiplier", "Adjusted p"], rows, [note])
