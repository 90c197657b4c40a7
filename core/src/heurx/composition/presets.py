"""Collects the presets that hold for one instance, from the weakest to the strongest."""

import warnings
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import attrs

from heurx.composition.syntax import weighted
from heurx.errors import ContractError, PluginError, suggest
from heurx.plugins import Registry
from heurx.protocols.budget import Budget
from heurx.protocols.preset import AUTO, DEFAULT, Preset
from heurx.protocols.problem import Instance

PRESETS = "heurx_presets"
# The kind of search for which a problem's own defaults are plainest.
_PLAINEST = "hill-climbing"


@attrs.frozen
class Presets:
    """`fits` names the problem and then its encoding. `family` is what `--preset` chooses."""

    registry: Registry
    instance: Instance
    fits: tuple[str, ...]
    family: str

    def for_search(self, kind: str, budget: Budget) -> list[Preset]:
        encoding = self.instance.encoding
        tuning = encoding.presets(budget) if self.family == DEFAULT else {}
        return self._holding(
            kind,
            Preset(encoding.name, encoding.defaults(kind, budget)),
            Preset(encoding.name, tuning, generic_moves=True),
            *self._registered(budget),
            Preset(self.fits[0], self._own_defaults(kind, budget)),
        )

    def recommendations(self, budget: Budget) -> list[Preset]:
        """What `auto` may run, best first."""
        own = self.instance.recommendations(budget) if self.family == DEFAULT else ()
        moves = Preset(self.fits[0], self._own_defaults(_PLAINEST, budget))
        registered = self._holding(AUTO, *self._registered(budget), moves)
        return [Preset(self.fits[0], {"search": search}, AUTO) for search in own] + [
            preset for preset in reversed(registered) if preset.kind == AUTO
        ]

    def _holding(self, kind: str, *presets: Preset) -> list[Preset]:
        holding = [preset for preset in presets if preset.kind in (None, kind)]
        moves = [p.values.get("neighbourhood") for p in holding if not p.generic_moves]
        generic = self._are_generic(next(filter(None, reversed(moves)), "none"))
        return sorted((p for p in holding if generic or not p.generic_moves), key=lambda p: p.priority)

    def _are_generic(self, moves: Any) -> bool:
        entries = [found.entry for found in self.registry.entries("heurx_neighbourhoods", self.fits)]
        own = {entry.name for entry in entries if entry.fits in self.fits[:-1]}
        return all(isinstance(name, str) and name not in own for name, _ in weighted(moves, "neighbourhood"))

    def _registered(self, budget: Budget) -> Iterator[Preset]:
        entries = [found for found in self.registry.entries(PRESETS) if found.entry.name == self.family]
        for scope in (None, *reversed(self.fits)):
            for found in (found for found in entries if found.entry.fits == scope):
                try:
                    presets = found.load()
                except PluginError as error:
                    # A broken plugin must not stop searches that are not its own.
                    warnings.warn(f"presets are left out: {error}", stacklevel=1)
                else:
                    yield from presets(self.instance, budget)

    def _own_defaults(self, kind: str, budget: Budget) -> dict[str, Any]:
        """Outside the default family a problem supplies only what no search can do without."""
        own = dict(self.instance.defaults(kind if self.family == DEFAULT else _PLAINEST, budget))
        # A role that is merely unknown may belong to a plugin that is not installed.
        for key in own.keys() - self.registry.roles.keys():
            if "." not in key and get_close_matches(key, self.registry.roles, cutoff=0.85):
                problem = f"{type(self.instance).__name__}.defaults names the role {key!r}"
                raise ContractError(problem, suggest(key, self.registry.roles))
        if self.family == DEFAULT:
            return own
        has_random = self.registry.has("heurx_constructions", "random", self.fits)
        needed = ("neighbourhood",) if has_random else ("neighbourhood", "construction")
        return {role: own[role] for role in needed if role in own}
