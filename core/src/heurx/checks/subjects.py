"""What is checked: one component in one role, with a search to host it."""

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from heurx.composition.catalogue import refusal
from heurx.composition.composition import Composition
from heurx.composition.syntax import weighted
from heurx.engine.plan import Choice, Stage
from heurx.errors import InputError, suggest
from heurx.options import options_of
from heurx.protocols.budget import Budget

BUDGET = Budget(max_evaluations=10**6)
_PLAINEST = "hill-climbing"


@attrs.frozen
class Subject:
    """A role of "problem" stands for the instance and its solution."""

    composition: Composition
    role: str
    name: str
    stage: Stage

    def __str__(self) -> str:
        return f"{self.role} {self.name}"

    def search_with(self, role: str) -> str | None:
        """An installed search that asks for this role."""
        searches = self.composition.registry.entries("heurx_searches", self.composition.loaded.fits)
        return next((s.entry.name for s in searches if role in getattr(s.load()(), "roles", {})), None)

    def hosted_by(self, search: str) -> "Subject":
        """The same component, with the defaults of another search around it."""
        chosen = {self.role: self.stage.roles[self.role][0].component}
        return attrs.evolve(self, stage=self.composition.planner(chosen).stage(search, 1.0, BUDGET))


def subjects_of(composition: Composition) -> list[Subject]:
    """The problem, and the components that were chosen; if none was, those that were written for it."""
    plain = composition.planner({}).stage(_PLAINEST, 1.0, BUDGET)
    found = [Subject(composition, "problem", composition.loaded.name, plain)]
    if composition.search == "auto" and not composition.chosen:
        found += [
            _subject(composition, role, member, {}) for role, member in _own_components(composition, plain)
        ]
    for role, selection in composition.chosen.items():
        members = weighted(selection, role)
        found += [_subject(composition, role, member, composition.chosen) for member, _ in members]
    if composition.search != "auto":
        stages = composition.planner().plan(composition.search, BUDGET)
        found += [Subject(composition, "search", stage.name, stage) for stage in stages]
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
            is_own = found.entry.fits in composition.loaded.fits[:-1]
            if is_own and not refusal(found.load()(), composition.instance):
                yield role, found.entry.name


def _subject(composition: Composition, role: str, member: Any, others: Mapping[str, Any]) -> Subject:
    planner = composition.planner({**others, role: member})
    if role == "search":
        hosts = [member]
    elif composition.search != "auto":
        hosts = [search for search, _ in weighted(composition.search, "search")]
    else:
        # The searches that plugins recommend are the surest hosts, and the plainest comes first.
        recommended = [preset.values["search"] for preset in planner.presets.recommendations(BUDGET)]
        installed = [found.entry.name for found in planner.registry.entries("heurx_searches", planner.fits)]
        able = [name for name in installed if not _refuses(composition, name)]
        hosts = sorted(able, key=[_PLAINEST, *recommended, *installed].index)
    for host in hosts:
        stage = planner.stage(host, 1.0, BUDGET)
        if role in stage.roles:
            (choice,) = stage.roles[role] or (Choice("none", member),)
            return Subject(composition, role, choice.name, stage)
    raise InputError(f"no search that is installed uses a {role}", "install one that does, or give --search")


def _refuses(composition: Composition, search: str) -> bool:
    found = composition.registry.find("heurx_searches", search, composition.loaded.fits)
    return bool(refusal(found.load()(), composition.instance))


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
