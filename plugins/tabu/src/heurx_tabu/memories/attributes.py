import math
from collections.abc import Sequence
from typing import Literal

from heurx import Change, InputError, Rng, Scene, compiled, component, in_python, option

from ..steps import Made
from ..table import Table, table_for

_LONGEST, _MOST_LISTED = 10**6, 200


@component
class Attributes:
    """Makes it tabu to undo what recent moves did (Glover 1989).

    The tenure is fixed, or drawn for each move from a range, by default sqrt(n) to 3 sqrt(n).
    """

    rule: Literal["any", "all"] = option(
        "any", "A move is tabu if any of its attributes is, or only if all are.", tune=("any", "all")
    )
    forbid: Literal["re-adding", "dropping", "both"] = option(
        "re-adding",
        "Re-adding what a move dropped, or dropping what it added.",
        tune=("re-adding", "dropping", "both"),
    )
    tenure: int | None = option(
        None, "A fixed number of iterations.", minimum=0, maximum=_LONGEST, group="tenure"
    )
    min_tenure: int | None = option(
        None, "The low end of the range.", minimum=0, maximum=_LONGEST, group="tenure"
    )
    max_tenure: int | None = option(
        None, "The high end of the range.", minimum=0, maximum=_LONGEST, group="tenure"
    )
    tenure_scale: float = option(
        1.0, "Multiplies the default range.", above=0, maximum=1000, tune=(0.05, 5), log=True, group="tenure"
    )

    def build(self, scene: Scene) -> "_RecentAttributes":
        neighbourhood = scene.part("neighbourhood", needs=("added", "dropped"))
        shortest, longest = self._range(scene.instance.encoding.size)
        scene.resolve(self, min_tenure=shortest, max_tenure=longest)
        live = min(_LONGEST, 4 * longest * neighbourhood.width())
        dropped, added = (table_for(neighbourhood.attributes(), live) for _ in range(2))
        no_readding, no_dropping = self.forbid != "dropping", self.forbid != "re-adding"
        rules = no_readding, no_dropping, self.rule == "all"
        return _RecentAttributes(dropped, added, *rules, shortest, longest)

    def _range(self, size: int) -> tuple[int, int]:
        if self.tenure is not None:
            return self.tenure, self.tenure
        low, high = self.min_tenure, self.max_tenure
        usual = max(1, round(self.tenure_scale * math.sqrt(size)))
        shortest = low if low is not None else usual if high is None else min(usual, high)
        longest = high if high is not None else max(3 * usual, shortest)
        if shortest > longest:
            raise InputError(f"tabu-memory.min_tenure, {low}, is above max_tenure, {high}", "swap them")
        return shortest, longest


@compiled
class _RecentAttributes:
    dropped: Table
    added: Table
    no_readding: bool
    no_dropping: bool
    needs_all: bool
    shortest: int
    longest: int

    def expiry(self, change: Change) -> int:
        first, last = 1 << 62, 0
        for index in range(change.adds if self.no_readding else 0):
            expiry = self.dropped.get(change.added[index])
            first, last = min(first, expiry), max(last, expiry)
        for index in range(change.drops if self.no_dropping else 0):
            expiry = self.added.get(change.dropped[index])
            first, last = min(first, expiry), max(last, expiry)
        return min(first, last) if self.needs_all else last

    def record(self, change: Change, iteration: int, rng: Rng) -> None:
        expiry = iteration + self.shortest + rng.below(self.longest - self.shortest + 1)
        for index in range(change.drops if self.no_readding else 0):
            self.dropped.put(change.dropped[index], expiry)
        for index in range(change.adds if self.no_dropping else 0):
            self.added.put(change.added[index], expiry)

    def clear(self) -> None:
        self.dropped.clear()
        self.added.clear()

    @in_python
    def listed(self, history: Sequence[Made], iteration: int) -> list[str]:
        """For recorded steps."""
        bans: dict[str, int] = {}
        for made in history[-_MOST_LISTED:]:
            bans |= {f"add {name}": self.dropped.get(each) for each, name in made.dropped.items()}
            bans |= {f"drop {name}": self.added.get(each) for each, name in made.added.items()}
        return [f"{ban} until {expiry}" for ban, expiry in bans.items() if expiry >= iteration]
