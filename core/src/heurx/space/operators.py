"""The construction and the neighbourhoods of a Space, which are those of its blocks."""

from collections.abc import Iterator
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
from heurx.space.blocks import Block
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
        blocks = scene.instance.encoding.blocks
        parts, weights = zip(*(move for block in blocks for move in self._moves(block, scene)), strict=True)
        return mixed(parts, weights)

    def _selection(self, block: Block, scene: Scene) -> str:
        return str(block.encoding.defaults(scene.stage.name, scene.budget)["neighbourhood"])

    def _moves(self, block: Block, scene: Scene) -> Iterator[tuple[Neighbourhood, float]]:
        blocks = scene.instance.encoding.blocks
        own = block.scene(scene, blocks.index(block), len(blocks))
        for moves, weight in block.components("neighbourhood", self._selection(block, scene)):
            yield moves.build(own), weight * block.encoding.size


@component
class MemberLeap(Members):
    """As `members`, but a real number changes by a large share of its range: a perturbation."""

    def _selection(self, block: Block, scene: Scene) -> str:
        return "leap" if block.encoding.name == "reals" else Members._selection(self, block, scene)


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
