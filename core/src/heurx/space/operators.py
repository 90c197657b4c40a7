"""The construction and the neighbourhoods of a Space, which are those of its blocks."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from heurx.compiler import Array, compiled
from heurx.engine.mix import mixed
from heurx.engine.scene import Scene
from heurx.options import component
from heurx.protocols.greedy import Genes
from heurx.protocols.neighbourhood import Neighbourhood
from heurx.protocols.rng import Rng
from heurx.protocols.solution import Solution
from heurx.space.window import Window


@component
class RandomMembers:
    """Each member is drawn as its own encoding draws it."""

    def build(self, scene: Scene) -> Genes:
        genes: Any = _Repair(scene.solution)
        for block in scene.instance.encoding.blocks:
            own = block.scene(scene)
            inner = block.encoding.genes(own) or _Whole(
                block.components("construction", "random")[0][0].build(own)
            )
            places = np.full(scene.instance.encoding.size, -1)
            places[block.cells] = np.arange(len(block.cells))
            genes = _BlockGenes(inner, block.window(), block.encoding.row(), places, genes)
        return genes  # type: ignore[no-any-return]


@component
class Members:
    """One member changes, by a move of its own encoding. Members with more values change more often."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _mix(scene, {})


@component
class MemberLeap:
    """As `members`, but a real number changes by a large share of its range: a perturbation."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _mix(scene, {"reals": "leap"})


def _mix(scene: Scene, unusual: Mapping[str, str]) -> Neighbourhood:
    blocks = scene.instance.encoding.blocks
    moves = [move for block in blocks for move in block.moves(scene, unusual.get(block.encoding.name))]
    return mixed(*zip(*moves, strict=True))


@compiled
class _BlockGenes:
    """The genes of one block, and then the `rest`. `places` has each cell's place in the block, or -1."""

    inner: Genes
    window: Window
    own: Array
    places: Array
    rest: Genes

    def construct(self, row: Array, rng: Rng) -> None:
        self.inner.construct(self.own, rng)
        # A window compares with the value that is there, which must have a logarithm.
        for cell in self.window.cells:
            row[cell] = 1.0
        self.window.write(self.own, row)
        self.rest.construct(row, rng)

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        if self.places[gene] < 0:
            return self.rest.vary(row, gene, trial, rng)
        self.window.read(row, self.own)
        varied = self.inner.vary(self.own, self.places[gene], trial, rng)
        self.window.write(self.own, row)
        return varied


@compiled
class _Repair:
    solution: Solution

    def construct(self, row: Array, rng: Rng) -> None:
        self.solution.repair(row, rng)

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        return False


@compiled
class _Whole:
    """For an encoding without genes, whose only way to vary is to be drawn again."""

    construction: Any

    def construct(self, row: Array, rng: Rng) -> None:
        self.construction.construct(row, rng)

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        self.construction.construct(row, rng)
        return True
