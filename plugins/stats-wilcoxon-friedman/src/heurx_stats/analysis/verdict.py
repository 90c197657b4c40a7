"""Says in plain words what the tests allow, and no more."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from heurx_stats.analysis.pairs import Pair
from heurx_stats.inputs.columns import listing
from heurx_stats.output.factor_findings import factor_findings
from heurx_stats.output.text_table import p_text

if TYPE_CHECKING:
    from heurx_stats.analysis.comparison import Comparison

_PAIRS_IN_FULL = 6


def verdict_of(comparison: "Comparison") -> list[str]:
    parts = _headline, _overall, _pairs, _reach, _basis, _cautions, _factors
    return [sentence for part in parts for sentence in part(comparison)]


def adjustment_of(comparison: "Comparison") -> str:
    """How the pairs' p-values allow for their number; empty if they need no adjustment."""
    if len(comparison.pairs) == 1 or comparison.post_hoc.simultaneous:
        return ""
    method = comparison.settings.adjustment
    return "not adjusted" if method == "none" else f"{method.capitalize()}-adjusted"


def _headline(c: "Comparison") -> Iterator[str]:
    where = "on this one instance" if c.scores.samples else f"on these {len(c.scores.instances):,} instances"
    level = f"at the {c.settings.alpha:g} level{_time_taken(c)}"
    if c.winner:
        others = listing(name for name in c.ranking if name != c.winner)
        yield f"{c.winner} is better than {others} {where}, {level}."
    elif any(pair.better for pair in c.pairs):
        yield f"No algorithm is shown to be better than all the others {where}, {level}."
    else:
        yield f"No algorithm is shown to be better than another {where}, {level}."
        yield "That does not show that they are equally good."


def _time_taken(c: "Comparison") -> str:
    """Equal evaluations are no equal effort if one algorithm's take far longer."""
    if not (times := c.unequal_times):
        return ""
    slow, quick = max(times, key=times.__getitem__), min(times, key=times.__getitem__)
    if c.winner in times and times[c.winner] >= 2 * times[quick]:
        slow = c.winner
    return (
        f", but for equal evaluations {slow} took {times[slow] / times[quick]:,.1f} times as long as {quick}"
    )


def _overall(c: "Comparison") -> Iterator[str]:
    if overall := c.friedman or c.kruskal_wallis:
        name = "Friedman" if c.friedman else "Kruskal-Wallis"
        if overall.p_value <= c.settings.alpha:
            yield f"The {name} test finds that the algorithms differ ({p_text(overall.p_value)})."
        else:
            yield f"The {name} test finds no difference ({p_text(overall.p_value)}), so no pair is judged."


def _pairs(c: "Comparison") -> Iterator[str]:
    overall = c.friedman or c.kruskal_wallis
    if overall and overall.p_value > c.settings.alpha:
        return
    sides = "two-sided" if c.settings.alternative == "two-sided" else "one-sided"
    manner = ", ".join(filter(None, [sides, adjustment_of(c)]))
    yield f"Pairs are judged by the {c.post_hoc.title} ({manner})."
    if len(c.pairs) <= _PAIRS_IN_FULL:
        yield from (_pair(pair, c) for pair in c.pairs)
        return
    beaten = defaultdict(list)
    for pair in c.pairs:
        beaten[pair.better].append(pair.b if pair.better == pair.a else pair.a)
    yield from (f"{name} is better than {listing(beaten[name])}." for name in c.ranking if name in beaten)
    if None in beaten:
        yield f"{len(beaten[None]):,} of the {len(c.pairs):,} pairs are not separated."


