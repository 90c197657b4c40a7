"""The routing problem."""

from typing import Any, ClassVar

from heurx import component
from heurx.options import configure

from .model import RoutingModel
from .options import RoutingOptions
from .reading import load_data

BUILT_IN = "deliveries:200"


@component
class Routing(RoutingOptions):
    """The cheapest routes on which a fleet serves some stops, within capacities and time windows.

    An instance is a VRPLIB or Solomon file, a table of stops, or a generator such as deliveries:1000 or
    deliveries:500,windows=true,seed=3.
    """

    for_checks: ClassVar[str] = "deliveries:12,windows=true"

    def load(self, source: Any) -> RoutingModel:
        return RoutingModel(load_data(BUILT_IN if source is None else source, self), self.lateness_cost)


def read(source: Any = None, fleet: Any = None, **options: Any) -> RoutingModel:
    """The model of an instance, ready for further rules. `fleet` is a path, or a table in memory."""
    problem = configure(Routing(), options, "routing")
    data = load_data(BUILT_IN if source is None else source, problem, fleet)
    return RoutingModel(data, problem.lateness_cost)
