"""Crossover of a Space, one block of members at a time."""

from collections.abc import Callable
from typing import Any

from heurx import Array, Block, Crossover, Rng, Scene, compiled, component, copy_into
from heurx_ga.presets import usual_crossover


@component
class Members:
    """Each member is crossed as its own encoding usually is: reals are blended, orders partially mapped."""

    def build(self, scene: Scene) -> Crossover:
        def usual(block: Block) -> Any:
            return block.components("crossover", usual_crossover(block.encoding, scene.budget))[0][0]

        return by_blocks(usual, scene)


def by_blocks(crossover_for: Callable[[Block], Any], scene: Scene) -> Crossover:
    crossover: Crossover = _Copy()
    for block in scene.instance.encoding.blocks:
        inner, rows = crossover_for(block).build(block.scene(scene)), [block.encoding.row() for _ in range(3)]
        crossover = _Block(crossover, inner, block.window(), *rows)
    return crossover


@compiled
class _Copy:
    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        copy_into(child, first)


@compiled
class _Block:
    others: Crossover
    inner: Crossover
    window: Any
    first: Array
    second: Array
    child: Array

    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        self.others.cross(first, second, child, rng)
        self.window.read(first, self.first)
        self.window.read(second, self.second)
        self.inner.cross(self.first, self.second, self.child, rng)
        self.window.write(self.child, child)
