"""The neighbourhoods that every problem with one of core's encodings has."""

from collections.abc import Callable
from functools import partial

import numpy as np

from heurx.compiler import Array
from heurx.encodings.evaluated import OwnPricing, evaluated
from heurx.encodings.moves.bits import Exchanges, Flips, RunFlips
from heurx.encodings.moves.covariance import unit_covariance
from heurx.encodings.moves.directions import Directions
from heurx.encodings.moves.edits import Edits
from heurx.encodings.moves.labels import Changes
from heurx.encodings.moves.lists import ItemSwaps, ListReversals, Relocations, TailExchanges
from heurx.encodings.moves.orders import Insertions, Reversals, Swaps
from heurx.encodings.moves.shifts import Shifts
from heurx.encodings.moves.steps import Steps
from heurx.encodings.spaces import Reals
from heurx.engine.scene import Scene
from heurx.options import component, option
from heurx.protocols.neighbourhood import Neighbourhood
from heurx.protocols.problem import Instance
from heurx.protocols.rng import Rng


class _Generic:
    def refusal(self, instance: Instance) -> str | None:
        return None if instance.encoding.size else "a solution has no values to change"


def _priced(scene: Scene, name: str, edits: Callable[[Array], Edits]) -> Neighbourhood:
    if isinstance(scene.instance, OwnPricing):
        return scene.instance.priced(scene, name, edits)
    return evaluated(scene, edits)


@component
class Swap(_Generic):
    """Two items change places. It suits costs that depend on where each item is, as in assignment."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "swap", Swaps)


@component
class Insert(_Generic):
    """One item moves to another place. It suits costs that depend on what comes first, as in scheduling."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "insert", Insertions)


@component
class Reverse(_Generic):
    """A stretch is reversed. It suits costs that depend on which items are adjacent, as in routing."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "reverse", Reversals)


@component
class Relocate(_Generic):
    """One item moves to another place, in its own list or in another."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "relocate", partial(Relocations, items=scene.instance.encoding.items))


@component
class SwapItems(_Generic):
    """Two items change places, in one list or between two."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "swap", partial(ItemSwaps, items=scene.instance.encoding.items))


@component
class ReverseInList(_Generic):
    """A stretch of one list is reversed (2-opt)."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "reverse", partial(ListReversals, items=scene.instance.encoding.items))


@component
class Tails(_Generic):
    """Two lists exchange their tails (2-opt*), which can also join or divide lists."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "tails", partial(TailExchanges, items=scene.instance.encoding.items))


@component
class Flip(_Generic):
    """One bit changes."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "flip", Flips)


@component
class FlipRun(_Generic):
    """A few adjacent bits change. It suits bits whose order means something, such as hours of a day."""

    longest: int = option(6, "The most bits in a run.", minimum=2, maximum=10**6, tune=(2, 20))

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "flip-run", partial(RunFlips, longest=self.longest))


@component
class Exchange(_Generic):
    """A 1 and a 0 change places, which keeps the number of ones."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "exchange", Exchanges)


@component
class Change(_Generic):
    """One value becomes any other, as when a vertex gets another colour or a job another machine."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "change", partial(Changes, count=scene.instance.encoding.count))


@component
class Shift(_Generic):
    """One amount goes up or down, more often by little than by much."""

    def build(self, scene: Scene) -> Neighbourhood:
        own = scene.instance.encoding
        return _priced(scene, "shift", partial(Shifts, low=own.low, high=own.high, widths=own.widths()))


@component
class Step(_Generic):
    """One value changes. Each learns its own step size, so their scales may differ widely."""

    method = "self-adapting step sizes"

    size: float = option(0.2, "The first step size, as a share of the range.", above=0, maximum=1)
    leaps: float = option(
        0.5, "The share of moves that are leaps, to other basins.", minimum=0, maximum=1, tune=(0.0, 0.7)
    )

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "step", partial(_steps, scene.instance.encoding, self.size, self.leaps))


@component
class Leap(_Generic):
    """One value changes by a large share of its range: a perturbation, or a mutation."""

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "step", partial(_steps, scene.instance.encoding, 1.0, 1.0))


@component
class Direction(_Generic):
    """All values change at once. The length is learnt, and with up to 200 values so is the covariance."""

    method = "steps that adapt a covariance, as an evolution strategy does (Beyer and Sendhoff 2017)"

    size: float = option(0.1, "The first step size, as a share of the range.", above=0, maximum=1)

    def build(self, scene: Scene) -> Neighbourhood:
        return _priced(scene, "direction", partial(_directions, scene.instance.encoding, self.size))


def _steps(reals: Reals, size: float, leaps: float, values: Array) -> Edits:
    return Steps(values, reals.low, reals.high, reals.widths(), size * reals.widths(), leaps)


def _directions(reals: Reals, length: float, values: Array) -> Edits:
    covariance, (noise, offset, replaced) = unit_covariance(reals.size), np.zeros((3, reals.size))
    bounds = reals.low, reals.high, reals.widths()
    return Directions(values, *bounds, covariance, noise, offset, replaced, Rng(np.uint64(0)), length)
