"""Fills every role. The user's choice comes first, then the problem's, the encoding's and the search's."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from heurx.composition.catalogue import named, own_components, refusal
from heurx.composition.syntax import weighted
from heurx.engine.plan import Choice, Stage
from heurx.errors import ContractError, InputError, PluginError, suggest
from heurx.options import configure, options_of
from heurx.plugins import Registry
from heurx.protocols.budget import Budget
from heurx.protocols.problem import Instance

_NEIGHBOURHOODS = "heurx_neighbourhoods"
Settings = Mapping[str, Mapping[str, Any]]


def grouped(options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Settings by role or component, from "role.option" keys or from nested tables."""
    groups: dict[str, dict[str, Any]] = {}
    for key, value in options.items():
        owner, dot, name = key.strip().lower().partition(".")
        if not dot and not isinstance(value, Mapping):
            raise InputError(
                f"the option {key!r} names no role", f"write search.{key}, problem.{key} or the like"
            )
        settings = {option.replace("-", "_"): v for option, v in ({name: value} if dot else value).items()}
        groups.setdefault(owner.replace("_", "-"), {}).update(settings)
    return groups


class Planner:
    """Plans one run. `chosen` has the user's components by role, and `settings` their options."""

    def __init__(
        self,
        registry: Registry,
        problem: str,
        instance: Instance,
        chosen: Mapping[str, Any],
        settings: Settings,
    ) -> None:
        self.registry, self.instance, self.chosen, self.settings = registry, instance, chosen, settings
        self.fits = (problem, instance.encoding.name)
        self._used: set[tuple[str, str]] = set()

    def plan(self, search: Any, budget: Budget) -> list[Stage]:
        chain = self._recommended(budget) if search == "auto" else weighted(search, "search")
        stages = [self.stage(member, share, budget.share(share)) for member, share in chain]
        self._refuse_unused(stages)
        return stages

    def stage(self, search: Any, share: float, budget: Budget) -> Stage:
        name, _ = named(self.registry, "heurx_searches", search, self.fits, "search")
        encoding, own = self.instance.encoding, self.instance.defaults(name, budget)
        generic = {
            **encoding.defaults(name, budget),
            **({} if "neighbourhood" in own else encoding.presets(budget)),
        }
        kept = [(key, value) for key, value in generic.items() if key.partition(".")[0] not in own]
        defaults = {re.sub(r"^search\.", f"{name}.", key): value for key, value in (*kept, *own.items())}
        self._refuse_misspelt(own)
        presets = grouped({key: value for key, value in defaults.items() if "." in key})
        roles: dict[str, tuple[Choice, ...]] = {}
        roles["search"] = self._fill("search", [search], presets)
        wanted = list(({"construction": None} | _roles_of(roles["search"])).items())
        for role, fallback in wanted:
            if role not in roles:
                roles[role] = self._fill(role, self._default(role, defaults, fallback), presets)
                wanted += _roles_of(roles[role]).items()
        moving = frozenset(role for role in roles if self.registry.roles[role].hook == _NEIGHBOURHOODS)
        return Stage(share, roles, moving)

    def _refuse_misspelt(self, defaults: Mapping[str, Any]) -> None:
        """A role that is merely unknown may belong to a plugin that is not installed."""
        for key in defaults.keys() - self.registry.roles.keys():
            if "." not in key and get_close_matches(key, self.registry.roles, cutoff=0.85):
                problem = f"{type(self.instance).__name__}.defaults names the role {key!r}"
                raise ContractError(problem, suggest(key, self.registry.roles))

    def _recommended(self, budget: Budget) -> list[tuple[Any, float]]:
        """The first recommendation that is installed, and has a place for all that the user chose."""
        installed = []
        for recommendation in (*self.instance.recommendations(budget), "hill-climbing"):
            chain = weighted(recommendation, "search")
            if all(self.registry.has("heurx_searches", name, self.fits) for name, _ in chain):
                installed.append(chain)
                self._used.clear()
                try:
                    self.plan(chain, budget)
                    return chain
                except (InputError, PluginError):
                    continue
        return installed[0]

    def _default(self, role: str, defaults: Mapping[str, Any], fallback: Any) -> Any:
        if role not in self.registry.roles:
            raise PluginError(f"a component asks for the role {role!r}, which no plugin registers")
        if self.registry.roles[role].hook == _NEIGHBOURHOODS:
            fallback = fallback or defaults.get("neighbourhood")
        # A search that names its construction, as GRASP does, is defined by it.
        return fallback if role == "construction" and fallback else defaults.get(role) or fallback

    def _fill(self, role: str, default: Any, presets: Settings) -> tuple[Choice, ...]:
        hook = self.registry.roles[role].hook
        selection = self.chosen.get(role, default)
        if selection is None:
            raise InputError(f"{self.fits[0]} has no default {role}", suggest("", self._fitting(hook)))
        if selection == "none" and not self.registry.has(hook, "none", self.fits):
            return ()
        own = own_components(self.instance) if role in self.chosen else {}
        members = [
            (own.get(m, m) if isinstance(m, str) else m, share) for m, share in weighted(selection, role)
        ]
        if len(members) > 1 and hook != _NEIGHBOURHOODS:
            raise InputError(f"the {role} cannot be a mix such as {selection!r}", "choose one")
        usual = [member for member, _ in weighted(default or "none", role)]
        choices = []
        for member, weight in members:
            name, component = named(self.registry, hook, member, self.fits, role)
            if isinstance(member, str):
                preset = {**(presets.get(role, {}) if member in usual else {}), **presets.get(name, {})}
                component = configure(component, self._unopposed(preset, role, name, component), name)
            component = self._set(role, name, component)
            if reason := refusal(component, self.instance):
                raise InputError(
                    f"the {role} {name!r} cannot work on {self.instance.name}: {reason}",
                    f"choose from {', '.join(self._fitting(hook))}",
                )
            choices.append(Choice(name, component, weight))
        return tuple(choices)

    def _unopposed(self, preset: Mapping[str, Any], role: str, name: str, component: Any) -> dict[str, Any]:
        declared, given = (
            options_of(type(component)),
            {**self.settings.get(role, {}), **self.settings.get(name, {})},
        )
        taken = {declared[key].group for key in _known(given, component)} - {None}
        return {
            key: value for key, value in _known(preset, component).items() if declared[key].group not in taken
        }

    def _set(self, role: str, name: str, component: Any) -> Any:
        for owner in dict.fromkeys((role, name)):
            applicable = _known(self.settings.get(owner, {}), component)
            self._used |= {(owner, key) for key in applicable}
            component = configure(component, applicable, owner)
        return component

    def _fitting(self, hook: str) -> list[str]:
        entries = self.registry.entries(hook, self.fits)
        names = sorted({found.entry.name for found in entries})
        return [
            n for n in names if not refusal(named(self.registry, hook, n, self.fits, "")[1], self.instance)
        ]

    def _refuse_unused(self, stages: list[Stage]) -> None:
        searches = " and ".join(stage.name for stage in stages)
        owners: dict[str, list[str]] = {"problem": []}
        for stage in stages:
            for role, choices in stage.roles.items():
                owners.setdefault(role, [])
                for choice in choices:
                    for owner in (role, choice.name):
                        owners.setdefault(owner, []).extend(options_of(type(choice.component)))
        for role in self.chosen.keys() - {role for stage in stages for role in stage.roles}:
            raise InputError(f"{searches}, as composed here, uses no {role}", f"leave the {role} out")
        for owner, settings in self.settings.items():
            if owner not in owners:
                raise InputError(f"{searches} has no role or component {owner!r}", suggest(owner, owners))
            for key in settings:
                if (owner, key) not in self._used:
                    raise InputError(f"{owner} has no option {key!r}", suggest(key, owners[owner]))


def _roles_of(choices: tuple[Choice, ...]) -> dict[str, Any]:
    return {role: name for choice in choices for role, name in getattr(choice.component, "roles", {}).items()}


def _known(settings: Mapping[str, Any], component: object) -> dict[str, Any]:
    declared = options_of(type(component))
    return {key: value for key, value in settings.items() if key in declared}
