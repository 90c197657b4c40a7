"""What is checked: one component in one role, with a search to host it."""

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from heurx.composition.catalogue import refusal
from heurx.composition.composition import Composition
from heurx.composition.planner import Planner
from heurx.composition.syntax import weighted
from heurx.engine.plan import Choice, Stage
from heurx.errors import InputError, suggest
from heurx.options import options_of
from heurx.protocols.budget import Budget

BUDGET = Budget(max_evaluations=10**6)
_HOSTS = ("hill-climbing", "sa", "tabu", "ga", "ils", "grasp")


@attrs.frozen
class Subject:
    """A role of "problem" stands for the instance and its solution."""

    composition: Composition
    role: str
    name: str
    stage: Stage

    def __str__(self) -> str:
        return f"{self.role} {self.name}"

    def hosted_by(self, search: str) -> "Subject":
        """The same component, with the defaults of another search around it."""
        chosen = {self.role: self.stage.roles[self.role][0].component}
        return attrs.evolve(self, stage=_planner(self.composition, chosen).stage(search, 1.0, BUDGET))


def subjects_of(composition: Composition) -> list[Subject]:
    """The problem, and the components that were chosen; if none was, those that were written for it."""
    plain = _planner(composition, {}).stage("hill-climbing", 1.0, BUDGET)
    found = [Subject(composition, "problem", composition.loaded.name, plain)]
    if composition.search == "auto" and not composition.chosen:
        found += [
            _subject(composition, role, member, {}) for role, member in _own_components(composition, plain)
        ]
    for role, selection in composition.chosen.items():
        members = weighted(selection, role)
        found += [_subject(composition, role, member, composition.chosen) for member, _ in members]
    if composition.search != "auto":
        found += [Subject(composition, "search", stage.name, stage) for stage in composition.plan(BUDGET)]
    else:
        _refuse_unused_options(composition, found)
    order = ["problem", "neighbourhood", *composition.registry.roles]
    return sorted({str(subject): subject for subject in found}.values(), key=lambda s: order.index(s.role))


def _own_components(composition: Composition, plain: Stage) -> Iterator[tuple[str, Any]]:
    registry = composition.registry
    roles: dict[str, str] = {}
    for role in ("construction", "neighbourhood"):
        yield from ((role, choice.component) for choice in plain.roles[role])
    for role, about in registry.roles.items():
        roles.setdefault(about.hook, role)
    for hook, role in roles.items():
        for found in registry.entries(hook):
            is_own = found.entry.fits == composition.loaded.name
            if is_own and not refusal(found.load()(), composition.instance):
                yield role, found.entry.name


def _subject(composition: Composition, role: str, member: Any, others: Mapping[str, Any]) -> Subject:
    planner = _planner(composition, {**others, role: member})
    if role == "search":
        hosts = [member]
    elif composition.search != "auto":
        hosts = [search for search, _ in weighted(composition.search, "search")]
    else:
        installed = [
            found.entry.name for found in composition.registry.entries("heurx_searches", planner.fits)
        ]
        hosts = sorted(installed, key=lambda name: _HOSTS.index(name) if name in _HOSTS else len(_HOSTS))
    for host in hosts:
        stage = planner.stage(host, 1.0, BUDGET)
        if role in stage.roles:
            (choice,) = stage.roles[role] or (Choice("none", member),)
            return Subject(composition, role, choice.name, stage)
    raise InputError(f"no search that is installed uses a {role}", "install one that does, or give --search")


def _planner(composition: Composition, chosen: Mapping[str, Any]) -> Planner:
    loaded = composition.loaded
    return Planner(composition.registry, loaded.name, loaded.instance, chosen, composition.settings)


def _refuse_unused_options(composition: Composition, subjects: list[Subject]) -> None:
    known = {
        f"{owner}.{name}"
        for subject in subjects
        for role, choices in subject.stage.roles.items()
        for choice in choices
        for owner in (role, choice.name)
        for name in options_of(type(choice.component))
    }
    given = {
        f"{owner}.{name.replace('-', '_')}" for owner, names in composition.settings.items() for name in names
    }
    for key in given - known:
        raise InputError(f"nothing that is checked has the option {key}", suggest(key, known))
