"""A plan: for each search of a chain, the configured component in every role."""

from collections.abc import Mapping

import attrs

from heurx.protocols.component import Component

USER = "user"


@attrs.frozen
class Choice:
    """One component in a role. Only neighbourhoods come several at a time, each with its weight.

    `source` says who chose it, and `sources` who set each of its options that is not at its default.
    """

    name: str
    component: Component
    weight: float = 1.0
    source: str = attrs.field(default=USER, eq=False)
    sources: Mapping[str, str] = attrs.field(factory=dict, eq=False)


@attrs.frozen
class Stage:
    """One search, with its share of the budget. A role that is left empty has no choices."""

    share: float
    roles: Mapping[str, tuple[Choice, ...]]
    neighbourhood_roles: frozenset[str]

    @property
    def name(self) -> str:
        return self.roles["search"][0].name

    def spelled(self, role: str) -> str:
        return spelled([(choice.name, choice.weight) for choice in self.roles[role]]) or "none"


def spelled(members: list[tuple[str, float]]) -> str:
    """A mix or a chain as it is written on the command line."""
    return ",".join(f"{name}:{share:.6g}" if len(members) > 1 else name for name, share in members)
