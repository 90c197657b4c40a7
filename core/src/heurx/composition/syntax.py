"""The little languages of the command line: `a:0.7,b:0.3` and `uniform:1000,seed=3`."""

import math
import os
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from heurx.errors import InputError, suggest
from heurx.options import configure, options_of

T = TypeVar("T")
_GENERATOR = re.compile(r"([A-Za-z][\w-]+):([^/\\]*)")


def weighted(choice: Any, role: str) -> list[tuple[Any, float]]:
    """The members of a mix or a chain, with weights that sum to 1.

    It is text, one component, or a list of names, components or (either, weight) pairs.
    """
    if isinstance(choice, str):
        written = [item.partition(":") for item in choice.split(",")]
        members = [(name.strip().lower(), weight if colon else 1) for name, colon, weight in written]
    elif isinstance(choice, Mapping):
        members = list(choice.items())
    elif isinstance(choice, list | tuple):
        members = [tuple(item) if isinstance(item, list | tuple) else (item, 1) for item in choice]
    else:
        members = [(choice, 1)]
    try:
        weights = [float(weight) for _, weight in members]
    except (TypeError, ValueError, OverflowError):
        weights = []
    if not weights or not all(0 < weight < math.inf for weight in weights):
        raise InputError(f"the {role} {choice!r} has a bad weight", "write positive ones, as in a:0.7,b:0.3")
    total = math.fsum(weights)
    # Weights that already sum to 1 stay as they are, so that a replay sees the very same ones.
    total = 1.0 if math.isclose(total, 1.0) else total
    return [(member, weight / total) for (member, _), weight in zip(members, weights, strict=True)]


def generator_named(source: object, generators: Mapping[str, T]) -> T | None:
    """The configured generator that a text such as `uniform:1000,seed=3` asks for; None for anything else.

    Generators are `@component` objects. A value without a name is for the first option.
    """
    if not isinstance(source, str) or not (match := _GENERATOR.fullmatch(source)):
        return None
    if os.path.exists(source):  # noqa: PTH110 - never raises
        return None
    name = match[1].lower()
    if name not in generators:
        raise InputError(f"there is no file {source!r}, and no generator {name!r}", suggest(name, generators))
    first = next(iter(options_of(type(generators[name]))))
    written = (item.rpartition("=") for item in match[2].split(",") if item.strip())
    return configure(generators[name], {key.strip() or first: value for key, _, value in written}, name)
