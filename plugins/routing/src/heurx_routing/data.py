"""What the readers give: places, and the vehicles that serve them."""

from collections.abc import Mapping, Sequence

import attrs
import numpy as np

from heurx import Array, InputError

from .distances import Distances

MOST_PLACES, MOST_VEHICLES = 30_000, 100_000


@attrs.frozen(eq=False, kw_only=True)
class Fleet:
    """Each array has an element for each vehicle. Infinity is no limit."""

    depot: Array
    capacity: Array
    """A column for each kind of load."""
    fixed_cost: Array
    distance_cost: Array
    max_distance: Array
    max_duration: Array
    names: Sequence[str] | None = None
    allowed: Array | None = None
    """Whether a vehicle may serve a place."""

    def __len__(self) -> int:
        return len(self.depot)

    @property
    def is_mixed(self) -> bool:
        columns = [getattr(self, field.name) for field in attrs.fields(Fleet)]
        return any(isinstance(column, np.ndarray) and (column != column[:1]).any() for column in columns)


def fleet_of(count: int, depot: object, capacity: Array, **limits: object) -> Fleet:
    """Each argument is one value for all vehicles, or one for each; None is the default."""
    require_at_most(count, MOST_VEHICLES, "vehicles")
    defaults = {"fixed_cost": 0.0, "distance_cost": 1.0, "max_distance": np.inf, "max_duration": np.inf}
    given = defaults | {name: value for name, value in limits.items() if value is not None}
    return Fleet(
        depot=np.full(count, depot, np.int64),
        capacity=np.full((count, capacity.shape[-1]), capacity, float),
        **{name: np.full(count, value, float) for name, value in given.items()},  # type: ignore[arg-type]
    )


@attrs.frozen(eq=False, kw_only=True)
class RoutingData:
    """Each array has an element for each place, in the order of the source, depots included."""

    name: str
    ids: Array
    distances: Distances
    depots: Array
    fleet: Fleet
    demand: Array
    """A column for each of `loads`."""
    loads: Sequence[str] = ("demand",)
    pickup: Array | None = None
    service: Array | None = None
    opens: Array | None = None
    closes: Array | None = None
    """The earliest and the latest start of service."""
    prize: Array | None = None
    """What leaving a stop out costs; infinity if it must be served."""
    durations: Array | None = None
    speed: float = 1.0
    """Travel times are `durations`, or else distances over `speed`."""
    clock: bool = False
    """Whether times are minutes after midnight."""
    open: bool = False
    names: Sequence[str] | None = None
    facts: Mapping[str, str] = attrs.field(factory=dict)

    @property
    def stops(self) -> Array:
        return np.setdiff1d(np.arange(len(self.ids)), self.depots)

    def require_servable(self) -> None:
        if not len(self.stops):
            raise InputError(f"{self.name} has no stop to serve", "give a depot and at least one other place")
        fits = np.zeros(len(self.ids), bool)
        for capacity in np.unique(self.fleet.capacity, axis=0):
            fits |= (self.demand <= capacity).all(axis=1)
        required = np.isinf(self.prize) if self.prize is not None else True
        for stop in np.intersect1d(np.flatnonzero(required & ~fits), self.stops):
            amounts = ", ".join(
                f"{name} {amount:g}" for name, amount in zip(self.loads, self.demand[stop], strict=True)
            )
            raise InputError(
                f"stop {self.ids[stop]} of {self.name} fits no vehicle: it has {amounts}",
                "raise the capacity, divide the stop in two, or give it a prize to make it optional",
            )


def require_at_most(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(
            f"there are {count:,} {what}, and the most is {most:,}", "divide the problem by region"
        )
