"""A weighted mix of neighbourhoods, which is itself a neighbourhood."""

from collections.abc import Sequence
from typing import Any

from heurx.compiler import Array, compiled, helper, in_python, present
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.rng import Rng


def mixed(members: Sequence[Neighbourhood], weights: Sequence[float]) -> Neighbourhood:
    if len(members) == 1:
        return members[0]
    return Mix(members[0], mixed(members[1:], weights[1:]), weights[0] / sum(weights))


@compiled
class Mix(Neighbourhood):
    """A move is (one of the first's, None) or (None, one of the second's). The two share their sites."""

    first: Neighbourhood
    second: Neighbourhood
    first_share: float

    def random_move(self, rng: Rng) -> Move:
        if rng.unit() < self.first_share:
            return self.first.random_move(rng), None
        return None, self.second.random_move(rng)

    def sites(self) -> int:
        return max(self.first.sites(), self.second.sites())

    def moves_at(self, site: int) -> int:
        return _moves_at(self.first, site) + _moves_at(self.second, site)

    def move_at(self, site: int, index: int) -> Move:
        in_first = _moves_at(self.first, site)
        if index < in_first:
            return self.first.move_at(site, index), None
        return None, self.second.move_at(site, index - in_first)

    def delta(self, move: Move) -> float:
        if move[0] is not None:
            return float(self.first.delta(present(move[0])))
        return float(self.second.delta(present(move[1])))

    def apply(self, move: Move) -> None:
        if move[0] is not None:
            self.first.apply(present(move[0]))
        else:
            self.second.apply(present(move[1]))

    def touched(self, move: Move, out: Array) -> int:
        if move[0] is not None:
            return self.first.touched(present(move[0]), out)
        return self.second.touched(present(move[1]), out)

    def added(self, move: Move, out: Array) -> int:
        if move[0] is not None:
            return self.first.added(present(move[0]), out)
        return self.second.added(present(move[1]), out)

    def dropped(self, move: Move, out: Array) -> int:
        if move[0] is not None:
            return self.first.dropped(present(move[0]), out)
        return self.second.dropped(present(move[1]), out)

    def mutate(self, row: Array, rng: Rng) -> None:
        if rng.unit() < self.first_share:
            self.first.mutate(row, rng)
        else:
            self.second.mutate(row, rng)

    @in_python
    def width(self) -> int:
        return max(self.first.width(), self.second.width())

    @in_python
    def attributes(self) -> int | None:
        first, second = self.first.attributes(), self.second.attributes()
        return None if first is None or second is None else max(first, second)

    @in_python
    def has_delta(self, move: Move) -> bool:
        return self.second.has_delta(move[1]) if move[0] is None else self.first.has_delta(move[0])

    @in_python
    def describe(self, move: Move, instance: Any) -> str:
        member, own = (self.second, move[1]) if move[0] is None else (self.first, move[0])
        return member.describe(own, instance)

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        return self.first.describe_attribute(attribute, instance)

    @in_python
    def blame(self, move: Move, reported: float, old: float, new: float) -> None:
        member, own = (self.second, move[1]) if move[0] is None else (self.first, move[0])
        member.blame(own, reported, old, new)

    @in_python
    def offers(self, ability: str) -> bool:
        return self.first.offers(ability) and self.second.offers(ability)


@helper
def _moves_at(member: Neighbourhood, site: int) -> int:
    return member.moves_at(site) if site < member.sites() else 0
