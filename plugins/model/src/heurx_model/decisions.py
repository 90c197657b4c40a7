"""Decisions. Each has a segment of the model's flat row, in an encoding of its own."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

import heurx
from heurx import Array, Encoding, InputError

from .errors import ModelError
from .graph.elementwise import numbers
from .graph.expression import Expression
from .graph.node import Shape


class Decision(ABC):
    name: str
    expression: Expression

    @property
    @abstractmethod
    def encoding(self) -> Encoding: ...

    @abstractmethod
    def value(self, segment: Array) -> Any:
        """What the plain evaluation reads."""

    @abstractmethod
    def export(self, segment: Array) -> Any:
        """What users see, in plain data."""

    @abstractmethod
    def parse(self, exported: Any) -> Array:
        """The reverse of `export`. Pins overrule what it is given."""

    @abstractmethod
    def pin(self, values: Any, where: Any) -> None: ...

    @abstractmethod
    def changed(self, earlier: Any) -> Expression:
        """Which elements differ from those of an exported value."""


class ArrayDecision(Decision):
    """Its segment holds only the elements that are not pinned, so no operator can change a pinned one."""

    def __init__(self, name: str, shape: Shape, count: int, true_or_false: bool = False) -> None:
        self.name, self.shape, self.count = name, shape, count
        self.expression = Expression(
            "decision", (), shape, "bool" if true_or_false else "int", (0, count - 1), self
        )
        self.pins = np.full(math.prod(shape), -1, np.int64)

    @property
    def free(self) -> Array:
        return np.flatnonzero(self.pins < 0)

    def value(self, segment: Array) -> Array:
        values = self.pins.copy()
        values[self.free] = segment
        return values.reshape(self.shape)

    def export(self, segment: Array) -> Any:
        return self.value(segment).tolist()

    def pin(self, values: Any, where: Any) -> None:
        self.pins = self._with_pins(values, where)

    def changed(self, earlier: Any) -> Expression:
        return self.expression != self._checked(earlier).reshape(self.shape)

    def _with_pins(self, values: Any, where: Any) -> Array:
        given, mask = numbers(values), numbers(where)
        if not np.isin(mask, (0, 1)).all():
            raise ModelError("`where` must be true or false for each element", "give a mask, not indices")
        try:
            given, mask = (np.broadcast_to(a, self.shape).ravel() for a in (given, mask.astype(bool)))
        except ValueError:
            shapes = f"{given.shape} and {mask.shape}"
            problem = f"pins of the shapes {shapes} do not fit {self.name!r}, of the shape {self.shape}"
            raise ModelError(problem, "give values and `where` that broadcast to it") from None
        if fault := heurx.Integers(int(mask.sum()), self.count).fault(given[mask]):
            raise ModelError(f"{self.name!r} cannot be pinned: {fault}", "pin it to values that it can take")
        for clash in np.flatnonzero(mask & (self.pins >= 0) & (self.pins != given)):
            element = [int(index) for index in np.unravel_index(clash, self.shape)]
            problem = f"{self.name}{element} is pinned both to {self.pins[clash]} and to {given[clash]}"
            raise ModelError(problem, "leave it out of one `where`")
        return np.where(mask, given, self.pins).astype(np.int64)

    def _checked(self, exported: Any) -> Array:
        try:
            values = np.asarray(exported, np.float64)
        except (TypeError, ValueError):
            raise InputError(f"{self.name!r} must be numbers in the shape {self.shape}") from None
        if values.shape != self.shape:
            raise InputError(f"{self.name!r} has the shape {self.shape}, not {values.shape}")
        if fault := heurx.Integers(values.size, self.count).fault(values.ravel()):
            raise InputError(f"in {self.name!r}, {fault}")
        return values.ravel().astype(np.int64)


class Integers(ArrayDecision):
    @property
    def encoding(self) -> Encoding:
        size = len(self.free)
        return heurx.Bits(size) if self.expression.kind == "bool" else heurx.Integers(size, self.count)

    def parse(self, exported: Any) -> Array:
        return self._checked(exported)[self.free]


class Permutation(ArrayDecision):
    @property
    def encoding(self) -> Encoding:
        return heurx.Permutation(len(self.free))

    @property
    def labels(self) -> Array:
        """The item for which each number in the segment stands."""
        return np.setdiff1d(np.arange(self.count), self.pins)

    def value(self, segment: Array) -> Array:
        return super().value(self.labels[segment])

    def parse(self, exported: Any) -> Array:
        """The items that are not pinned keep their order."""
        order = self._checked(exported)
        if fault := heurx.Permutation(self.count).fault(order):
            raise InputError(f"in {self.name!r}, {fault}")
        return np.searchsorted(self.labels, order[np.isin(order, self.labels)])

    def pin(self, values: Any, where: Any) -> None:
        pins = self._with_pins(values, where)
        for item in np.flatnonzero(np.bincount(pins[pins >= 0]) > 1):
            raise ModelError(f"{item} is pinned to two places in {self.name!r}", "pin each item once")
        self.pins = pins


def whole(value: Any, what: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not least <= value < 2**31:
        raise ModelError(f"{what} cannot be {value!r:.60}", f"give a whole number, at least {least}")
    return int(value)


def shape_of(shape: Any) -> Shape:
    lengths = shape if isinstance(shape, tuple | list) else (shape,)
    return tuple(whole(length, "a length in a shape", 0) for length in lengths)
