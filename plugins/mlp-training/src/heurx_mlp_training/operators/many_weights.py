"""The moves on a group of weights: one neuron's, or all."""

from typing import Any

import numpy as np

from heurx import (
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
    state,
)
from heurx_mlp_training.operators.steps import STEP_HELP, SUCCESS_HELP, StepSizes, direction, step_sizes
from heurx_mlp_training.solution import NetworkSolution

GroupMove = tuple[int, float, int]


@component
class _GroupOptions:
    step: float | None = option(None, STEP_HELP, above=0, maximum=1e3, tune=(0.001, 1.0), log=True)
    success_rate: float = option(0.25, SUCCESS_HELP, above=0, below=1, tune=(0.1, 0.5))

    @property
    def method(self) -> str | None:
        return None if self.step else "self-adapting step sizes"

    def _moves(self, scene: Scene, firsts: Array) -> Neighbourhood:
        bounds = np.append(firsts, scene.instance.encoding.size)
        sizes = step_sizes(scene.instance, np.diff(bounds), self.step, self.success_rate)
        return _GroupMoves(scene.solution, bounds, sizes, Rng(np.uint64(0)), np.zeros(np.diff(bounds).max()))


@component
class OneNeuron(_GroupOptions):
    """Adds U[-n, +n] to each weight into one neuron, with an n for each neuron, priced from the caches."""

    def build(self, scene: Scene) -> Neighbourhood:
        wiring = scene.solution.wiring
        return self._moves(scene, wiring.first_weight[wiring.neurons])


@component
class AllWeights(_GroupOptions):
    """Adds U[-n, +n] to every weight: the textbook move, priced by a full pass."""

    def build(self, scene: Scene) -> Neighbourhood:
        return self._moves(scene, np.array([0]))


@compiled
class _GroupMoves(Neighbourhood):
    """A move is a group, its n, and the seed of its steps. Its attribute is that of its longest step."""

    solution: NetworkSolution
    bounds: Array
    sizes: StepSizes
    noise: Rng
    steps: Array
    steps_seed: int = state(-1)

    def random_move(self, rng: Rng) -> GroupMove:
        group = rng.below(len(self.bounds) - 1)
        return group, self.sizes.draw(group), signed(rng.bits() >> np.uint64(1))

    def delta(self, move: GroupMove) -> float:
        delta = self.solution.price(self.bounds[move[0]], self.steps[: self.spell_out(move)])
        self.sizes.judge(move[0], delta <= 0)
        return delta

    def apply(self, move: GroupMove) -> None:
        self.solution.change(self.bounds[move[0]], self.steps[: self.spell_out(move)])
        self.sizes.judge(move[0], True)

    def mutate(self, row: Array, rng: Rng) -> None:
        move = self.random_move(rng)
        for index in range(self.spell_out(move)):
            row[self.bounds[move[0]] + index] += self.steps[index]

    def added(self, move: GroupMove, out: Array) -> int:
        out[0] = self.main_direction(move, 1.0)
        return 1

    def dropped(self, move: GroupMove, out: Array) -> int:
        out[0] = self.main_direction(move, -1.0)
        return 1

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        return f"weight {attribute // 2} {'up' if attribute % 2 else 'down'}"

    @in_python
    def attributes(self) -> int:
        return 2 * len(self.solution.values)

    @helper(inline=False)
    def spell_out(self, move: GroupMove) -> int:
        """Put the move's steps into `steps`, and return how many they are."""
        group, size, seed = move
        values = self.solution.values[self.bounds[group] : self.bounds[group + 1]]
        if seed != self.steps_seed:
            self.noise.state, self.steps_seed = np.uint64(seed), seed
            for index in range(len(values)):
                step = self.noise.between(-size, size)
                self.steps[index] = self.sizes.confined(self.bounds[group] + index, values[index], step)
        return len(values)

    @helper(inline=False)
    def main_direction(self, move: GroupMove, sign: float) -> int:
        longest = 0
        for index in range(self.spell_out(move)):
            if abs(self.steps[index]) > abs(self.steps[longest]):
                longest = index
        return direction(self.bounds[move[0]] + longest, sign * self.steps[longest])
