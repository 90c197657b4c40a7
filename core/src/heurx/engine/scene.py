"""What a component may see while it builds its part."""

from collections.abc import Callable, Sequence
from typing import Any

import attrs

from heurx.engine.mix import mixed
from heurx.engine.plan import Stage
from heurx.engine.run import Run
from heurx.engine.team import Teammate
from heurx.errors import ContractError, InputError
from heurx.options import values_of
from heurx.protocols.budget import Budget
from heurx.protocols.constrained import Constrained
from heurx.protocols.neighbourhood import Neighbourhood


class Scene:
    """One worker's view of one search: the instance, the run, and the parts in the other roles.

    `budget` is this search's share, for the whole team of workers.
    """

    def __init__(self, instance: Any, stage: Stage, run: Run, budget: Budget, teammate: Teammate) -> None:
        self.instance, self.stage, self.run, self.budget = instance, stage, run, budget
        self.solution: Any = run.solution
        self.rng, self.teammate, self.team = run.rng, teammate, teammate.team
        self.counters: dict[str, Callable[[], int]] = {}
        self.method: str | None = None
        """What the search does, where that depends on its parts; otherwise its component says."""
        self._parts: dict[str, Any] = {}
        self._resolved: dict[int, dict[str, Any]] = {}
        self._on_begin: list[Callable[[], None]] = []

    def has(self, role: str) -> bool:
        return bool(self.stage.roles.get(role))

    def stage_in_use(self) -> Stage:
        """The stage without the roles whose parts nothing has asked for. An empty role stays."""
        roles = {role: c for role, c in self.stage.roles.items() if role in self._parts or not c}
        return attrs.evolve(self.stage, roles=roles)

    def part(self, role: str, needs: Sequence[str] = ()) -> Any:
        """The part in a role that the caller lists in its `roles`. `needs` names neighbourhood abilities."""
        if not self.has(role):
            raise InputError(f"{self.stage.name} cannot do without a {role}", "choose one, or leave it out")
        if role not in self._parts:
            self._parts[role] = self._build(role)
        if missing := [ability for ability in needs if not self._parts[role].offers(ability)]:
            raise InputError(
                f"{self.stage.name} needs a {role} that has {' and '.join(missing)}, "
                f"and {self.stage.spelled(role)} does not",
                f"add that, or choose another {role} or a search that does without, such as hill-climbing",
            )
        return self._parts[role]

    def members(self, role: str) -> list[tuple[str, Any, float]]:
        """The name, the part and the weight of each member of a role that `mixes`."""
        if not self.has(role):
            raise InputError(f"{self.stage.name} cannot do without a {role}", "choose one, or leave it out")
        if role not in self._parts:
            self._parts[role] = [choice.component.build(self) for choice in self.stage.roles[role]]
        parts = self._parts[role]
        return [(c.name, part, c.weight) for c, part in zip(self.stage.roles[role], parts, strict=True)]

    def resolve(self, component: object, **values: Any) -> None:
        """Report the values that were chosen for options left to heurx.

        A function stands for a value that is only known once the search has run.
        """
        self._resolved.setdefault(id(component), {}).update(values)

    def count(self, **counters: Callable[[], int]) -> None:
        """Report counts of the search's own, which are read once it has run."""
        self.counters |= {f"{self.stage.name}.{name}": read for name, read in counters.items()}

    def on_begin(self, action: Callable[[], None]) -> None:
        """Do something when this search's turn in a chain comes; all parts are built before the first."""
        self._on_begin.append(action)

    def begin(self) -> None:
        for action in self._on_begin:
            action()

    def options_in_force(self, component: object) -> dict[str, Any]:
        resolved = self._resolved.get(id(component), {})
        return values_of(component) | {name: v() if callable(v) else v for name, v in resolved.items()}

    def _build(self, role: str) -> Any:
        choices = self.stage.roles[role]
        parts = [choice.component.build(self) for choice in choices]
        if role == "search" and isinstance(self.solution, Constrained):
            self.part("penalty")
        if role not in self.stage.neighbourhood_roles:
            return parts[0]
        for choice, part in zip(choices, parts, strict=True):
            if not isinstance(part, Neighbourhood):
                raise ContractError(
                    f"the {role} {choice.name!r} built a {type(part).__name__}",
                    "make that class a subclass of heurx.Neighbourhood",
                )
            vars(part)["chosen_as"] = choice.name
        moves = mixed(parts, [choice.weight for choice in choices])
        return self.part("penalty").watch(moves) if isinstance(self.solution, Constrained) else moves
