"""Measures of one form share their code, which holds no number of the model's."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from heurx import Array

from ..graph.operations import OPERATIONS
from .formulas import Formula, form, parts, reads
from .measures import OBJECTIVE, Measure

BY_ITEM, BY_LINK, BY_WALK = range(3)
_OF_AN_ITEM = {"item", "is_end", "list"}


class Tables:
    """The arrays that the generated code reads, as fields of its class."""

    def __init__(self) -> None:
        self.arrays: dict[str, Array] = {}
        self.temporaries = itertools.count()
        self._names: dict[tuple[int, bool], tuple[str, Array]] = {}

    def field(self, array: Array, transposed: bool = False) -> str:
        key = id(array), transposed
        if key not in self._names:
            name = f"table{len(self._names)}"
            self._names[key] = name, array
            if transposed and _is_symmetric(array):
                self.arrays[name] = self.arrays[self.field(array).removeprefix("self.")]
            else:
                self.arrays[name] = _compact(array.swapaxes(-1, -2) if transposed else array)
        return f"self.{self._names[key][0]}"


def _is_symmetric(array: Array) -> bool:
    return array.shape[-1] == array.shape[-2] and bool(np.array_equal(array, array.swapaxes(-1, -2)))


def _compact(array: Array) -> Array:
    """Narrow numbers stay in the processor's cache."""
    narrow = (
        not array.size
        or array.dtype.kind == "b"
        or (array.dtype.kind != "f" and array.min() >= -(2**31) and array.max() < 2**31)
    )
    dtype = np.float64 if array.dtype.kind == "f" else np.int32 if narrow else np.int64
    compact = np.ascontiguousarray(array, dtype).view()
    compact.flags.writeable = False
    return compact


class Group:
    """Measures of one form. The code is that of the first; `member` or `element` picks another's numbers."""

    def __init__(self, measures: Sequence[Measure], tables: Tables) -> None:
        self.measures, self.first, self.tables = measures, measures[0], tables
        self.parts = parts(self.first.formula)
        self.sums = [part for part in self.parts if part.op == "total"]
        self.states = [part for part in self.parts if part.op == "carried"]
        self.stage = stage_of(self.first.formula)
        self._alike = dict(
            zip(self.parts, zip(*(parts(m.formula) for m in measures), strict=True), strict=True)
        )
        self._joined: dict[Formula, Array] = {}

    @property
    def is_rule(self) -> bool:
        return self.first.account > OBJECTIVE

    def for_each_element(self, values: Sequence[Any]) -> Array:
        """One array from a value, or an array of them, for each measure."""
        return np.concatenate(
            [np.broadcast_to(v, m.elements) for v, m in zip(values, self.measures, strict=True)]
        )

    def column(self, part: Formula) -> Array:
        if part not in self._joined:
            details = [f.detail.index if f.op == "measure" else f.detail for f in self._alike[part]]
            by_list = self.first.over == "lists"
            self._joined[part] = np.stack(details) if by_list else self.for_each_element(details)
        return self._joined[part]

    def read(self, part: Formula, indices: list[str], transposed: bool) -> str:
        """The code of a leaf that holds numbers."""
        if part.op == "data" and part.args and all(f.detail is part.detail for f in self._alike[part]):
            array = part.detail
        else:
            row = "element" if self.first.over != "lists" else "member" if len(self.measures) > 1 else "0"
            array, indices = self.column(part), [row, *indices]
        if transposed:
            indices = [*indices[:-2], indices[-1], indices[-2]]
        return f"{self.tables.field(array, transposed)}[{', '.join(indices)}]"


def grouped(measures: Sequence[Measure], tables: Tables) -> list[Group]:
    """The measures get their indices here: those over lists first, and a measure after its sources."""
    depths: dict[Measure, int] = {}
    alike: dict[Any, list[Measure]] = {}
    for measure in measures:
        depths[measure] = 1 + max((depths[source] for source in measure.sources), default=0)
        shared = measure.over, depths[measure], measure.largest, int(np.sign(measure.account))
        alike.setdefault((shared, form(measure.formula, measure.over == "lists")), []).append(measure)
    ranked = sorted(alike.values(), key=lambda m: (m[0].over != "lists", depths[m[0]], len(m) > 1))
    for index, measure in enumerate(measure for members in ranked for measure in members):
        measure.index = index
    return [Group(members, tables) for members in ranked]


def stage_of(formula: Formula) -> int:
    """What an insertion must look at to price a formula of a list."""
    channels = [part for part in parts(formula) if part.op in ("total", "final")]
    values = [c.args[0] if c.op == "total" else c.args[0].detail.args[1] for c in channels]
    leaves = reads(*values)
    if leaves <= _OF_AN_ITEM:
        return BY_ITEM
    return BY_WALK if "carried" in reads(formula) else BY_LINK


class Scope:
    """Writes the lines that compute formulas, given the code of their leaves."""

    def __init__(
        self, group: Group, lines: list[str], leaves: Mapping[Any, str], entering: bool = False
    ) -> None:
        """When an item is `entering` many places in turn, tables are read along its row, not its column."""
        self.group, self.lines, self.entering = group, lines, entering
        self.known: dict[Any, str] = dict(leaves)

    def __call__(self, formula: Formula) -> str:
        if formula.op in self.known:
            return self.known[formula.op]
        if formula not in self.known:
            code = self._code(formula)
            self.known[formula] = f"v{next(self.group.tables.temporaries)}"
            self.lines.append(f"{self.known[formula]} = {code}")
        return self.known[formula]

    def _code(self, formula: Formula) -> str:
        op, group = formula.op, self.group
        if op in OPERATIONS:
            return OPERATIONS[op].source.format(*map(self, formula.args))
        if op == "measure":
            return typed(formula, f"totals[{group.read(formula, [], False)}]")
        if op == "entry":
            number, measure = group.read(formula, [], False), group.read(formula.args[0], [], False)
            return typed(
                formula, f"self.fresh[{measure}] if {number} == number else self.values[{number}, {measure}]"
            )
        leaves = [reads(index) for index in formula.args[-2:]]
        across = self.entering and len(leaves) == 2 and "previous" in leaves[0] and "item" in leaves[1]
        code = group.read(formula, [self(index) for index in formula.args], across)
        return code if formula.kind == "real" else f"np.int64({code})"


def typed(formula: Formula, code: str) -> str:
    """Caches hold reals, whatever a formula's kind."""
    return f"({code})" if formula.kind == "real" else f"np.int64({code})"
