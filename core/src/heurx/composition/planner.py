"""Fills every role and option: from the user, failing that from presets, and last from the component."""

from collections.abc import Iterator, Mapping
from typing import Any

from heurx.composition.catalogue import kinds_of, named, own_components, refusal
from heurx.composition.presets import Presets
from heurx.composition.syntax import weighted
from heurx.engine.plan import USER, Choice, Stage
from heurx.errors import InputError, PluginError, Refusal, suggest
from heurx.options import configure, declared, options_of, options_set
from heurx.protocols.budget import Budget
from heurx.protocols.preset import Preset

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
    """`chosen` has the user's components by role, and `settings` their options. Both come from `source`."""

    def __init__(
        self, presets: Presets, chosen: Mapping[str, Any], settings: Settings, source: str = USER
    ) -> None:
        self.presets, self.chosen, self.settings, self.source = presets, chosen, settings, source
        self.registry, self.instance, self.fits = presets.registry, presets.instance, presets.fits

    def candidates(self, search: Any, budget: Budget) -> Iterator[tuple[Any, str]]:
        """The searches to try in turn, each with its source: the user's, or those that `auto` stands for."""
        if search != "auto":
            yield search, self.source
            return
        for preset in self.presets.recommendations(budget):
            chain = weighted(preset.values["search"], "search")
            names = [name for name, _ in chain if isinstance(name, str)]
            if all(self.registry.has("heurx_searches", name, self.fits) for name in names):
                yield chain, f"auto, by {_label(preset)}"

    def plan(self, search: Any, budget: Budget, source: str = USER) -> list[Stage]:
        chain = weighted(search, "search")
        try:
            stages = [self.stage(member, share, budget.share(share), source) for member, share in chain]
        except (InputError, PluginError) as error:
            # What one search cannot take, or a plugin that is broken, may not trouble `auto`'s next choice.
            raise Refusal(str(error)) if self.source != source else error from None
        self._refuse_unknown(stages)
        return stages

    def stage(self, search: Any, share: float, budget: Budget, source: str = USER) -> Stage:
        name, component = named(self.registry, "heurx_searches", search, self.fits, "search")
        kind = declared(component, "kind") or kinds_of(self.registry, "heurx_searches", name, component)[0]
        presets = self.presets.for_search(kind, budget)
        roles = {"search": self._fill("search", [search], source, [search], presets)}
        asked = _roles_of(roles["search"])
        if asked.get("construction"):
            # A search that names its construction, as GRASP does, is defined by it.
            presets.append(Preset(name, {"construction": asked["construction"]}))
        wanted = list(({"construction": None} | asked | {"penalty": "feasible-first"}).items())
        for role, fallback in wanted:
            if role not in roles:
                default, origin = self._default(role, presets, fallback)
                selection = (self.chosen[role], self.source) if role in self.chosen else (default, origin)
                roles[role] = self._fill(role, *selection, default, presets)
                wanted += _roles_of(roles[role]).items()
        moving = frozenset(role for role in roles if self.registry.roles[role].hook == _NEIGHBOURHOODS)
        return Stage(share, roles, moving)

    def _default(self, role: str, presets: list[Preset], fallback: Any) -> tuple[Any, str]:
        hook = self.registry.role(role).hook
        for preset in reversed(presets):
            if preset.values.get(role):
                return preset.values[role], _label(preset)
        if fallback is None and hook == _NEIGHBOURHOODS and role != "neighbourhood":
            return self._default("neighbourhood", presets, None)
        return fallback, "default"

    def _fill(
        self, role: str, selection: Any, source: str, default: Any, presets: list[Preset]
    ) -> tuple[Choice, ...]:
        hook = self.registry.roles[role].hook
        if selection is None:
            raise Refusal(f"{self.fits[0]} has no default {role}", suggest("", self._fitting(hook)))
        if selection == "none" and not self.registry.has(hook, "none", self.fits):
            return ()
        own = own_components(self.instance) if role in self.chosen else {}
        members = [(own.get(m, m) if isinstance(m, str) else m, w) for m, w in weighted(selection, role)]
        if len(members) > 1 and hook != _NEIGHBOURHOODS and not self.registry.roles[role].mixes:
            raise InputError(f"the {role} cannot be a mix such as {selection!r}", "choose one")
        usual = [member for member, _ in weighted(default or "none", role)]
        choices = []
        for member, weight in members:
            name, component = named(self.registry, hook, member, self.fits, role)
            kinds = kinds_of(self.registry, hook, name, component)
            # What a preset says of a role is meant for the component that it expects there.
            expected = any(u is member or u in kinds or isinstance(component, _class_of(u)) for u in usual)
            owners = [*[role] * expected, *reversed(kinds)]
            component, sources = self._configured(role, name, component, source, owners, presets)
            if reason := refusal(component, self.instance):
                raise Refusal(
                    f"the {role} {name!r} cannot work on {self.instance.name}: {reason}",
                    f"choose from {', '.join(self._fitting(hook))}",
                )
            choices.append(Choice(name, component, weight, source, sources))
        return tuple(choices)

    def _configured(
        self, role: str, name: str, component: Any, source: str, owners: list[str], presets: list[Preset]
    ) -> tuple[Any, dict[str, str]]:
        """The component with its options filled in, and the source of each that was."""
        options, own = options_of(type(component)), options_set(component)
        layers: list[tuple[str, str, Mapping[str, Any] | None]] = [
            (_label(preset), owner, by_owner[owner])
            for preset in presets
            if (by_owner := grouped({key: value for key, value in preset.values.items() if "." in key}))
            for owner in owners
            if owner in by_owner
        ]
        layers.append((source, name, {key: getattr(component, key) for key in own}))
        layers += [(self.source, owner, self.settings.get(owner)) for owner in _owners(role, name, component)]
        found: dict[str, tuple[str, str, Any]] = {}
        for origin, owner, values in layers:
            given = {key: (origin, owner, value) for key, value in (values or {}).items() if key in options}
            # Options of one group say the same thing, so a stronger source replaces them all.
            groups = {options[key].group for key in given} - {None}
            found = {k: v for k, v in found.items() if options[k].group not in groups or v[0] == origin}
            found |= given
        for owner in dict.fromkeys(owner for _, owner, _ in found.values()):
            values = {key: value for key, (_, by, value) in found.items() if by == owner}
            component = configure(component, values, owner)
        return component, {key: origin for key, (origin, _, _) in found.items()}

    def _fitting(self, hook: str) -> list[str]:
        entries = self.registry.entries(hook, self.fits)
        names = sorted({found.entry.name for found in entries})
        return [
            n for n in names if not refusal(named(self.registry, hook, n, self.fits, "")[1], self.instance)
        ]

    def _refuse_unknown(self, stages: list[Stage]) -> None:
        searches = " and ".join(stage.name for stage in stages)
        owners: dict[str, list[str]] = {"problem": []}
        for stage in stages:
            for role, choices in stage.roles.items():
                owners.setdefault(role, [])
                for choice in choices:
                    for owner in _owners(role, choice.name, choice.component):
                        owners.setdefault(owner, []).extend(options_of(type(choice.component)))
        for role in self.chosen.keys() - {role for stage in stages for role in stage.roles}:
            raise Refusal(f"{searches}, as composed here, uses no {role}", f"leave the {role} out")
        for owner, settings in self.settings.items():
            if owner not in owners:
                raise Refusal(f"{searches} has no role or component {owner!r}", suggest(owner, owners))
            for key in settings.keys() - set(owners[owner]):
                raise Refusal(f"{owner} has no option {key!r}", suggest(key, owners[owner]))


def _owners(role: str, name: str, component: object) -> list[str]:
    """The words before the dot by which a user's setting reaches a component, the most particular last."""
    return list(dict.fromkeys([role, declared(component, "kind") or role, name]))


def _roles_of(choices: tuple[Choice, ...]) -> dict[str, Any]:
    return {role: name for choice in choices for role, name in getattr(choice.component, "roles", {}).items()}


def _class_of(choice: Any) -> type:
    return choice if isinstance(choice, type) else type(choice)


def _label(preset: Preset) -> str:
    return f"preset {preset.name}"
