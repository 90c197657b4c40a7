"""What the neighbourhoods of a tour share."""

from typing import Any

from heurx import Array, Neighbourhood, compiled, helper, in_python

from ..tours.tour import Tour


@compiled
class TourMoves(Neighbourhood):
    tour: Tour

    def sites(self) -> int:
        return self.tour.size()

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        return "-".join(map(instance.label, divmod(attribute, len(self.tour.values))))

    @in_python
    def attributes(self) -> int:
        return len(self.tour.values) ** 2


@helper
def listed(out: Array, items: tuple[int, ...]) -> int:
    """Write the items into `out`, and return their count."""
    for index in range(len(items)):
        out[index] = items[index]
    return len(items)


@helper
def direction_of(bit: int) -> int:
    return 1 - 2 * (bit & 1)
