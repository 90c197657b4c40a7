"""How Python values look to compiled code: their kinds, and the block of words that stands for a part."""

from typing import Any, NamedTuple

import numpy as np

from heurx.compiler.fingerprint import digest_of

WORD = 8
_CACHE_LINE_WORDS = 16
_SCALAR_KINDS = {bool: "bool", int: "int64", float: "float64", type(None): "none"}
_FORMATS: dict[str, Any] = {"bool": "?", "int64": "q", "float64": "d", "uint64": "Q", "float32": "f"}


class ArrayKind(NamedTuple):
    dtype: str
    dimensions: int
    contiguous: bool
    writable: bool


class TupleKind(NamedTuple):
    items: tuple[Any, ...]


class Slot(NamedTuple):
    """Where a field starts in the block. The kind "volatile" is an integer that another thread writes."""

    word: int
    kind: Any


class PartKind:
    """A class together with the kinds of its fields; there is one object for each such combination."""

    def __init__(self, cls: type, code: str, slots: dict[str, Slot]) -> None:
        self.cls, self.slots = cls, slots
        self.name = f"{cls.__name__}_{digest_of((code, slots))}"

    def __repr__(self) -> str:
        return self.name


class Image:
    """The block of words that compiled code sees for one part. Its numbers live here and nowhere else."""

    def __init__(self, part: object, code: str, fields: dict[str, tuple[Any, Any]]) -> None:
        words, slots = [id(part)], {}
        for name, (kind, value) in fields.items():
            slots[name] = Slot(len(words), kind)
            words += _words(kind, value)
        key = (type(part), code, tuple(slots.items()))
        if key not in _part_kinds:
            _part_kinds[key] = PartKind(type(part), code, slots)
        self.kind = _part_kinds[key]
        # The padding keeps two workers' counters off one cache line.
        self.block = np.array(words + [0] * _CACHE_LINE_WORDS, np.int64)
        self.address = self.block.__array_interface__["data"][0]
        self.numbers: dict[str, Any] = {}
        raw = self.block.data.cast("B")
        for name, (word, kind) in slots.items():
            if code_letter := _FORMATS.get("int64" if kind == "volatile" else kind):
                self.numbers[name] = raw[word * WORD : (word + 1) * WORD].cast(code_letter)
                self.numbers[name][0] = fields[name][1]


_part_kinds: dict[Any, PartKind] = {}


def kind_of(value: Any) -> Any:
    """A hashable description of a value's compiled type, or None if it has none."""
    if type(value) in _SCALAR_KINDS:
        return _SCALAR_KINDS[type(value)]
    if hasattr(type(value), "native_image"):
        image = value.native_image
        return image and image.kind
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufc" and value.dtype.isnative:
        return ArrayKind(value.dtype.str, value.ndim, value.flags.c_contiguous, value.flags.writeable)
    if isinstance(value, np.number | np.bool_):
        return value.dtype.name
    if isinstance(value, tuple):
        items = tuple(map(kind_of, value))
        # A move of a mix holds a None, and only compiled callers know what that stands for.
        return None if None in items or "none" in items else TupleKind(items)
    return None


def _words(kind: Any, value: Any) -> list[int]:
    if isinstance(kind, ArrayKind):
        no_owner, address = [0, 0], value.__array_interface__["data"][0]
        return [*no_owner, value.size, value.itemsize, address, *value.shape, *value.strides]
    if isinstance(kind, PartKind):
        return [value.native_image.address]
    return [id(value) if kind == "callback" else 0]
