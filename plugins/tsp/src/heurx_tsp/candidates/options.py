"""The options of every component that works on candidate lists."""

from typing import TYPE_CHECKING, ClassVar, Literal

from heurx import Array, component, option

if TYPE_CHECKING:
    from ..problem import TspInstance

Nearness = Literal["quadrant", "alpha", "curve", "all"]
_MOST_CANDIDATES_IN_ALL = 10**8


@component
class OnCandidates:
    """Options of a neighbourhood whose moves join a city to one of its candidates."""

    kind: ClassVar[str] = "on-candidates"

    candidates: int = option(8, "Cities that each may be joined to.", minimum=1, maximum=5000, tune=(4, 16))
    nearness: Nearness = option(
        "quadrant",
        "How they are chosen: the nearest in each quadrant and then the nearest; by alpha-nearness, which "
        "takes longer; or along a space-filling curve, which is rough but takes no time. "
        "With `all`, every city is a candidate.",
        tune=("quadrant", "alpha"),
    )

    def lists(self, instance: "TspInstance", incoming: bool = False) -> Array:
        return instance.candidates(self.candidates, incoming, self.nearness)

    def named(self, moves: str) -> str:
        return moves if self.nearness == "all" else f"{moves} on candidate lists"

    def refusal(self, instance: "TspInstance") -> str | None:
        cities = instance.cities
        if len(cities) * min(self.candidates, len(cities)) > _MOST_CANDIDATES_IN_ALL:
            return f"its candidate lists would pass {_MOST_CANDIDATES_IN_ALL:,} entries"
        if self.nearness == "curve" and cities.points is None:
            return "a curve needs coordinates"
        if self.nearness == "alpha" and not cities.symmetric:
            return "alpha-nearness needs symmetric distances"
        return None
