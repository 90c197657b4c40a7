"""Vectors of labels, amounts or other genes. An element is an index, and all are in one list."""

import math

from heurx import NO_ELEMENT, REMOVED, Array, Genes, Rng, compiled, copy_into, helper

from .evaluated import Evaluated

_MOST_LABELS, _STEPS = 32, 6


@compiled
class _Values(Evaluated):
    """A removed element has a random value. `choices` has the best value that was found for each."""

    choices: Array

    def elements(self) -> int:
        return len(self.row)

    def list_of(self, element: int) -> int:
        return REMOVED if self.out[element] else 0

    def before(self, element: int) -> int:
        return element - 1

    def after(self, element: int) -> int:
        return element + 1 if element + 1 < len(self.row) else NO_ELEMENT

    def remove(self, element: int) -> None:
        self.out[element], self.known = True, False
        self.row[element] = self._scrambled(element, self.run.rng)

    @helper(inline=False)
    def cheapest(self, element: int, blink: float, rng: Rng) -> tuple[float, int, int]:
        self._start_pricing(element)
        parked, number = self.row[element], REMOVED
        for trial in range(self._trials()):
            self.row[element] = self._candidate(element, trial, rng)
            if self._try(blink, rng):
                self.choices[element], number = self.row[element], 0
        self.row[element] = parked
        return self.least, number, element - 1

    def insert(self, element: int, number: int, predecessor: int) -> None:
        self.row[element], self.out[element] = self.choices[element], False
        self.known, self.priced = self.priced == element, -1

    def _scrambled(self, element: int, rng: Rng) -> float:
        raise NotImplementedError

    def _trials(self) -> int:
        raise NotImplementedError

    def _candidate(self, element: int, trial: int, rng: Rng) -> float:
        raise NotImplementedError


@compiled
class EvaluatedLabels(_Values):
    count: int

    def _scrambled(self, element: int, rng: Rng) -> float:
        return float(rng.below(self.count))

    def _trials(self) -> int:
        return min(self.count, _MOST_LABELS)

    def _candidate(self, element: int, trial: int, rng: Rng) -> float:
        if self.count <= _MOST_LABELS:
            return float(trial)
        return self._scrambled(element, rng) if trial else float(self.first_row[element])


@compiled
class EvaluatedAmounts(_Values):
    """The candidates are the old value, and steps of every size from the best one so far."""

    low: Array
    high: Array
    widths: Array
    whole: bool

    def _scrambled(self, element: int, rng: Rng) -> float:
        return self._near(element, self.row[element], rng)

    def _trials(self) -> int:
        return 1 + _STEPS

    def _candidate(self, element: int, trial: int, rng: Rng) -> float:
        return self._near(element, self.choices[element], rng) if trial else float(self.first_row[element])

    def _near(self, element: int, value: float, rng: Rng) -> float:
        step = self.widths[element] * 10.0 ** (-rng.unit() * (1.0 + 6.0 * self.run.progress())) * rng.normal()
        if self.whole:
            step = math.copysign(math.ceil(abs(step)), step)
        return float(min(max(value + step, self.low[element]), self.high[element]))


@compiled
class EvaluatedGenes(_Values):
    """For any other encoding. Varying a gene may change several values, so whole rows are set aside."""

    genes: Genes
    parked: Array
    best: Array

    def remove(self, element: int) -> None:
        self.out[element], self.known = True, False
        self.genes.vary(self.row, element, 0, self.run.rng)

    @helper(inline=False)
    def cheapest(self, element: int, blink: float, rng: Rng) -> tuple[float, int, int]:
        self._start_pricing(element)
        copy_into(self.parked, self.row)
        number = REMOVED
        for trial in range(1 + _STEPS):
            if self._try(blink, rng):
                copy_into(self.best, self.row)
                number = 0
            copy_into(self.row, self.parked)
            if not self.genes.vary(self.row, element, trial, rng):
                break
        copy_into(self.row, self.parked)
        return self.least, number, element - 1

    def insert(self, element: int, number: int, predecessor: int) -> None:
        self.known = self.priced == element or self.cheapest(element, 0.0, self.run.rng)[1] != REMOVED
        if self.known:
            copy_into(self.row, self.best)
        self.out[element], self.priced = False, -1
