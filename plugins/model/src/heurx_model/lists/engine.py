"""The engine for models whose only decision is one of lists."""

from typing import TYPE_CHECKING

from ..engine import Engine

if TYPE_CHECKING:
    from ..model import Model


def engine_for(model: "Model") -> Engine | None:
    """None leaves the model to the general engine."""
    return None
