"""What can be tuned in an algorithm: the component in each role, and the options that those declare."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol, get_args

import attrs

from heurx.errors import HeurxError
from heurx.options import Option, options_of
from heurx.plugins import installed
from heurx_study.design.factors import Algorithm, in_words, variant_of
from heurx_study.store.records import Variant

START, DEFAULT, TUNED = "(as given)", "(default)", "(tuned)"
_GIVEN = ("search", "preset")
Planning = Callable[[Variant], tuple[list[Any], tuple[str, ...]]]
"""Gives a variant's stages on one instance, and the problem and encoding that components must fit."""


class Chooser(Protocol):
    """The part of Optuna's trial that is used here."""

    def suggest_categorical(self, name: str, choices: list[str]) -> Any: ...
    def suggest_int(self, name: str, low: int, high: int, *, log: bool) -> int: ...
    def suggest_float(self, name: str, low: float, high: float, *, log: bool) -> float: ...


@attrs.define
class Space:
    """A list in the study file gives the only levels to try. A single value is just where to start.

    Anything else may stay at its default, which follows the instance's size as no fixed value can.
    """

    algorithm: Algorithm
    fixed: frozenset[str]
    ranges: Mapping[str, tuple[Any, Any]]
    planning: Planning
    _components: dict[str, list[str]] = attrs.field(factory=dict)

    def settings(self, chooser: Chooser) -> dict[str, Any]:
        """One configuration. The first choice of every question gives the start."""
        given = {key: self._level(chooser, key, levels) for key, levels in self.algorithm.settings.items()}
        if "solver" in given:
            return given | self._parameters(chooser, given)
        chosen = {key: value for key, value in given.items() if "." not in key and self._is_kept(key)}
        chosen |= {key: value for key, value in given.items() if key.startswith("budget.")}
        self._choose_components(chooser, given, chosen)
        stages, (problem, *_) = self._plan(chosen)
        chosen |= {key: value for key, value in given.items() if key.split(".")[0] in ("problem", problem)}
        for key, aliases, name, option in _options_in(stages):
            chosen |= self._option(chooser, key, aliases, f"{name}: {key}", option, given)
        return chosen

    def _parameters(self, chooser: Chooser, given: dict[str, Any]) -> dict[str, Any]:
        """An outside solver's parameters vary within the ranges that the study declares."""
        chosen = {}
        for key, (low, high) in self.ranges.items():
            owner, _, name = key.partition(".")
            own = f"solver.{name}"
            if (owner == "solver" and own in given) or owner == given["solver"].replace("_", "-"):
                answers = [START] if self._is_kept(own) or key in self.fixed else [START, TUNED]
                if chooser.suggest_categorical(own, answers) == TUNED:
                    kind = int if type(low) is type(high) is int else float
                    chosen[own] = _number(chooser, f"{own} value", kind, (low, high), high >= 100 * low)
        return chosen

    def _level(self, chooser: Chooser, key: str, levels: list[Any]) -> Any:
        by_name = {in_words(level): level for level in levels}
        return by_name[chooser.suggest_categorical(key, list(by_name))] if len(levels) > 1 else levels[0]

    def _is_kept(self, key: str) -> bool:
        return key in _GIVEN or key in self.fixed or key in self.algorithm.factors

    def _choose_components(self, chooser: Chooser, given: dict[str, Any], chosen: dict[str, Any]) -> None:
        """A component may open further roles, so the plan is made anew after each choice."""
        kept = {role: chosen.pop(role) for role in list(chosen) if "." not in role and role not in _GIVEN}
        decided = {"search"}
        while roles := [r for stage in self._plan(chosen)[0] for r in stage.roles if r not in decided]:
            role = roles[0]
            decided.add(role)
            if self._is_kept(role):
                chosen |= {role: kept[role]} if role in kept else {}
                continue
            question = f"{chosen['search']}: {role}"
            if question not in self._components:
                self._components[question] = self._alternatives(role, chosen)
            others = [name for name in self._components[question] if name != given.get(role)]
            answer = chooser.suggest_categorical(question, [*[START] * (role in given), DEFAULT, *others])
            chosen |= {} if answer == DEFAULT else {role: given[role] if answer == START else answer}

    def _alternatives(self, role: str, chosen: dict[str, Any]) -> list[str]:
        stages, fits = self._plan(chosen)
        usual = {stage.spelled(role) for stage in stages if role in stage.roles}
        names = {found.entry.name for found in installed().entries(installed().roles[role].hook, fits)}
        return [name for name in sorted(names - usual) if self._can_plan(chosen | {role: name})]

    def _option(
        self,
        chooser: Chooser,
        key: str,
        aliases: list[str],
        label: str,
        option: Option,
        given: dict[str, Any],
    ) -> dict[str, Any]:
        written = [given[alias] for alias in aliases if alias in given]
        start = {key: written[-1]} if written else {}
        if any(map(self._is_kept, aliases)):
            return start
        span = next((self.ranges[alias] for alias in aliases if alias in self.ranges), option.tune)
        kind = next(iter(get_args(option.kind)), option.kind)
        listed = {} if kind in (int, float) else {in_words(value): value for value in span or ()}
        answers = [*[START] * len(start), DEFAULT, *(listed or [TUNED] * bool(span))]
        answer = chooser.suggest_categorical(label, answers) if len(answers) > 1 else DEFAULT
        if answer == TUNED and span:
            return {key: _number(chooser, f"{label} value", kind, span, option.log)}
        return start if answer == START else {} if answer == DEFAULT else {key: listed[answer]}

    def _plan(self, settings: dict[str, Any]) -> tuple[list[Any], tuple[str, ...]]:
        return self.planning(variant_of("a trial", self.algorithm.name, settings, {}))

    def _can_plan(self, settings: dict[str, Any]) -> bool:
        try:
            return bool(self._plan(settings))
        except HeurxError:
            return False


def _options_in(stages: list[Any]) -> Iterator[tuple[str, list[str], str, Option]]:
    """Each option of each component: the key that sets it, all its spellings, and the component's name."""
    for stage in stages:
        for role, choices in stage.roles.items():
            for choice in choices:
                alone = len(stages) == len(choices) == 1
                for name, option in options_of(type(choice.component)).items():
                    aliases = [f"{role}.{name}", f"{choice.name}.{name}"]
                    yield aliases[0 if alone else 1], aliases, choice.name, option


def _number(chooser: Chooser, name: str, kind: type, span: tuple[Any, ...], log: bool) -> float:
    low, high = span
    if kind is int:
        return chooser.suggest_int(name, round(low), round(high), log=log and low >= 1)
    # Four digits are more than a tuning can tell apart, and they read well.
    value = float(f"{chooser.suggest_float(name, low, high, log=log and low > 0):.4g}")
    return float(min(high, max(low, value)))
