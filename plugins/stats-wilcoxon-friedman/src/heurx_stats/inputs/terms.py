"""The words by which a heading or a row says what was measured, as in `sa_mean` or `Avg. rank`."""

import re
from collections.abc import Sequence

from heurx.errors import InputError, suggest
from heurx.files import fold, words
from heurx_stats.inputs.columns import listing

MEAN = {"mean", "avg", "average", "ave", "aver", "media", "\u03bc"}
EXTREMES = {"best", "worst", "min", "max", "minimum", "maximum", "melhor", "pior"}
STATISTICS = MEAN | EXTREMES | {"median", "mediana"}
SPREADS = {
    *("std", "sd", "stdev", "stddev", "dev", "deviation", "standard", "var", "variance", "se", "sem"),
    *("stderr", "ci", "iqr", "desvio", "padrao", "dp", "\u03c3"),
}
EFFORT = {
    *("time", "times", "seconds", "sec", "secs", "runtime", "cpu", "elapsed", "tempo", "segundos"),
    *("iterations", "iters", "iter", "evaluations", "evals", "nfe", "fes", "generations", "memory"),
}
TALLIES = {"rank", "ranks", "ranking", "wins", "losses", "ties", "hits", "pvalue", "pval", "runs", "count"}
GAINS = {"profit", "lucro", "accuracy", "acc", "auc", "precision", "recall", "reward", "hv", "hypervolume"}
QUALITIES = GAINS | {
    *("objective", "obj", "cost", "custo", "value", "valor", "result", "fitness", "score", "length"),
    *("distance", "makespan", "gap", "rpd", "error", "err", "loss", "percent", "igd", "gd", "epsilon"),
}
MEASURES = STATISTICS | SPREADS | EFFORT | TALLIES | QUALITIES

_SUMS = {"total", "totals", "totais", "sum", "soma", "overall", "summary", "friedman", "wilcoxon", "geomean"}
_SUMMARY = (
    _SUMS | STATISTICS | SPREADS - {"se", "ci", "dp"} | TALLIES | {"win", "won", "wtl", "better", "worse"}
)
_FILLERS = {
    *("of", "all", "the", "no", "number", "num", "final", "geometric", "geo", "grand", "geral", "test"),
    *("instances", "over", "to", "tie", "draws", "equal", "values", "p", "w", "t", "l", "d", "s", "found"),
}
_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+(?![^\W\d_A-Z])|[^\W_]+")
_SPELLINGS = (
    (re.compile(r"[(\[] *(s|ms|h) *[)\]]|(?<=time)[_ ](s|ms)$", re.IGNORECASE), " time"),
    (re.compile(r"\(?%\)?"), " percent "),
    (re.compile(r"\bp[-_ .]?val(ue)?s?\b", re.IGNORECASE), "pvalue"),
    # pandas numbers a heading that is repeated.
    (re.compile(r"(?<=[a-z])\.\d+$"), ""),
)


def split_heading(heading: str) -> tuple[str, str]:
    """The algorithm and the measure, either of which may be empty: `avg (GA)` gives `GA` and `avg`."""
    text = heading
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    tokens = list(_TOKEN.finditer(text))
    named = [token for token in tokens if fold(token[0]) not in MEASURES]
    if len(named) == len(tokens):
        return heading, ""
    if not named:
        return "", _joined(tokens)
    if after := tokens[tokens.index(named[-1]) + 1 :]:
        return _trimmed(text[: after[0].start()]), _joined(after)
    before = tokens[: tokens.index(named[0])]
    return (_trimmed(text[before[-1].end() :]), _joined(before)) if before else (heading, "")


def is_measure(label: str) -> bool:
    algorithm, measure = split_heading(label)
    return bool(measure) and not algorithm


def is_auxiliary(measure: str) -> bool:
    """Whether it tells of a result's spread, effort or rank, and is not the result."""
    said = set(words(split_heading(measure)[1] or measure))
    return not said.isdisjoint(SPREADS | EFFORT | TALLIES)


def is_gain(measure: str) -> bool:
    return not GAINS.isdisjoint(words(measure)) and not {"gap", "error", "loss"} & set(words(measure))


def is_summary(name: str) -> bool:
    """Whether a row so called sums up the others: `Mean`, `Avg. rank`, `W/T/L`, `+/=/-`, `p-value`."""
    said = set(words(re.sub(r"(?<=\S) \(.*\)", "", name)))
    if "/" in name and said <= {"w", "t", "l", "d", "b", "e"} and name.count("/") == 2:
        return True
    known = said <= _SUMMARY | _FILLERS | MEASURES
    return known and (
        not said.isdisjoint(_SUMMARY | EFFORT | {"gap", "score"}) or fold(name) in ("pvalue", "pvalues")
    )


def choose_measure(measures: Sequence[str], wanted: str, source: str) -> str:
    """The one that was asked for; else the only result; else the mean, if the others are statistics too."""
    if wanted:
        found = [measure for measure in measures if fold(measure) == fold(wanted)]
        if not found:
            raise InputError(f"{source} has no measure {wanted!r}", suggest(wanted, filter(None, measures)))
        return found[0]
    results = [measure for measure in measures if not is_auxiliary(measure)]
    of_what = {frozenset(words(measure)) - STATISTICS for measure in results}
    means = [measure for measure in results if set(words(measure)) & STATISTICS <= MEAN & set(words(measure))]
    if len(of_what) == 1 and len(means) == 1 and not MEAN.isdisjoint(words(means[0])):
        return means[0]
    if len(results) != 1:
        raise InputError(
            f"{source} holds several measures: {listing(filter(None, measures), 20)}",
            "choose one with --measure NAME, or choose columns with --only",
        )
    return results[0]


def _joined(tokens: Sequence[re.Match[str]]) -> str:
    return " ".join(dict.fromkeys(token[0].lower() for token in tokens))


def _trimmed(name: str) -> str:
    name = name.strip(" _-.:/").rstrip(" ([").lstrip(" )]")
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name
