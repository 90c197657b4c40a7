"""Options, declared once: help, `--set`, TOML, the reference, tuning and provenance derive from them."""

import copy
import math
import numbers
import types
from collections.abc import Mapping
from functools import cache, wraps
from typing import Any, Literal, TypeVar, Union, dataclass_transform, get_args, get_origin, get_type_hints

import attrs

from heurx.errors import InputError, suggest

T = TypeVar("T")
_SET = "_options_set"
_BOOLEANS = {
    "true": True,
    "yes": True,
    "on": True,
    "false": False,
    "no": False,
    "off": False,
    "1": True,
    "0": False,
}
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@attrs.frozen(kw_only=True)
class Option:
    """One option of a component. A default of None means that the value is chosen for the instance."""

    name: str = ""
    kind: Any = None
    default: Any
    help: str
    minimum: float | None
    maximum: float | None
    above: float | None
    below: float | None
    tune: tuple[Any, ...] | None
    log: bool
    group: str | None

    def expected(self) -> str:
        """The values that the option takes, in words."""
        limits = {"at least": self.minimum, "above": self.above, "at most": self.maximum, "below": self.below}
        bounds = " and ".join(f"{word} {limit:,}" for word, limit in limits.items() if limit is not None)
        return f"{_in_words(self.kind)}, {bounds}" if bounds else _in_words(self.kind)

    def parse(self, value: object) -> Any:
        """The value in its declared type, from text or from Python."""
        try:
            parsed = _convert(value, self.kind)
            if all(map(self._in_range, parsed if isinstance(parsed, tuple) else [parsed])):
                return parsed
        except OverflowError:
            raise InputError(f"option {self.name} cannot be {value!r}", "give a smaller number") from None
        except (ValueError, TypeError, KeyError):
            pass
        raise InputError(f"option {self.name} cannot be {value!r}", f"give {self.expected()}")

    def _in_range(self, value: object) -> bool:
        if isinstance(value, int) and self.maximum is self.below is None and abs(value) >= 2**63:
            raise OverflowError("compiled code holds whole numbers in 64 bits")
        return not isinstance(value, int | float) or (
            math.isfinite(value)
            and (self.minimum is None or value >= self.minimum)
            and (self.maximum is None or value <= self.maximum)
            and (self.above is None or value > self.above)
            and (self.below is None or value < self.below)
        )


def option(
    default: Any,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    above: float | None = None,
    below: float | None = None,
    tune: tuple[Any, ...] | None = None,
    log: bool = False,
    group: str | None = None,
) -> Any:
    """Declare a field of a `@component` class.

    Its annotation is bool, int, float, str, a Literal of strings or a `tuple[X, ...]`, with `| None` if it
    can be left to heurx. `tune` is (low, high) for a number, and otherwise the values worth trying.
    Options of one `group` are ways to say the same thing: a user who sets one drops the others' presets.
    """
    about = Option(
        default=default,
        help=help,
        minimum=minimum,
        maximum=maximum,
        above=above,
        below=below,
        tune=tune,
        log=log,
        group=group,
    )
    converter = attrs.Converter(_parse_field, takes_self=True, takes_field=True)
    return attrs.field(default=default, converter=converter, metadata={Option: about})


@dataclass_transform(kw_only_default=True, frozen_default=True)
def component(cls: type[T]) -> type[T]:
    """Make a frozen, keyword-only class of options. Run state belongs in the part that it builds."""
    cls = attrs.frozen(cls, kw_only=True, slots=False)
    construct = cls.__init__

    @wraps(construct)
    def __init__(configured: T, **given: Any) -> None:  # noqa: N807
        construct(configured, **given)
        vars(configured)[_SET] = frozenset(given)

    cls.__init__ = __init__  # type: ignore[assignment, method-assign]
    return cls


def options_set(configured: object) -> list[str]:
    """The options that presets must leave alone: those given, and those whose default a subclass changed."""
    given, (own, *inherited) = getattr(configured, _SET, ()), map(options_of, type(configured).__mro__)
    return [
        name
        for name, option in own.items()
        if name in given or any(base.get(name, option).default != option.default for base in inherited)
    ]


def declared(configured: object, name: str) -> str | None:
    """A text that a component declares about itself, such as its `kind`, unless an option has that name."""
    value = getattr(configured, name, None)
    return value if isinstance(value, str) and name not in options_of(type(configured)) else None


def options_of(cls: type) -> Mapping[str, Option]:
    """The options that a component class declares, by name."""
    return _options_of(cls)


def values_of(configured: object) -> dict[str, Any]:
    """The value of each option of a configured component."""
    return {name: getattr(configured, name) for name in options_of(type(configured))}


def configure(configured: T, settings: Mapping[str, object], label: str) -> T:
    """A copy with some options changed. Errors call the component `label`, or without one name a flag."""
    known = options_of(type(configured))
    changes = {}
    for written, value in settings.items():
        name = written.replace("-", "_")
        if name not in known:
            raise InputError(f"{label} has no option {written!r}", suggest(name, known))
        changes[name] = attrs.evolve(
            known[name], name=f"{label}.{name}" if label else f"--{name.replace('_', '-')}"
        ).parse(value)
    # A copy, since a subclass may have a constructor of its own.
    changed = copy.copy(configured) if changes else configured
    if changes:
        vars(changed).update(changes, **{_SET: {*getattr(configured, _SET, ()), *changes}})
        getattr(changed, "__attrs_post_init__", tuple)()
    return changed


@cache
def _options_of(cls: type) -> Mapping[str, Option]:
    fields = [field for field in attrs.fields(cls) if Option in field.metadata] if attrs.has(cls) else []
    hints = get_type_hints(cls) if fields else {}
    return {f.name: attrs.evolve(f.metadata[Option], name=f.name, kind=hints[f.name]) for f in fields}


def _parse_field(value: object, owner: object, field: "attrs.Attribute[Any]") -> Any:
    return options_of(type(owner))[field.name].parse(value)


def _convert(value: Any, kind: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    word = value.strip().lower() if isinstance(value, str) else None
    if origin in (Union, types.UnionType):
        return None if value is None or word in ("auto", "none") else _convert(value, arguments[0])
    if origin is Literal:
        return arguments[arguments.index(word)]
    if origin is tuple:
        if word is not None:
            value = [item.strip() for item in value.strip("[]() ").split(",") if item.strip()]
        items = [value] if isinstance(value, numbers.Number) else value
        return tuple(_convert(item, arguments[0]) for item in items)
    if kind is bool:
        return _BOOLEANS[str(value).strip().lower()]
    if isinstance(value, bool) or value is None:
        raise TypeError(value)
    if kind is int:
        return _whole_number(value)
    return kind(value)


def _whole_number(value: Any) -> int:
    if isinstance(value, numbers.Integral) or (isinstance(value, str) and value.isdecimal()):
        return int(value)
    if not float(value).is_integer():
        raise ValueError(value)
    return int(float(value))


def _in_words(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return _in_words(arguments[0])
    if origin is Literal:
        return "one of " + ", ".join(arguments)
    if origin is tuple:
        return f"values separated by commas, each {_in_words(arguments[0])}"
    return _TYPE_NAMES[kind]
