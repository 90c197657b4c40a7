"""Ordinary moves, with which every search works on a model of lists."""

import math
from typing import Any

from heurx import (
    LEFT_OUT,
    Array,
    Neighbourhood,
    Rng,
    Scene,
    compiled,
    component,
    helper,
    in_python,
    option,
    signed,
)

from .prices import ForLists
from .solution import ListsSolution
from .surroundings import Surroundings

Move = tuple[int, int, int]
_BEHIND, _BEFORE, _SWAP, _JOIN = _KINDS = range(4)
_MOVES = len(_KINDS)
_AT_RANDOM = 0.15


@component
class ListMoves(ForLists):
    """An item goes behind or before a close one, or swaps with it, or is joined to it by 2-opt or 2-opt*.

    It may also begin a list, or be left out if it is optional.
    """

    method = "relocate, swap, 2-opt and 2-opt* moves between close items"

    neighbours: int = option(
        10, "How many close items each is tried with.", minimum=1, maximum=50, tune=(3, 30)
    )

    def build(self, scene: Scene) -> Neighbourhood:
        engine: Any = scene.instance.engine
        near, lists = engine.surroundings(scene.solution), engine.lists
        partners = min(self.neighbours, near.nearest.shape[1]) if near.nearest.size else len(lists.items) - 1
        return _Moves(scene.solution, near, max(0, partners), lists.optional)


@compiled
class _Moves(Neighbourhood):
    """A move is its kind, an item, and another item, the head of a list or `LEFT_OUT`. A site is an item.

    An attribute is an item with what it follows or, where order does not matter, with its list.
    """

    solution: ListsSolution
    surroundings: Surroundings
    partners: int
    optional: bool

    def sites(self) -> int:
        return self.solution.kernel.items

    def moves_at(self, site: int) -> int:
        return _MOVES * (self.partners + len(self.solution.vacancies.vacant)) + self.optional

    def move_at(self, site: int, index: int) -> Move:
        kernel, vacancies = self.solution.kernel, self.solution.vacancies
        rank, kind = index // _MOVES, index % _MOVES
        if rank >= self.partners + len(vacancies.vacant):
            return _BEHIND, site, LEFT_OUT
        if rank >= self.partners:
            number = vacancies.an_empty_list(rank - self.partners)
            return kind, site, kernel.items + number if number >= 0 else site
        if self.surroundings.nearest.shape[1]:
            return kind, site, self.surroundings.near(site, rank)
        return kind, site, (site + 1 + rank) % kernel.items

    def random_move(self, rng: Rng) -> Move:
        items = self.solution.kernel.items
        item = rng.below(items)
        if rng.unit() > _AT_RANDOM:
            return self.move_at(item, rng.below(self.moves_at(item)))
        if self.optional and rng.unit() < 0.3:
            return _BEHIND, item, LEFT_OUT
        other = rng.below(items) if rng.unit() < 0.5 else items + self.surroundings.any_list(rng)
        return rng.below(_MOVES), item, other

    def delta(self, move: Move) -> float:
        solution, kernel, delta = self.solution, self.solution.kernel, math.inf
        if self._make(move[0], move[1], move[2]) and not solution.strays:
            solution.catch_up()
            kernel.derive(-1, kernel.totals)
            delta = 0.0
            for measure in range(len(kernel.totals)):
                account = solution.accounts[measure]
                change = solution.factors[measure] * (kernel.totals[measure] - solution.kept_totals[measure])
                delta += solution.charge(change, account - 1) if account > 0 else change
        solution.undo()
        return delta

    def apply(self, move: Move) -> None:
        self._make(move[0], move[1], move[2])
        self.solution.cost = self.solution.keep()

    def touched(self, move: Move, out: Array) -> int:
        kernel, count = self.solution.kernel, 0
        for node in (move[1], move[2]):
            if 0 <= node < kernel.items:
                out[count] = node
                count += 1
                for rank in range(self.partners if self.surroundings.nearest.shape[1] else 0):
                    out[count] = self.surroundings.near(node, rank)
                    count += 1
        return count

    def dropped(self, move: Move, out: Array) -> int:
        out[0] = self._attribute(move[1])
        out[1] = self._attribute(move[2]) if 0 <= move[2] < self.solution.kernel.items else out[0]
        return 2 if move[0] >= _SWAP and out[0] != out[1] else 1

    def added(self, move: Move, out: Array) -> int:
        self._make(move[0], move[1], move[2])
        count = self.dropped(move, out)
        self.solution.undo()
        return count

    @in_python
    def width(self) -> int:
        return 2 + 2 * self.partners

    def _attribute(self, item: int) -> int:
        kernel = self.solution.kernel
        number, nodes = kernel.homes[item], kernel.items + kernel.count + 1
        by_link = number >= 0 and self.surroundings.ordered
        place = (
            signed(kernel.preceding[item]) if by_link else kernel.items + number if number >= 0 else nodes - 1
        )
        return int(item * nodes + place)

    @helper(inline=False)
    def _make(self, kind: int, item: int, other: int) -> bool:
        """False if the move means nothing here."""
        solution, kernel = self.solution, self.solution.kernel
        own, target = kernel.homes[item], self.surroundings.home(other) if other >= 0 else LEFT_OUT
        is_head, node = other >= kernel.items, signed(kernel.preceding[item])
        if item == other or (own < 0 and target < 0) or (is_head and kind in (_BEFORE, _SWAP)):
            return False
        if kind == _JOIN:
            return own >= 0 and target >= 0 and self._join(item, other, own == target)
        if kind != _BEHIND and not is_head and target >= 0 and kernel.preceding[other] == item:
            if kind == _BEFORE:
                return False
            kind = _BEHIND
        if kind == _BEHIND and target >= 0 and own == target and node == other:
            return False
        solution.take(item)
        solution.put(item, target, other if kind == _BEHIND else signed(kernel.preceding[other]))
        if kind == _SWAP and not (own >= 0 and node == other):
            solution.take(other)
            solution.put(other, own, node)
        return True

    def _join(self, item: int, other: int, same_list: bool) -> bool:
        solution, kernel = self.solution, self.solution.kernel
        if not same_list:
            self.surroundings.exchange_tails(
                item, other if other >= kernel.items else signed(kernel.preceding[other])
            )
            return True
        node = item
        while node < kernel.items and node != other:
            node = signed(kernel.following[node])
        first, last = (item, other) if node == other else (other, item)
        reversed_any = kernel.following[first] != last
        while kernel.following[first] != last:
            node = signed(kernel.following[first])
            solution.take(node)
            solution.put(node, kernel.homes[last], last)
        return bool(reversed_any)
