"""A block is the part of a Space's row that one encoding's operators work on."""

import copy
import math
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np

from heurx.compiler import Array, compiled
from heurx.composition.syntax import weighted
from heurx.encodings.evaluated import Embedding, evaluated
from heurx.encodings.moves.edits import Edits
from heurx.engine.scene import Scene
from heurx.plugins import installed
from heurx.protocols.encoding import Encoding
from heurx.protocols.neighbourhood import Neighbourhood
from heurx.protocols.problem import Instance
from heurx.protocols.solution import Solution
from heurx.space.embedded import Embedded
from heurx.space.window import Window


@attrs.frozen(eq=False)
class Block:
    """The values at `cells` of the row are a solution of `encoding`.

    Where `log_bounds` has a row of two numbers above zero, the encoding sees the value's logarithm.
    """

    encoding: Encoding
    cells: Array
    log_bounds: Array = attrs.Factory(lambda self: np.zeros((len(self.cells), 2)), takes_self=True)

    def window(self) -> Window:
        return Window(self.cells, self.log_bounds)

    def scene(self, whole: Scene, index: int = 0, count: int = 1) -> Scene:
        """The scene in which a component sees only this block, the `index`th of `count`."""
        scene = copy.copy(whole)
        scene.instance = _BlockInstance(self, whole, index, count)
        scene.solution = scene.instance.solution()
        return scene

    def moves(self, whole: Scene, selection: str | None = None) -> list[tuple[Neighbourhood, float]]:
        """This block's moves on the whole row, weighted by its size; by default its usual ones."""
        blocks, size = whole.instance.encoding.blocks, self.encoding.size
        scene = self.scene(whole, blocks.index(self), len(blocks))
        selection = selection or self.encoding.defaults(whole.stage.name, whole.budget)["neighbourhood"]
        return [(own.build(scene), w * size) for own, w in self.components("neighbourhood", selection)]

    def components(self, role: str, selection: str) -> list[tuple[Any, float]]:
        """The registered components of a mix, such as "swap,insert", each with its weight."""
        registry, fits = installed(), [self.encoding.name]
        hook = registry.role(role).hook
        return [(registry.find(hook, n, fits, role).load()(), w) for n, w in weighted(selection, role)]


class _BlockInstance(Instance, Embedding):
    def __init__(self, block: Block, whole: Scene, index: int, count: int) -> None:
        self.block, self.whole, self.index, self.count = block, whole, index, count
        self.encoding, self.name = block.encoding, whole.instance.name

    def solution(self) -> Solution:
        return _Unpriced(self.encoding.row())

    def embedded(self, edits: Callable[[Array], Edits]) -> Neighbourhood:
        inner, window, before = edits(self.encoding.row()), self.block.window(), np.zeros(self.encoding.size)
        return evaluated(self.whole, lambda row: Embedded(row, inner, window, before, self.index, self.count))


@compiled
class _Unpriced(Solution):
    """Only the whole row has a cost, or can be repaired."""

    def evaluate(self) -> float:
        return math.nan
