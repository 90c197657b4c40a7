"""What the neighbourhoods of a tour share."""

from typing import TYPE_CHECKING

from heurx import Array, Neighbourhood, compiled, component, helper, in_python, option

from ..tours.tour import Tour

if TYPE_CHECKING:
    from ..problem import TspInstance

_MOST_CANDIDATES_IN_ALL = 10**8


@component
class OnCandidates:
    """Options of a neighbourhood whose moves join a city to one of its candidates."""

    candidates: int = option(8, "Cities that each may be joined to.", minimum=1, maximum=5000, tune=(4, 16))

    def refusal(self, instance: "TspInstance") -> str | None:
        size = len(instance.cities)
        too_many = size * min(self.candidates, size) > _MOST_CANDIDATES_IN_ALL
        return f"its candidate lists would pass {_MOST_CANDIDATES_IN_ALL:,} entries" if too_many else None


@compiled
class TourMoves(Neighbourhood):
    tour: Tour

    def sites(self) -> int:
        return self.tour.size()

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
