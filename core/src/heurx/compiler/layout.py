"""How Python values look to compiled code: their kinds, and the words of memory that stand for them."""

import enum
import struct
from typing import Any, NamedTuple

import numpy as np

WORD = 8
_SCALAR_KINDS = {bool: "bool", int: "int64", float: "float64", complex: "complex128", type(None): "none"}


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    dimensions: int
    order: str
    writable: bool


class TupleKind(NamedTuple):
    """`named` is the class of a named tuple, and `fields` are its fields."""

    items: tuple[Any, ...]
    named: Any = None
    fields: tuple[str, ...] = ()


class LinkKind(NamedTuple):
    """A function that is called through a pointer."""

    arguments: tuple[str, ...]
    result: str


class Slot(NamedTuple):
    """Where a value starts in a block. The kind "volatile" is an integer that another thread writes."""

    word: int
    kind: Any


class Named:
    """A kind whose name stands for all that compiled code can tell about it."""

    name: str

    def __repr__(self) -> str:
        return self.name


class Constant(Named):
    """A value that is compiled in."""

    def __init__(self, value: Any, name: str) -> None:
        self.value, self.name = value, name


class Block:
    """Words of memory that stay where they are."""

    def __init__(self, words: bytes) -> None:
        self.words = np.frombuffer(words, np.int64).copy()
        self.address: int = self.words.__array_interface__["data"][0]


def kind_of(value: Any) -> Any:
    """A hashable description of a value's compiled type, or None if it has none."""
    if type(value) in _SCALAR_KINDS:
        return _SCALAR_KINDS[type(value)]
    if hasattr(type(value), "native_image"):
        image = value.native_image
        return image and image.kind
    if isinstance(value, np.ndarray):
        return _array_kind(value)
    if isinstance(value, np.number | np.bool_):
        return None if value.dtype.char in "egG" else str(value.dtype.name)
    if isinstance(value, tuple):
        items = tuple(map(kind_of, value))
        # A move of a mix holds a None, and only compiled callers know what that stands for.
        return None if None in items or "none" in items else tuple_kind(value, items)
    return None


def tuple_kind(value: tuple[Any, ...], items: tuple[Any, ...]) -> TupleKind:
    fields = getattr(value, "_fields", None)
    return TupleKind(items, canonical(type(value)), fields) if fields else TupleKind(items)


def _array_kind(array: Any) -> ArrayKind | None:
    if array.dtype.hasobject or not array.dtype.isnative or hasattr(array, "mask"):
        return None
    order = "C" if array.flags.c_contiguous else "F" if array.flags.f_contiguous else "A"
    return ArrayKind(array.dtype, array.ndim, order, array.flags.writeable)


def packed(*numbers: int) -> bytes:
    return struct.pack(f"{len(numbers)}q", *numbers)


def words_of(kind: Any, value: Any) -> bytes:
    """A value whose kind `kind_of` gave, in whole words."""
    if type(value) is int or type(value) is float:
        return struct.pack("q" if type(value) is int else "d", value)
    if isinstance(kind, ArrayKind):
        return packed(value.__array_interface__["data"][0], value.size, *value.shape, *value.strides)
    if isinstance(kind, TupleKind):
        return b"".join(map(words_of, kind.items, value))
    if not isinstance(kind, str):
        return packed(value.native_image.address)
    return b"" if kind == "none" else np.array(value, kind).tobytes().ljust(WORD, b"\0")


def size_of(kind: Any) -> int:
    """The number of words that a value of this kind takes."""
    if isinstance(kind, ArrayKind):
        return 2 + 2 * kind.dimensions
    if isinstance(kind, TupleKind):
        return sum(map(size_of, kind.items))
    if isinstance(kind, Constant) or kind == "none":
        return 0
    return 2 if kind == "complex128" else 1


def class_outline(cls: Any) -> str:
    """All that compiled code can tell about an enum or a named tuple."""
    if issubclass(cls, enum.Enum):
        members = [(name, member.value) for name, member in cls.__members__.items()]
        return repr((cls.__name__, issubclass(cls, int), members))
    return repr((cls.__name__, cls._fields, cls.__new__.__defaults__))


def canonical(cls: Any) -> Any:
    """One class for all enums or named tuples that are alike, since code compiled for one serves them all."""
    return _classes.setdefault(class_outline(cls), cls)


_classes: dict[str, type] = {}
