"""Prices moves by making them and evaluating the whole solution, which works for any problem."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

from heurx.compiler import Array, compiled, helper, in_python, state
from heurx.encodings.moves.edits import Edits
from heurx.engine.run import Run
from heurx.engine.scene import Scene
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.rng import Rng
from heurx.protocols.solution import Solution
from heurx.protocols.wrapper import Wrapper


@compiled
class Outcome:
    """What a move was found to lead to, kept so that making it takes no second evaluation."""

    first: float = state(math.nan)
    second: float = state(math.nan)
    cost: float = state(math.inf)
    violation: float = state(0.0)

    def note(self, move: Move, cost: float, violation: float) -> None:
        self.first, self.second, self.cost, self.violation = move[0], move[-1], cost, violation

    def is_of(self, move: Move) -> bool:
        return bool(self.first == move[0] and self.second == move[-1])


@compiled
class Evaluated(Wrapper):
    """The neighbourhood of some `Edits`, whose row is the solution's own `values`."""

    inner: Edits
    run: Run
    latest: Outcome
    cheapest: Outcome
    cost_before: float = state(math.nan)

    def delta(self, move: Move) -> float:
        return self.delta_in_full(move)

    def apply(self, move: Move) -> None:
        self.apply_in_full(move)

    @in_python
    def has_delta(self, move: Move) -> bool:
        return False

    def delta_in_full(self, move: Move) -> float:
        self._try(move)
        before, after = self.run.solution.cost, self.latest.cost
        if before != self.cost_before or after < self.cheapest.cost or self.cheapest.is_of(move):
            self.cheapest.note(move, after, self.latest.violation)
        self.cost_before = before
        # Among solutions of infinite cost a search may wander, until it finds a way out.
        delta = 0.0 if after == before else after - before
        self.inner.learn(move, delta)
        return delta

    @helper(inline=False)
    def apply_in_full(self, move: Move) -> None:
        """Sets the cost that was evaluated; a sum of deltas would be rounded."""
        solution = self.run.solution
        outcome = self.cheapest if self.cheapest.is_of(move) else self.latest
        if not outcome.is_of(move):
            solution.cost = self.cost_before
            if not self.run.spend():
                return
            self._try(move)
        solution.cost, solution.violation = outcome.cost, outcome.violation
        self._read()
        self.inner.apply(move)
        self._write()

    @helper(inline=False)
    def _try(self, move: Move) -> None:
        solution = self.run.solution
        cost, violation = solution.cost, solution.violation
        # Ctrl-C in a user's function would leave the trial where the best solution was.
        self.run.keep_best()
        self._read()
        self.inner.make(move)
        self._write()
        after = float(solution.evaluate())
        self.latest.note(move, after if after < math.inf else math.inf, solution.violation)
        solution.cost = self.latest.cost
        self.run.note_candidate()
        self.inner.unmake(move)
        solution.cost, solution.violation = cost, violation
        self._write()

    def _read(self) -> None:
        """Bring the edited row up to date with the solution."""

    def _write(self) -> None:
        """Bring the solution up to date with the edited row."""


@compiled
class _OnCopy(Evaluated):
    """For a solution that keeps caches, or a form of its own, and so must be loaded from a row."""

    def random_move(self, rng: Rng) -> Move:
        self._read()
        return self.inner.random_move(rng)

    def moves_at(self, site: int) -> int:
        self._read()
        return self.inner.moves_at(site)

    def move_at(self, site: int, index: int) -> Move:
        self._read()
        return self.inner.move_at(site, index)

    def added(self, move: Move, out: Array) -> int:
        self._read()
        return self.inner.added(move, out)

    def dropped(self, move: Move, out: Array) -> int:
        self._read()
        return self.inner.dropped(move, out)

    @helper(inline=False)
    def _read(self) -> None:
        self.run.solution.store(self.inner.values)

    @helper(inline=False)
    def _write(self) -> None:
        self.run.solution.load(self.inner.values)


class OwnPricing(ABC):
    """An instance that has its own way to price the moves of its encoding."""

    @abstractmethod
    def priced(self, scene: Scene, name: str, edits: Callable[[Array], Edits]) -> Neighbourhood:
        """As `evaluated`, for the neighbourhood of this name."""


class Embedding(ABC):
    """An instance whose row is part of a longer one, which has the cost."""

    @abstractmethod
    def embedded(self, edits: Callable[[Array], Edits]) -> Neighbourhood:
        """As `evaluated`, on the longer row."""


def evaluated(scene: Scene, edits: Callable[[Array], Edits]) -> Neighbourhood:
    """A neighbourhood priced by full evaluation. `edits` makes its moves, given the row that they change."""
    if isinstance(scene.instance, Embedding):
        return scene.instance.embedded(edits)
    own = type(scene.solution)
    methods = ("refresh", "load", "store", "snapshot")
    if all(getattr(own, name) is getattr(Solution, name) for name in methods):
        return Evaluated(edits(scene.solution.values), scene.run, Outcome(), Outcome())
    return _OnCopy(edits(scene.instance.encoding.row()), scene.run, Outcome(), Outcome())
