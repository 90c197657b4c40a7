"""The members of a Space that are one value each."""

import math
import numbers
from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np

from heurx.encodings.bounds import LARGEST_WHOLE
from heurx.errors import InputError


@attrs.frozen
class Real:
    """A number from `low` to `high`; None is no bound. With `log`, each factor of ten is searched alike."""

    low: float | None = None
    high: float | None = None
    log: bool = attrs.field(default=False, kw_only=True, converter=bool)

    def __attrs_post_init__(self) -> None:
        low, high = self.bounds()
        if self.log and not (low > 0 and high < math.inf):
            raise InputError(f"{self} has no log scale", "give two bounds above zero, such as 1e-6 and 1")

    def bounds(self) -> tuple[float, float]:
        return _bounds(self)

    def value(self, number: float) -> float:
        return number

    def number(self, value: Any) -> float:
        return _within(self, value)


@attrs.frozen
class Integer:
    """A whole number from `low` to `high`, both included; None is no bound."""

    low: int | None = None
    high: int | None = None

    def __attrs_post_init__(self) -> None:
        for bound in filter(math.isfinite, self.bounds()):
            if bound != math.floor(bound) or abs(bound) > LARGEST_WHOLE:
                raise InputError(
                    f"{self} cannot have the bound {bound}", f"give whole numbers up to {LARGEST_WHOLE:,}"
                )

    def bounds(self) -> tuple[float, float]:
        return _bounds(self)

    def value(self, number: float) -> int:
        return int(number)

    def number(self, value: Any) -> float:
        if (number := _within(self, value)) != math.floor(number):
            raise InputError(f"{value} is not a whole number")
        return number


class Choice:
    """One of some options, which have no order: `Choice("fifo", "shortest")`. They may be any objects."""

    def __init__(self, *options: Any) -> None:
        if len(options) == 1 and isinstance(options[0], list | tuple | range | np.ndarray | set | Iterator):
            raise InputError(
                f"Choice got one option, {options[0]!r:.60}",
                "to choose among its items, write Choice(*items)",
            )
        if not options:
            raise InputError("Choice has no options", 'write them out, as in Choice("fifo", "shortest")')
        self.options = options
        self.labels = [_plain(option) for option in options]
        """The options as plain data. Anything that JSON cannot hold goes by its name."""
        if len(set(map(repr, self.labels))) < len(options):
            self._number_the_labels()

    def __repr__(self) -> str:
        return f"Choice({', '.join(map(repr, self.labels))})"

    def bounds(self) -> tuple[float, float]:
        return 0, len(self.options) - 1

    def value(self, number: float) -> Any:
        return self.options[int(number)]

    def number(self, value: Any) -> float:
        """Takes an option or its label. Since True == 1 == 1.0, one of the same type is looked for first."""
        label = _plain(value)
        found = [index for index, option in enumerate(self.options) if option is value]
        found += [index for index, own in enumerate(self.labels) if repr(own) == repr(label)]
        found += [index for index, own in enumerate(self.labels) if own == label]
        if not found:
            raise InputError(f"{value!r:.60} is not among the options of {self!r:.200}")
        return found[0]

    def _number_the_labels(self) -> None:
        """Lambdas, or objects of one class, have one name between them."""
        written = list(map(repr, self.labels))
        for index, option in enumerate(self.options):
            if written.count(written[index]) > 1:
                if isinstance(option, str | numbers.Number | None):
                    raise InputError(f"Choice has the option {option!r:.60} twice", "give each once")
                self.labels[index] = f"{self.labels[index]} {index}"


def _plain(option: Any) -> Any:
    if isinstance(option, np.generic | np.ndarray):
        return option.tolist()
    if type(option) in (list, tuple):
        return [_plain(item) for item in option]
    if type(option) is dict:
        return {str(key): _plain(item) for key, item in option.items()}
    if (
        option is None
        or type(option) in (bool, int, str)
        or (type(option) is float and math.isfinite(option))
    ):
        return option
    # A repr with an address in it would differ from one process to the next.
    described = getattr(option, "__name__", None) or repr(option)
    return type(option).__name__ if " at 0x" in described else str(described)


def _bounds(member: Real | Integer) -> tuple[float, float]:
    low = -math.inf if member.low is None else member.low
    high = math.inf if member.high is None else member.high
    if not (isinstance(low, numbers.Real) and isinstance(high, numbers.Real)):
        raise InputError(f"{member} has a bound that is no number", "give two numbers, or None for no bound")
    if not low <= high or low == math.inf or high == -math.inf:
        raise InputError(f"{member} holds no value", "give low first, then high")
    return float(low), float(high)


def _within(member: Real | Integer, value: Any) -> float:
    low, high = member.bounds()
    if not isinstance(value, numbers.Real) or not (math.isfinite(value) and low <= float(value) <= high):
        raise InputError(f"{value!r:.60} is not a number between {low:g} and {high:g}")
    return float(value)
