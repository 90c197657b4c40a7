"""Removals of strings: stretches of consecutive elements."""

import numpy as np

from heurx import (
    LEFT_OUT,
    NO_ELEMENT,
    Array,
    PartialSolution,
    Rng,
    Scene,
    compiled,
    component,
    helper,
    option,
)

from .protocols import Destroy, Removed

_MOST_RELATED = 200
# Half of the strings spare some elements in their middle, and this is the chance of sparing one more.
_SPARING = 0.9


@component
class StringRemoval:
    """Removes a string from each of a few lists near one element (Christiaens and Vanden Berghe 2020).

    That frees room in several lists at one spot. Nearby elements that were left out get another chance.
    """

    method = "string removal (SISR; Christiaens and Vanden Berghe 2020)"

    size: int = option(10, "The mean number of elements removed.", minimum=1, maximum=10**4, tune=(3, 40))
    length: int = option(10, "The longest string.", minimum=1, maximum=10**4, tune=(2, 50))

    def build(self, scene: Scene) -> Destroy:
        return self._strings(False)

    def _strings(self, exchanging: bool) -> Destroy:
        return _Strings(self.size, self.length, exchanging, np.zeros(2 * self.size + 2, np.int64))


@component
class TailsRemoval(StringRemoval):
    """Two lists first exchange their tails (2-opt*) or, if they are unlike, perhaps all that they hold.

    Strings are then removed at the join. Long stretches can so change lists, and a route its vehicle.
    """

    method = "string removal after an exchange of tails"

    def build(self, scene: Scene) -> Destroy:
        return self._strings(True)


@compiled
class _Strings:
    size: int
    length: int
    exchanges_tails: bool
    ruined: Array

    @helper(inline=False)
    def destroy(self, partial: PartialSolution, removed: Removed, rng: Rng) -> None:
        lists = max(1, partial.lists_in_use())
        longest = min(float(self.length), max(1.0, partial.elements() / lists))
        strings = 1 + int(rng.unit() * max(0.0, 4.0 * self.size / (1.0 + longest) - 1.0))
        seed, done = rng.below(partial.elements()), 0
        if self.exchanges_tails:
            partial.exchange_tails(seed, rng)
        element = seed
        for rank in range(min(_MOST_RELATED, 2 * partial.elements())):
            number = partial.list_of(element)
            fresh = number >= 0
            # With fewer lists than strings, a list must give several.
            for earlier in range(done if done < lists else 0):
                fresh = fresh and self.ruined[earlier] != number
            if fresh:
                self.ruined[done] = number
                done += 1
                _remove_string(partial, removed, element, longest, rng)
            elif number == LEFT_OUT:
                removed.take(element)
            element = partial.related(seed, rank, rng)
            if done == strings or element == NO_ELEMENT or removed.count >= 3 * self.size:
                break


@helper
def _remove_string(
    partial: PartialSolution, removed: Removed, element: int, longest: float, rng: Rng
) -> None:
    room = partial.length(partial.list_of(element))
    length, spared = 1 + int(rng.unit() * min(float(room), longest)), 0
    if 1 < length < room and rng.unit() < 0.5:
        spared = 1
        while length + spared < room and rng.unit() < _SPARING:
            spared += 1
    first = last = element
    backwards = rng.below(length + spared)
    for step in range(length + spared - 1):
        if partial.after(last) == NO_ELEMENT or (step < backwards and partial.before(first) != NO_ELEMENT):
            first = first if partial.before(first) == NO_ELEMENT else partial.before(first)
        else:
            last = partial.after(last)
    gap = 1 + rng.below(max(1, length - 1))
    for position in range(length + spared):
        if first == NO_ELEMENT:
            break
        element, first = first, partial.after(first)
        if not gap <= position < gap + spared:
            removed.take(element)
