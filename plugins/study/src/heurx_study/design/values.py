"""Checks the shape of the values in a study file, and spells its keys one way."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from heurx.errors import HeurxError, InputError, suggest


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the place in front of an error's message."""
    try:
        yield
    except HeurxError as error:
        raise type(error)(f"{place}: {error}") from None


def table(value: object, what: str, known: Iterable[str] | None = None) -> dict[str, Any]:
    """With `known`, the keys must be among those, in any letter case and with - or _."""
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be a table, not {value!r}", "write it as { key = value }")
    if known is None:
        return {str(key): item for key, item in value.items()}
    names = {_plain(name): name for name in known}
    for key in value:
        if _plain(key) not in names:
            raise InputError(f"{what} has no key {key!r}", suggest(_plain(key), names.values()))
    return _distinct(((names[_plain(key)], item) for key, item in value.items()), what)


def text(value: object, what: str) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise InputError(f"{what} must be text, not {value!r}", 'write a name in quotes, "like this"')
    return value.strip()


def options(value: object) -> dict[str, list[Any]]:
    """Levels by "role.option". TOML nests a dotted key that has no quotes, so both forms are taken."""
    pairs = []
    for key, item in table(value, "options").items():
        nested = item.items() if isinstance(item, Mapping) else [("", item)]
        pairs += [(option_key(f"{key}.{name}" if name else key), given) for name, given in nested]
    return {key: levels(given, key) for key, given in _distinct(pairs, "options").items()}


def option_key(key: str) -> str:
    owner, dot, name = _plain(key).partition(".")
    if not dot:
        raise InputError(f"the option {key!r} names no role", f'write "ROLE.OPTION", as in "search.{key}"')
    return f"{owner.replace('_', '-')}.{name}"


def levels(value: object, what: str) -> list[Any]:
    """A list is a factor, and anything else is its only level."""
    given = list(value) if isinstance(value, list | tuple | range) else [value]
    if not given:
        raise InputError(f"{what} has no levels", "list at least one value")
    seen = set()
    for level in given:
        items = tuple(level) if isinstance(level, list | tuple) else (level,)
        if not all(isinstance(i, str | int) or (isinstance(i, float) and math.isfinite(i)) for i in items):
            raise InputError(f"{what} cannot be {level!r}", "give a number, text, true or false")
        if items in seen:
            raise InputError(f"{what} lists {level!r} twice", "list each once; decimals take a point: 0.9")
        seen.add(items)
    return given


def _plain(key: object) -> str:
    return str(key).strip().lower().replace("-", "_")


def _distinct(pairs: Iterable[tuple[str, Any]], what: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, item in pairs:
        if key in found:
            raise InputError(f"{what} sets {key} twice", "keep one")
        found[key] = item
    return found
