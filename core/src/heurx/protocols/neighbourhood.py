"""Neighbourhoods: the moves from a solution, priced without being made."""

from typing import Any, TypeAlias

import numpy as np

from heurx.compiler import Array, compiled, in_python
from heurx.errors import ContractError
from heurx.protocols.rng import Rng

Move: TypeAlias = Any
EVERY_SITE = -1
_MOST_NAMED = 6


@compiled
class Neighbourhood:
    """Moves on one solution. A move is a number or a tuple of numbers, always of the same types.

    `delta` and `apply` are required, with a way to get moves: `random_move`, or the enumeration (`sites`,
    `moves_at`, `move_at`), or both. The rest are optional abilities. `touched`, `added` and `dropped` are
    asked before the move is applied; they write into `out` and return how many they wrote.
    """

    def delta(self, move: Move) -> float:
        """The change in cost that the move would make, or infinity if it cannot be made."""
        raise NotImplementedError("a Neighbourhood must define delta")

    def apply(self, move: Move) -> None:
        """Make a move that was priced on this solution, though perhaps not last."""
        raise NotImplementedError("a Neighbourhood must define apply")

    def random_move(self, rng: Rng) -> Move:
        """Draw a move. By default, one of a random site's, so sites without moves need an override."""
        site = rng.below(self.sites())
        return self.move_at(site, rng.below(self.moves_at(site)))

    def sites(self) -> int:
        """The number of places, such as cities or items, at which moves are listed. It never changes."""
        return 0

    def moves_at(self, site: int) -> int:
        """How many moves are listed at a site, for the solution as it is now."""
        return 0

    def move_at(self, site: int, index: int) -> Move:
        """One of a site's moves, by an index from 0 to `moves_at(site)` - 1."""
        raise NotImplementedError("a Neighbourhood must define random_move or move_at")

    def touched(self, move: Move, out: Array) -> int:
        """The sites whose moves are worth pricing again after this move, or `EVERY_SITE`."""
        return EVERY_SITE

    def added(self, move: Move, out: Array) -> int:
        """The attributes, such as edges, that the move puts into the solution: integers from 0 up."""
        return 0

    def dropped(self, move: Move, out: Array) -> int:
        """The attributes that the move takes out of the solution."""
        return 0

    def mutate(self, row: Array, rng: Rng) -> None:
        """Make a random move on a row, unpriced, so that a mutated child costs only one evaluation."""

    @in_python
    def width(self) -> int:
        """The most that `touched`, `added` or `dropped` ever write."""
        return 16

    @in_python
    def attributes(self) -> int | None:
        """One more than the largest attribute, if that is known; it lets a memory be a plain matrix."""
        return None

    @in_python
    def offers(self, ability: str) -> bool:
        """Whether the neighbourhood has its own version of the method called `ability`."""
        return getattr(type(self), ability, None) is not getattr(Neighbourhood, ability, None)

    @in_python
    def has_delta(self, move: Move) -> bool:
        """False if this move is priced by evaluating the whole solution, which leaves nothing to check."""
        return True

    @in_python
    def describe(self, move: Move, instance: Any) -> str:
        """The move in words, for recorded steps, before it is made. By default, by its attributes."""
        out, parts = np.zeros(self.width(), np.int64), []
        for verb, listing in (("drop", self.dropped), ("add", self.added)):
            attributes = sorted(out[: listing(move, out)].tolist())
            if names := [self.describe_attribute(each, instance) for each in attributes]:
                parts.append(f"{verb} {' '.join(names[:_MOST_NAMED])}{' ...' * (len(names) > _MOST_NAMED)}")
        return ", ".join(parts) or str(move)

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        """An attribute in the problem's own words, for the table of steps."""
        return str(attribute)

    @in_python
    def blame(self, move: Move, reported: float, old: float, new: float) -> None:
        """Raise the error for a delta that a check has found wrong."""
        raise wrong_delta(self, f"{type(self).__name__}.delta", move, reported, old, new)


def wrong_delta(
    part: object, code: str, move: Move, reported: float, old: float, new: float
) -> ContractError:
    name = vars(part).get("chosen_as", "a neighbourhood")
    return ContractError(
        f"{name}: {code} reported {reported:.12g} for the move {move}, "
        f"but the cost went from {old:.12g} to {new:.12g}, a delta of {new - old:.12g}",
        f"make {code} return the cost after the move minus the cost before, and keep any caches up to date",
    )
