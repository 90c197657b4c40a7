"""Expands an algorithm's factors into variants."""

import itertools
import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from heurx import Budget
from heurx.errors import InputError
from heurx.options import configure, values_of
from heurx_study.store.records import Variant

_BUDGET = "budget."


@attrs.frozen
class Algorithm:
    """One table under `[algorithms]`, with the levels of each role, "role.option" and "budget.limit"."""

    name: str
    settings: Mapping[str, list[Any]]
    crossed: bool

    @property
    def factors(self) -> dict[str, list[Any]]:
        return {key: levels for key, levels in self.settings.items() if len(levels) > 1}

    def count(self) -> int:
        sizes = [len(levels) for levels in self.factors.values()]
        return math.prod(sizes) if self.crossed else 1 + sum(sizes) - len(sizes)

    def variants(self) -> Iterator[Variant]:
        """The first has the first level of every factor."""
        base = {key: levels[0] for key, levels in self.settings.items()}
        for levels in self._combinations():
            spelled = " ".join(f"{key}={in_words(level)}" for key, level in levels.items())
            name = f"{self.name}[{spelled}]" if levels else self.name
            yield variant_of(name, self.name, base | levels, levels)

    def _combinations(self) -> Iterator[dict[str, Any]]:
        factors = self.factors
        if self.crossed:
            yield from (dict(zip(factors, row, strict=True)) for row in itertools.product(*factors.values()))
            return
        base = {key: levels[0] for key, levels in factors.items()}
        yield base
        yield from (base | {key: level} for key, levels in factors.items() for level in levels[1:])


def variant_of(name: str, algorithm: str, settings: Mapping[str, Any], levels: Mapping[str, Any]) -> Variant:
    limits = {key.removeprefix(_BUDGET): value for key, value in settings.items() if key.startswith(_BUDGET)}
    return Variant(
        name=name,
        algorithm=algorithm,
        levels=levels,
        roles={key: value for key, value in settings.items() if "." not in key},
        options={key: value for key, value in settings.items() if "." in key and not key.startswith(_BUDGET)},
        budget=_budget(limits),
    )


def in_words(level: object) -> str:
    return level if isinstance(level, str) else json.dumps(level, separators=(",", ":"))


def _budget(limits: Mapping[str, Any]) -> dict[str, float]:
    budget = values_of(configure(Budget(), limits, "budget").or_default())
    given = {name: limit for name, limit in budget.items() if limit is not None}
    if given.keys() == {"target"}:
        raise InputError("a run that misses its target would never end", "add another limit to the budget")
    return given