def _pair(pair: Pair, c: "Comparison") -> str:
    if pair.better is None:
        return f"{pair.a} and {pair.b} are not separated ({p_text(pair.p_adjusted)})."
    worse, sign = (pair.b, -1) if pair.better == pair.a else (pair.a, 1)
    effect, sign = pair.effect, sign * c.scores.direction
    size = f"{sign * effect.estimate:z.3g}{' percentage points of gap' if c.scores.reference else ''}"
    if effect.low is not None and effect.high is not None:
        low, high = sorted([sign * effect.low, sign * effect.high])
        size += f" ({100 * effect.confidence:g}% interval {low:z.3g} to {high:z.3g})"
    return f"{pair.better} is better than {worse} ({p_text(pair.p_adjusted)}), typically by {size}."


def _reach(c: "Comparison") -> Iterator[str]:
    """Too little data for any outcome to be significant is another matter than no difference."""
    tests = [(pair, test) for pair in c.pairs if (test := pair.wilcoxon or pair.rank_sum)]
    if c.settings.post_hoc not in ("wilcoxon", "sign"):
        return
    if all(pair.sign and not pair.sign.wins + pair.sign.losses for pair in c.pairs):
        yield "The results are the same on every instance."
    family = 1 if c.settings.adjustment == "none" else len(tests)
    smallest = min(1, family * min(test.smallest_p for _, test in tests))
    few = "runs" if c.scores.samples else "non-zero differences"
    reach = f"With so few {few}, {c.settings.alpha:g} is out of reach"
    if smallest > c.settings.alpha and not any(pair.better for pair in c.pairs):
        more = "seeds" if c.scores.samples else "instances"
        yield f"{reach}: no outcome could give less than {p_text(smallest)}. Add {more}."
    elif short := [
        f"{p.a} against {p.b}" for p, t in tests if t.smallest_p > c.settings.alpha and not p.better
    ]:
        yield f"{reach} for {listing(short)}."


def _basis(c: "Comparison") -> Iterator[str]:
    scores = c.scores
    what = f"percentage gaps to {scores.reference.name}" if scores.reference else "the values as given"
    yield f"Tests use {what}; a {'larger' if scores.maximize else 'smaller'} objective is better."
    fewest, most = int(scores.runs.min()), int(scores.runs.max())
    count = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    if scores.samples:
        yield f"Each algorithm has {count} independent run(s), which say nothing about other instances."
    elif most > 1:
        yield f"Each algorithm's {count} runs on an instance are first reduced to their {c.settings.reduce}."
    if c.dominant:
        yield f"{c.dominant} dominates on all four summary measures, which describe and do not test."


def _cautions(c: "Comparison") -> Iterator[str]:
    settings = c.settings
    if not c.scores.samples and (c.scores.runs != c.scores.runs[:, :1]).any():
        risk = "favours those with more" if settings.reduce == "best" else "makes some values less certain"
        yield f"The algorithms have unequal numbers of runs, which {risk}."
    if settings.alternative != "two-sided":
        side = "lower" if settings.alternative == "less" else "higher"
        what = "gaps" if c.scores.reference else "values"
        yield f"The tests ask only whether a pair's first has {side} {what}, which must be chosen beforehand."
    if settings.control and len(c.ranking) > 2:
        yield f"Only pairs with the control, {c.pairs[0].a}, are tested."
    if adjustment_of(c) == "not adjusted":
        yield f"Without adjustment, the joint level of {len(c.pairs):,} tests is about {c.joint_level:.3g}."


def _factors(c: "Comparison") -> Iterator[str]:
    if c.factorial:
        yield from factor_findings(c.factorial, maximize=c.scores.direction < 0)
    for name, anova in c.anova.items() if not c.factorial else ():
        test = (
            f"analysis of variance, {p_text(anova.p_value)}, {100 * anova.eta_squared:.3g}% of the variation"
        )
        if anova.p_value <= c.settings.alpha:
            yield f"The factor {name} affects the mean ({test})."
        else:
            yield f"Whether the factor {name} affects the mean, these runs cannot tell ({test})."
    for name, growth in c.regression.items():
        span = f"{100 * (1 - c.settings.alpha):g}% interval {growth.low:.2f} to {growth.high:.2f}"
        yield f"The time of {name} grows as size to the power {growth.exponent:.2f} ({span})."
