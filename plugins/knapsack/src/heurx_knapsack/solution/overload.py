"""The `overload` role: whether moves may exceed a capacity, and at what charge."""

from functools import partial

from heurx import Array, Scene, component, option

from ..model.model import Model
from .guide import STRICT_FINE
from .packing import Packing


@component
class Forbid:
    """No move may exceed a capacity, and the cost is minus the profit."""

    def build(self, scene: Scene) -> Packing:
        return _steered(scene, True, STRICT_FINE, 0.0, 0.0)


@component
class Penalise:
    """Moves may exceed a capacity for a fine, so that a search can cross from one full packing to another.

    Each constraint adds `fine * price * max(0, margin * spread - room) - credit * dual * room` to the cost.
    Only a packing that fits can become the best.
    """

    fine: float | None = option(None, "The charge for lacking room, in prices.", above=0, tune=(1.0, 6.0))
    margin: float | None = option(
        None, "The room at which fines begin, in spreads.", minimum=0, tune=(0.0, 0.5)
    )
    credit: float | None = option(
        None, "The reward for unused room, in duals.", minimum=0, below=1, tune=(0.0, 0.95)
    )

    def build(self, scene: Scene) -> Packing:
        chosen = {"fine": self.fine, "margin": self.margin, "credit": self.credit}
        values = _usual(scene.instance.model) | {name: v for name, v in chosen.items() if v is not None}
        scene.resolve(self, **values)
        return _steered(scene, False, **values)


def _usual(model: Model) -> dict[str, float]:
    """Where room is easy to fill, the walk can follow reduced profits and trust a neighbour to fit."""
    waste = 1 - model.usual_credit
    return {"fine": 6 * waste, "margin": 0.2 * model.usual_room, "credit": model.usual_credit}


def _steered(scene: Scene, forbids: bool, fine: float, margin: float, credit: float) -> Packing:
    """The searches of a chain share one packing, so its guide is set when each begins."""
    model: Model = scene.instance.model
    packing: Packing = scene.solution
    terms = fine * model.prices, margin * model.spreads, credit * model.relaxation.duals
    scene.on_begin(partial(_steer, packing, forbids, *terms))
    return packing


def _steer(packing: Packing, forbids: bool, fines: Array, margins: Array, credits: Array) -> None:
    guide = packing.guide
    guide.forbids, guide.fines[:], guide.margins[:], guide.credits[:] = forbids, fines, margins, credits
    packing.settle()
