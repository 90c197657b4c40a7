"""The neighbourhood that is derived from a model."""

import math
from typing import Any, ClassVar

from heurx import Array, Neighbourhood, Rng, Run, Scene, compiled, component, helper, in_python, option, state

from .edits import Edit, Edits
from .penalties import Weights, weights_for
from .refusal import GeneralOnly
from .selection import Selection, new_selection
from .solution import Priced

_BURST = 32
_REVIEWS = 2000
_LEAST_BETWEEN_REVIEWS = 2
_MOST_HASTE, _URGENCY, _HURRY = 10.0, 4.0, 1.5
_WORK_OF_A_DRAW = 6
_MOST_ATTRIBUTES = 10**7


@component
class Derived(GeneralOnly):
    """Changes, swaps, shifts and block moves that suit the decisions' shapes, priced incrementally.

    Each kind of move is drawn more often, the more it has lately gained for its work (adaptive operator
    selection). Under annealing, tabu search and hill climbing, each element of each rule has its own weight,
    which rises while it is broken and falls while no rule is.
    """

    method: ClassVar[str] = "moves derived from the model, adaptive operator selection and penalty weights"

    penalty_rise: float = option(
        1.05,
        "The factor on a broken element's weight at each review.",
        minimum=1,
        tune=(1.005, 1.5),
        log=True,
    )
    penalty_fall: float = option(
        1.01,
        "The divisor of all weights at a review that finds them high enough.",
        minimum=1,
        tune=(1.001, 1.2),
        log=True,
    )
    least_penalty: float = option(
        0.02,
        "The lowest weight, over the one that it starts at.",
        above=0,
        maximum=1,
        tune=(0.001, 1),
        log=True,
    )

    def build(self, scene: Scene) -> Neighbourhood:
        engine, solution = scene.instance.engine, scene.solution
        solution.audited = scene.run.checks.always
        weights = weights_for(scene, self.penalty_rise, self.penalty_fall, self.least_penalty)
        # A review adds up every element, which must stay a small part of the work.
        least = _LEAST_BETWEEN_REVIEWS + (
            len(solution.costs) + 2 * len(solution.rules) + len(solution.cost_gains.others)
        ) // (2 * _BURST)
        edits, selection = engine.edits(solution), new_selection(len(engine.operators))
        return _Moves(
            scene.run, solution, edits, weights, selection, engine.suspects, least, engine.most_values
        )


@compiled(unchecked=True)
class _Moves(Neighbourhood):
    """One operator serves a burst of draws, which the processor predicts better.

    `origins` has, for each rule element, a place on which it depends.
    """

    run: Run
    solution: Priced
    edits: Edits
    weights: Weights
    selection: Selection
    origins: Array
    least_bursts: int
    most_values: int

    operator: int = state(0)
    draws_left: int = state(0)
    bursts: int = state(0)
    reviewed: float = state(0.0)
    tried_stamp: int = state(-1)
    tried_operator: int = state(0)
    tried_here: int = state(0)
    tried_there: int = state(0)
    tried_amount: int = state(0)
    tried_delta: float = state(0.0)

    def random_move(self, rng: Rng) -> Edit:
        self.solution.state.undo()
        self.draws_left -= 1
        if self.draws_left < 0:
            self._next_burst(rng)
        return self.edits.draw(self.operator, rng)

    def delta(self, move: Edit) -> float:
        solution = self.solution
        bound, solution.bound = solution.bound, math.inf
        solution.state.undo()
        self.edits.write(move)
        delta = solution.price(bound) if solution.state.changed else math.inf
        self.edits.tries += solution.state.changed + solution.state.priced
        self.tried_operator, self.tried_here, self.tried_there, self.tried_amount = move
        self.tried_stamp, self.tried_delta = solution.state.stamp, delta
        return delta

    @helper(unchecked=True, inline=False)
    def apply(self, move: Edit) -> None:
        tried = self.tried_operator, self.tried_here, self.tried_there, self.tried_amount
        if self.tried_stamp != self.solution.state.stamp or tried != move or self.tried_delta == math.inf:
            self.solution.state.undo()
            self.edits.write(move)
            self.solution.adopt_trial()
        else:
            self.selection.gained[move[0]] += max(0.0, -self.tried_delta)
            self.solution.commit()

    def added(self, move: Edit, out: Array) -> int:
        return self._attributes(move, out, True)

    def dropped(self, move: Edit, out: Array) -> int:
        return self._attributes(move, out, False)

    @in_python
    def attributes(self) -> Any:
        count = len(self.solution.cells.slot_of) * self.most_values
        return count if count <= _MOST_ATTRIBUTES else None

    @helper(inline=False)
    def _attributes(self, move: Edit, out: Array, new: bool) -> int:
        """The values in the first and the last cell that the move changes."""
        state = self.solution.state
        state.undo()
        self.edits.write(move)
        count = min(2, state.changed)
        for end in range(count):
            change = end * (state.changed - 1)
            cell = int(state.changed_at[change])
            out[end] = cell * self.most_values + (state.whole[cell] if new else state.earlier[change])
        state.undo()
        return count

    @helper(inline=False)
    def _next_burst(self, rng: Rng) -> None:
        solution = self.solution
        pairs = solution.cost_gains.work(solution.trial_cells) + solution.rule_gains.work(
            solution.trial_cells
        )
        self.selection.charge(self.operator, self.edits.tries + _BURST * (_WORK_OF_A_DRAW + pairs / 4))
        self.edits.tries, self.draws_left = 0, _BURST - 1
        self.bursts += 1
        if self.bursts >= self.least_bursts and abs(self.run.progress() - self.reviewed) * _REVIEWS >= 1:
            self._review()
        self.operator = self.selection.choose(rng)

    @helper(inline=False)
    def _review(self) -> None:
        before, self.bursts, self.reviewed = self.reviewed, 0, self.run.progress()
        # Where reviews are few, or time is running out with nothing feasible, each must do more.
        haste = min(_MOST_HASTE, math.sqrt(abs(self.reviewed - before) * _REVIEWS))
        self._find_suspects()
        if self.run.best_violation > 0:
            self.weights.review(min(1.0, _HURRY * self.reviewed), haste * (1 + _URGENCY * self.reviewed**2))
        else:
            self.weights.review(self.reviewed, haste)
        self.solution.renew()
        self.selection.review()

    def _find_suspects(self) -> None:
        solution, edits = self.solution, self.edits
        edits.suspected = 0
        for element in range(0 if solution.was_feasible else len(solution.rules)):
            if solution.state.real[solution.rules[element]] > 0 and self.origins[element] >= 0:
                edits.suspects[edits.suspected] = self.origins[element]
                edits.suspected += 1
