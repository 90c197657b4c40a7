"""Chooses the answer of a noisy function, and estimates its objective, from repeated calls."""

import heapq
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from heurx.compiler import Array
from heurx.functions.job import Outcome

SHARE_FOR_REPEATS = 0.08
_FEWEST_REPEATS, _MOST_REPEATS = 4, 2000
_MOST_OBSERVED = 2000
_CALLS_FOR_A_CANDIDATE, _MOST_CANDIDATES = 6, 16
# The search's own recommendation averages many calls, so a rival must beat it by this many standard errors.
_BENEFIT_OF_THE_DOUBT = 1.5
_STUDENT = (12.7062, 4.3027, 3.1824, 2.7764)
Repeat = Callable[[Sequence[Array]], list[Outcome]]


def repeats_within(evaluations: int) -> int:
    """How many calls of a budget are kept for the end."""
    wanted = min(max(_FEWEST_REPEATS, round(SHARE_FOR_REPEATS * evaluations)), _MOST_REPEATS)
    return min(wanted, evaluations // 2)


class Observations:
    """The most promising points that were seen, and the final repeats on the answer."""

    def __init__(self, sign: float) -> None:
        self.sign = sign
        self.recommended: Array | None = None
        self.final: list[Outcome] = []
        self._seen: dict[Any, tuple[Array, list[Outcome]]] = {}

    def add(self, key: Any, row: Array, outcome: Outcome) -> None:
        if key not in self._seen and len(self._seen) >= _MOST_OBSERVED:
            self._seen = dict(self._leaders(_MOST_OBSERVED // 4))
        self._seen.setdefault(key, (row.copy(), []))[1].append(outcome)

    def outcomes_of(self, key: Any) -> list[Outcome]:
        return self._seen[key][1] if key in self._seen else []

    def choose(self, repeat: Repeat, calls: int) -> Array:
        """Half of the calls pick a winner by successive halving. The rest measure it, free of its luck."""
        count = min(calls // 2 // _CALLS_FOR_A_CANDIDATE + 1, _MOST_CANDIDATES)
        leaders = [row for _, (row, _) in self._leaders(count)]
        rows = leaders if self.recommended is None else [self.recommended, *leaders[: max(1, count - 1)]]
        samples: dict[int, list[Outcome]] = {index: [] for index in range(len(rows))}
        rounds = math.ceil(math.log2(len(rows)))
        for_a_round = calls // 2 // max(1, rounds)
        while len(samples) > 1 and (each := for_a_round // len(samples)):
            outcomes = iter(repeat([rows[index] for index in samples for _ in range(each)]))
            for own in samples.values():
                own += [next(outcomes) for _ in range(each)]
            calls -= each * len(samples)
            order = sorted(samples, key=lambda index: self._standing(index, samples))
            samples = {index: samples[index] for index in order[: (len(order) + 1) // 2]}
        winner = rows[next(iter(samples))]
        self.final = repeat([winner] * calls)
        # A point that was never called before may be one at which calls fail.
        if not len(usable(self.final)):
            winner, self.final = leaders[0], []
        return winner

    def _leaders(self, count: int) -> list[tuple[Any, tuple[Array, list[Outcome]]]]:
        return heapq.nsmallest(count, self._seen.items(), key=lambda item: self.rank(item[1][1]))

    def rank(self, outcomes: list[Outcome]) -> tuple[float, float]:
        numbers = usable(outcomes)
        if not len(numbers):
            return math.inf, math.inf
        means = numbers.mean(axis=0)
        return float(np.maximum(means[1:], 0).sum()), float(self.sign * means[0])

    def _standing(self, index: int, samples: dict[int, list[Outcome]]) -> tuple[float, float]:
        violation, cost = self.rank(samples[index])
        if index == 0 and self.recommended is not None:
            variances = [
                numbers[:, 0].var(ddof=1) for numbers in map(usable, samples.values()) if len(numbers) > 1
            ]
            error = math.sqrt(2 * np.median(variances) / len(samples[0])) if variances else math.inf
            cost -= _BENEFIT_OF_THE_DOUBT * error
        return violation, cost


def usable(outcomes: Sequence[Outcome]) -> Array:
    """A row of numbers for each call that gave a finite objective."""
    rows = [outcome.numbers for outcome in outcomes if math.isfinite(outcome.numbers[0])]
    return np.array([row for row in rows if not np.isnan(np.array(row, float)).any()], np.float64)


def interval_of(values: Array) -> list[float] | None:
    """The 95% confidence interval of the mean, by Student's t."""
    freedom = len(values) - 1
    if freedom < 1:
        return None
    # The series of Abramowitz and Stegun (26.7.5) is right to four digits from five degrees of freedom on.
    series = np.polyval([1.5895, 2.5558, 2.8225, 2.37227, 1.959964], 1 / freedom)
    reach = (
        (_STUDENT[freedom - 1] if freedom <= len(_STUDENT) else series)
        * values.std(ddof=1)
        / len(values) ** 0.5
    )
    return [float(values.mean() - reach), float(values.mean() + reach)]
