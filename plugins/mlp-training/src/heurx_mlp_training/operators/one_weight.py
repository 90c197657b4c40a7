"""The move on one weight."""

from typing import Any

import numpy as np

from heurx import Array, Neighbourhood, Rng, Scene, compiled, component, in_python, option
from heurx_mlp_training.operators.steps import STEP_HELP, SUCCESS_HELP, StepSizes, direction, step_sizes
from heurx_mlp_training.solution import NetworkSolution

WeightMove = tuple[int, float]
_TOP_RUNG, _RUNG_RATIO = 0.5, 4.0


@component
class OneWeight:
    """Adds U[-n, +n] to one weight, with an n for each weight, priced from the cached activations.

    Searches that list moves get, for each weight, plus and minus n, n/4, n/16, ..., with n = 0.5 by default.
    """

    step: float | None = option(None, STEP_HELP, above=0, maximum=1e3, tune=(0.01, 2.0), log=True)
    success_rate: float = option(0.35, SUCCESS_HELP, above=0, below=1, tune=(0.1, 0.5))
    rungs: int = option(4, "How many sizes of step are listed.", minimum=1, maximum=12, tune=(1, 6))

    @property
    def method(self) -> str | None:
        return None if self.step else "self-adapting step sizes"

    def build(self, scene: Scene) -> Neighbourhood:
        sizes = step_sizes(
            scene.instance, np.ones(scene.instance.encoding.size), self.step, self.success_rate
        )
        ladder = np.outer((self.step or _TOP_RUNG) / _RUNG_RATIO ** np.arange(self.rungs), [1, -1]).ravel()
        return _WeightMoves(scene.solution, sizes, ladder, np.zeros(1))


@compiled
class _WeightMoves(Neighbourhood):
    """A move is a weight and what to add to it. A site is a weight."""

    solution: NetworkSolution
    sizes: StepSizes
    ladder: Array
    steps: Array

    def random_move(self, rng: Rng) -> WeightMove:
        weight = rng.below(self.sites())
        step = self.sizes.draw(weight) * rng.between(-1.0, 1.0)
        return weight, self.sizes.confined(weight, self.solution.values[weight], step)

    def sites(self) -> int:
        return len(self.solution.values)

    def moves_at(self, site: int) -> int:
        return len(self.ladder)

    def move_at(self, site: int, index: int) -> WeightMove:
        return site, float(self.ladder[index])

    def delta(self, move: WeightMove) -> float:
        weight, self.steps[0] = move
        delta = self.solution.price(weight, self.steps)
        self.sizes.judge(weight, delta <= 0)
        return delta

    def apply(self, move: WeightMove) -> None:
        weight, self.steps[0] = move
        self.solution.change(weight, self.steps)
        self.sizes.judge(weight, True)

    def mutate(self, row: Array, rng: Rng) -> None:
        weight, step = self.random_move(rng)
        row[weight] += step

    def added(self, move: WeightMove, out: Array) -> int:
        out[0] = direction(move[0], move[1])
        return 1

    def dropped(self, move: WeightMove, out: Array) -> int:
        out[0] = direction(move[0], -move[1])
        return 1

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        return f"weight {attribute // 2} {'up' if attribute % 2 else 'down'}"

    @in_python
    def attributes(self) -> int:
        return 2 * len(self.solution.values)
