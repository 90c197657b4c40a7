"""Problems, and the instances that they load."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol

import attrs

import heurx
from heurx.compiler import Array
from heurx.errors import InputError, suggest
from heurx.files import read_text, write_atomically
from heurx.protocols.budget import Budget
from heurx.protocols.encoding import Encoding
from heurx.protocols.greedy import GreedyScores
from heurx.protocols.partial import PartialSolution
from heurx.protocols.solution import Solution

_KINDS = ("optimum", "best-known", "bound")


@attrs.frozen
class Reference:
    """A value to measure gaps from. Beating an optimum or a bound is an error; a best-known may fall."""

    value: float
    kind: Literal["optimum", "best-known", "bound"]

    def __attrs_post_init__(self) -> None:
        if self.kind not in _KINDS:
            raise InputError(f"a reference cannot be of the kind {self.kind!r}", suggest(self.kind, _KINDS))

    def gap(self, objective: float, maximize: bool) -> float | None:
        """The percentage by which an objective is worse, if there is such a thing."""
        shortfall = self.value - objective if maximize else objective - self.value
        return 100 * shortfall / abs(self.value) if self.value else None if shortfall else 0.0


@attrs.frozen
class Assessment:
    """A solution judged afresh, in the problem's own sense. Metrics hold plain data, as JSON does."""

    objective: float
    feasible: bool = True
    metrics: Mapping[str, Any] = attrs.field(factory=dict)


@attrs.frozen
class Closing:
    """What the end of a run needs of its budget, in `choose` and `assess`."""

    evaluations: int = 0
    time_share: float = 0.0
    last_call: bool = False
    """If true, `assess` makes one of those evaluations. Any that `choose` makes, it counts itself."""


class Instance(ABC):
    """One case of a problem. It holds no run state, so it serves many runs.

    A subclass sets `encoding` and writes `solution`; all else has a default.
    """

    encoding: Encoding
    name: str = "unnamed"
    kind: str | None = None
    """A registered problem whose operators and presets suit this instance, however it was loaded."""
    maximize: bool = False
    """If true, a solution's cost is minus its objective."""
    reference: Reference | None = None
    precision: float = 1e-9
    """The relative error that `--check` allows in a delta."""
    prohibitive: float = math.inf
    """A delta this large stands for a forbidden move (a big M), and so says nothing of the scale of costs."""
    assessing_evaluates: bool = False
    """If true, `assess` calls a function of the user's, so the run counts it against the budget."""
    priced_in_python: bool = False
    """If true, every cost comes from plain Python, so a short run is not worth compiling."""
    noisy: bool = False
    """If true, one solution has another cost each time that it is evaluated."""
    batch_size: int = 1
    """How many rows it can price at the same time, if a search foresees them."""

    @abstractmethod
    def solution(self) -> Solution:
        """A new working solution; the run loads values into it."""

    def assess(self, row: Array, worked_on: Solution) -> Assessment:
        """Recompute the objective from the values alone. `worked_on` is the run's solution."""
        worked_on.load(row)
        worked_on.cost = worked_on.evaluate()
        objective, violation = worked_on.objective(), worked_on.violation
        metrics = {"violation": violation} if violation > 0 else {}
        return Assessment(-objective if self.maximize else objective, violation <= 0, metrics)

    def choose(self, best: Array, worked_on: Solution) -> Array:
        """The values to return, where something other than the cost has the last word."""
        return best

    def closing(self, budget: Budget) -> Closing:
        """What the run must keep back for judging its result."""
        return Closing(int(self.assessing_evaluates), last_call=self.assessing_evaluates)

    def begin(self, runs: Sequence["heurx.Run"], budget: Budget) -> None:  # noqa: B027
        """Called with each worker's run, before anything is evaluated."""

    def end(self, runs: Sequence["heurx.Run"]) -> None:  # noqa: B027
        """Called when the search has ended, in whatever way, and before `choose`."""

    def why_nothing_was_finite(self, worked_on: Solution) -> str | None:
        """What to add to the error of a run that found no finite cost."""
        return None

    def bound(self) -> Reference | None:
        """A reference that takes work to find. It is asked for after the run, if there is no other."""
        return None

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        """This instance's own preset for a kind of search: a choice by role, and values by "role.option".

        A key may also name a component in place of the role, and then applies wherever that is used.
        """
        return {}

    def recommendations(self, budget: Budget) -> Sequence[str]:
        """Searches or chains for `auto`, best first. Those that plugins recommend come after."""
        return ()

    def greedy_scores(self, scene: "heurx.Scene") -> GreedyScores | None:
        """A part that scores the elements of a growing solution, if the problem has a greedy rule."""
        return None

    def partial(self, scene: "heurx.Scene") -> PartialSolution | None:
        """A part that prices removals and insertions, if the problem can without evaluating in full."""
        return None

    def checksum(self) -> str:
        """A digest of the data, by which replays and studies notice a changed instance."""
        return heurx.checksum_of(self.solution(), self.encoding, self.maximize)

    def details(self) -> Mapping[str, Any]:
        """Facts about the instance for the summary, such as the layout that was read."""
        return {}

    def export(self, row: Array) -> Any:
        """The solution as users see it, in plain data."""
        return self.encoding.export(row)

    def label(self, index: int) -> str:
        """What users call the element, such as a city or an item, that has this index."""
        return str(index)

    def parse(self, exported: Any) -> Array:
        """The reverse of `export`."""
        return self.encoding.parse(exported)

    def read_solution(self, path: Path) -> Array:
        """Read a solution file, for `--start`. By default it holds what `export` gives: JSON, or numbers."""
        text = read_text(path).strip()
        as_json = text if text.startswith(("[", "{")) else f"[{','.join(text.replace(',', ' ').split())}]"
        try:
            exported = json.loads(as_json)
        except (ValueError, RecursionError):
            raise InputError(
                f"{path} holds no solution", "give a run file, JSON or a list of numbers"
            ) from None
        return self.parse(exported)

    def write_solution(self, row: Array, path: Path) -> None:
        """Write a solution file, for `--save-solution`."""
        exported = self.export(row)
        flat = isinstance(exported, list) and all(type(value) in (int, float) for value in exported)
        lines = exported if flat else [json.dumps(exported, default=lambda value: value.tolist())]
        write_atomically(path, "".join(f"{line}\n" for line in lines))


class Problem(Protocol):
    """A `@component` class that reads instances."""

    def load(self, source: Any) -> Instance:
        """The instance in a path (given as text), a generator's name or data; None is the built-in one."""
