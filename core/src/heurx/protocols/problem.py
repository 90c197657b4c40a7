"""Problems, and the instances that they load."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

import attrs
import numpy as np

from heurx.compiler import Array
from heurx.encodings.base import Encoding
from heurx.engine.budget import Budget
from heurx.errors import InputError
from heurx.files import read_text, write_atomically
from heurx.protocols.greedy import GreedyScores
from heurx.protocols.solution import Solution

if TYPE_CHECKING:
    from heurx.composition.scene import Scene


@attrs.frozen
class Reference:
    """A value to measure gaps from. Beating an optimum or a bound is an error; a best-known may fall."""

    value: float
    kind: Literal["optimum", "best-known", "bound"]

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


class Instance(ABC):
    """One case of a problem. It holds no run state, so it serves many runs.

    A subclass sets `encoding` and writes `solution`; all else has a default.
    """

    encoding: Encoding
    name: str = "unnamed"
    maximize: bool = False
    """If true, a solution's cost is minus its objective."""
    reference: Reference | None = None
    precision: float = 1e-9
    """The relative error that `--check` allows in a delta."""
    assessing_evaluates: bool = False
    """If true, `assess` calls a function of the user's, so the run counts it against the budget."""

    @abstractmethod
    def solution(self) -> Solution:
        """A new working solution; the run loads values into it."""

    def assess(self, row: Array, worked_on: Solution) -> Assessment:
        """Recompute the objective from the values alone. `worked_on` is the run's solution."""
        worked_on.load(row)
        worked_on.cost = worked_on.evaluate()
        objective = worked_on.objective()
        return Assessment(-objective if self.maximize else objective, worked_on.violation <= 0)

    def choose(self, best: Array, worked_on: Solution) -> Array:
        """The values to return, where something other than the cost has the last word."""
        return best

    def bound(self) -> Reference | None:
        """A reference that takes work to find. It is asked for after the run, if there is no other."""
        return None

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        """What suits this instance: a name or component by role, and values by "role.option"."""
        return {}

    def recommendations(self, budget: Budget) -> Sequence[str]:
        """Searches or chains for `auto`, best first."""
        return ["sa", "tabu", "ga"]

    def greedy_scores(self, scene: "Scene") -> GreedyScores | None:
        """A part that scores the elements of a growing solution, if the problem has a greedy rule."""
        return None

    def checksum(self) -> str:
        """A digest of the data, by which replays and studies notice a changed instance."""
        from heurx.engine.provenance import checksum_of

        return checksum_of(self.solution())

    def details(self) -> Mapping[str, Any]:
        """Facts about the instance for the summary, such as the layout that was read."""
        return {}

    def export(self, row: Array) -> Any:
        """The solution as users see it, in plain data."""
        return np.asarray(row).tolist()

    def parse(self, exported: Any) -> Array:
        """The reverse of `export`."""
        return self.encoding.row_from(exported)

    def read_solution(self, path: Path) -> Array:
        """Read a solution file, for `--start`. By default it holds the exported numbers."""
        try:
            numbers = [float(word) for word in read_text(path).replace(",", " ").strip(" \n[]").split()]
        except ValueError as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"{path}: {error}", "give a run file, or a list of numbers") from None
        return self.parse([int(number) if number.is_integer() else number for number in numbers])

    def write_solution(self, row: Array, path: Path) -> None:
        """Write a solution file, for `--save-solution`."""
        write_atomically(path, "".join(f"{value}\n" for value in self.export(row)))


class Problem(Protocol):
    """A `@component` class that reads instances."""

    def load(self, source: Any) -> Instance:
        """The instance in a path (given as text), a generator's name or data; None is the built-in one."""
