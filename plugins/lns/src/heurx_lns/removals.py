"""Removals of single elements."""

from heurx import NO_ELEMENT, PartialSolution, Rng, Scene, compiled, component, option

from .protocols import Destroy, Removed


@component
class _Sized:
    size: int = option(
        10,
        "The mean number of elements removed.",
        minimum=1,
        maximum=10**6,
        tune=(2, 40),
    )


@component
class RandomRemoval(_Sized):
    """Removes elements that are drawn evenly from all."""

    method = "random removal"

    def build(self, scene: Scene) -> Destroy:
        return _Random(self.size)


@component
class RelatedRemoval(_Sized):
    """Removes an element, and then again and again one that is close to a removed one (Shaw 1998)."""

    method = "related removal (Shaw 1998)"

    def build(self, scene: Scene) -> Destroy:
        return _Related(self.size)


@compiled
class _Random:
    size: int

    def destroy(self, partial: PartialSolution, removed: Removed, rng: Rng) -> None:
        for _ in range(self._how_many(partial, rng)):
            removed.take(rng.below(partial.elements()))

    def _how_many(self, partial: PartialSolution, rng: Rng) -> int:
        return 1 + rng.below(min(2 * self.size - 1, partial.elements()))


@compiled
class _Related(_Random):
    def destroy(self, partial: PartialSolution, removed: Removed, rng: Rng) -> None:
        wanted = self._how_many(partial, rng)
        removed.take(rng.below(partial.elements()))
        for _ in range(3 * wanted):
            rank = int(wanted * rng.unit() ** 2)
            close = partial.related(removed.elements[rng.below(removed.count)], rank, rng)
            if close != NO_ELEMENT and removed.count < wanted:
                removed.take(close)
