"""Finds the pairs whose estimates are lowest, in loops that the compiler can vectorise."""

import numpy as np

from heurx import Array, compiled, helper, state

from .estimates import CLOSED, Estimates

_WORD = 8
_HIGHEST = 2**31 - 1
_PAIRS_PER_DROP = 8


@compiled(unchecked=True, fastmath=True)
class MoveFilter:
    """Takes the `wanted` drops with the best pairs, and every pair as good as the last of those.

    The result is `pairs[:count]`, in items. `words` is `marks`, read eight at a time.
    """

    estimates: Estimates
    slots: Array
    wanted: int
    drops: Array
    best_grades: Array
    marks: Array
    words: Array
    pairs: Array
    count: int = state(0)

    @helper(unchecked=True, fastmath=True, inline=False)
    def select(self, values: Array, room: Array, needed: float) -> int:
        """Returns how many exchanges it has estimated."""
        self.count = 0
        self.estimates.prepare(room, needed)
        drops = self._close_packed(values)
        for index in range(drops):
            self.best_grades[index] = self._best_grade(self.drops[index])
        threshold = _smallest(self.best_grades[:drops], self.wanted)
        for index in range(drops):
            best = self.best_grades[index]
            if best <= threshold and self.count + 2 * len(self.slots) <= len(self.pairs):
                # Once the list is long, the remaining drops get only their best pair.
                self._mark(
                    self.drops[index], threshold if self.count < _PAIRS_PER_DROP * self.wanted else best
                )
                self._note_marked(self.drops[index])
        return drops * (len(self.slots) - drops + 1) - 1

    def note(self, drop: int, add: int) -> None:
        self.pairs[self.count, 0], self.pairs[self.count, 1] = drop, add
        self.count += 1

    def _close_packed(self, values: Array) -> int:
        """Packed items cannot be added; list them, and `nothing`, as what can be dropped."""
        slots, add_scores, drops = self.slots, self.estimates.add_scores, 0
        for slot in range(len(slots) - 1):
            self.drops[drops] = slot
            drops += int(values[slots[slot]])
            add_scores[slot] += CLOSED * values[slots[slot]]
        self.drops[drops] = len(slots) - 1
        return drops + 1

    def _best_grade(self, drop: int) -> np.int32:
        best = np.int32(_HIGHEST)
        for add in range(len(self.slots)):
            best = min(best, _grade(self.estimates.score(drop, add)))
        return best

    def _mark(self, drop: int, threshold: np.int32) -> None:
        marks = self.marks
        for add in range(len(self.slots)):
            marks[add] = _grade(self.estimates.score(drop, add)) <= np.int32(threshold)

    def _note_marked(self, drop: int) -> None:
        slots, marks, pairs, count = self.slots, self.marks, self.pairs, self.count
        for word in range(len(self.words)):
            if self.words[word]:
                for add in range(word * _WORD, min(len(slots), word * _WORD + _WORD)):
                    pairs[count, 0], pairs[count, 1] = slots[drop], slots[add]
                    count += int(marks[add])
        self.count = count


def filter_for(estimates: Estimates, slots: Array, wanted: int) -> MoveFilter:
    words, grades = np.zeros(len(slots) // _WORD + 1, np.int64), np.zeros(len(slots), np.int32)
    pairs = np.zeros((_PAIRS_PER_DROP * wanted + 4 * len(slots), 2), np.int64)
    return MoveFilter(estimates, slots, wanted, slots.copy(), grades, words.view(np.uint8), words, pairs)


@helper
def _grade(score: float) -> np.int32:
    """An integer in the same order as the score: minima of floats do not vectorise."""
    bits = np.float32(score).view(np.int32)
    return np.int32(bits ^ ((bits >> 31) & _HIGHEST))


@helper(unchecked=True)
def _smallest(grades: Array, rank: int) -> np.int32:
    """The grade of this rank, from 1, or the highest. Counting has no branches, and so beats sorting."""
    found = np.int32(-_HIGHEST)
    for grade in grades:
        below = np.int32(0)
        for index in range(len(grades)):
            below = np.int32(below + (grades[index] < grade))
        found = max(found, grade) if below < rank else found
    return found
