"""Parts: objects whose fields and methods are the same in Python and in compiled code."""

import inspect
from collections.abc import Callable, Iterator
from functools import cached_property, partial, wraps
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, dataclass_transform, overload

import attrs
import numpy as np

from heurx.compiler.images import Image, Methods
from heurx.compiler.layout import kind_of
from heurx.compiler.references import names_in
from heurx.compiler.routines import Routine
from heurx.errors import CompileError, ContractError

T = TypeVar("T")
Volatile: TypeAlias = Annotated[int, "written by another thread"]

_NUMBERS: list[tuple[tuple[object, ...], str, Callable[[Any], Any]]] = [
    ((int, "int", np.int64, "np.int64", np.int32, "np.int32"), "int64", int),
    ((float, "float", np.float64, "np.float64"), "float64", float),
    ((bool, "bool"), "bool", bool),
    ((np.uint64, "np.uint64"), "uint64", np.uint64),
    ((np.float32, "np.float32"), "float32", np.float32),
    ((Volatile, "Volatile"), "volatile", int),
]


def state(initial: Any, *, init: Literal[False] = False) -> Any:
    """Declare a number that a part starts with, and that its constructor does not take."""
    return attrs.field(default=initial, init=init)


@overload
def compiled(cls: type[T], /) -> type[T]: ...
@overload
def compiled(*, unchecked: bool = ..., fastmath: bool = ...) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(eq_default=False, field_specifiers=(state, attrs.field))
def compiled(cls: Any = None, /, *, unchecked: bool = False, fastmath: bool = False) -> Any:
    """Make a class a part. Its annotated fields, in order, are its constructor's arguments.

    A field annotated int, float or bool is a number that methods may assign. Any other holds an array,
    another part or None, and is never rebound. The switches are those of `helper`, for every method.
    """
    if cls is None:
        return partial(compiled, unchecked=unchecked, fastmath=fastmath)
    cls = attrs.define(cls, slots=False, eq=False, repr=False, on_setattr=attrs.setters.NO_OP)
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("__") and not hasattr(method, "stays_in_python"):
            if isinstance(inspect.getattr_static(cls, name), staticmethod):
                continue
            setattr(cls, name, Routine(method, unchecked, fastmath, None))
    for field in attrs.fields(cls):
        number = next((n for n in _NUMBERS if field.type in n[0]), None)
        setattr(cls, field.name, _Number(field, *number[1:]) if number else _Fixed(field.name))
    cls.part_class = _PartClass(cls)
    cls.__init__ = _explaining(cls.__init__)
    cls.native_image = cached_property(_image_of)
    cls.native_image.__set_name__(cls, "native_image")
    return cls


def python_parts(part: object) -> Iterator[object]:
    """The plain Python objects that keep a part from running compiled."""
    if "part_class" not in vars(type(part)):
        yield part
    elif kind_of(part) is None:
        for name in type(part).part_class.used_fields:  # type: ignore[attr-defined]
            if kind_of(getattr(part, name)) is None:
                yield from python_parts(getattr(part, name))


def _explaining(construct: Callable[..., None]) -> Callable[..., None]:
    """Python's own message lists no inherited fields, and says nothing of a forgotten decorator."""

    @wraps(construct)
    def __init__(part: object, *values: Any, **named: Any) -> None:  # noqa: N807
        try:
            construct(part, *values, **named)
        except TypeError as error:
            kind, fields = type(part), ", ".join(list(inspect.signature(construct).parameters)[1:])
            marked = "part_class" in vars(kind)
            fix = "give those" if marked else f"mark {kind.__name__} @heurx.compiled, or give it an __init__"
            raise ContractError(f"{kind.__name__} is made from ({fields}): {error}", fix) from error

    return __init__


class _PartClass:
    def __init__(self, cls: type) -> None:
        self.routines = dict(inspect.getmembers(cls, lambda member: isinstance(member, Routine)))
        self.callbacks = {
            name: method.stays_in_python
            for name, method in inspect.getmembers(cls, lambda member: hasattr(member, "stays_in_python"))
        }
        self.fields = {field.name: inspect.getattr_static(cls, field.name) for field in attrs.fields(cls)}
        used = {name for routine in self.routines.values() for name in names_in(routine.py_func.__code__)}
        self.used_fields = [name for name in self.fields if name in used]
        self._cls = cls
        self._methods: Methods | None = None

    def methods(self) -> Methods:
        if self._methods is None or not self._methods.watch.holds():
            self._methods = Methods(self._cls, list(self.routines), self.callbacks)
        return self._methods


def _image_of(part: Any) -> Image | None:
    """The part's block, or None if it, or a part that its methods use, is plain Python."""
    part_class = vars(type(part)).get("part_class")
    if part_class is None:
        return None
    fields = {name: ("callback", function) for name, function in part_class.callbacks.items()}
    for name, field in part_class.fields.items():
        value = getattr(part, name)
        kind = field.kind if isinstance(field, _Number) else kind_of(value)
        is_data = isinstance(value, int | float | np.generic | tuple | list | dict | set | str | np.ndarray)
        if isinstance(field, _Number) or (kind and (isinstance(value, np.ndarray) or not is_data)):
            fields[name] = kind, value
        elif name in part_class.used_fields and is_data:
            raise CompileError(
                f"the field {type(part).__name__}.{name} holds a {type(value).__name__}, and cannot compile",
                "annotate a number as int, float or bool, and keep other data in a numeric numpy array",
            )
        elif name in part_class.used_fields:
            return None
    return Image(part, part_class.methods, fields)


class _Number:
    """A numeric field. It moves into the part's block once that exists, so there is never a second copy."""

    def __init__(self, field: "attrs.Attribute[Any]", kind: str, convert: Callable[[Any], Any]) -> None:
        self.name, self.default, self.kind, self.convert = field.name, field.default, kind, convert

    def __get__(self, part: Any, owner: type | None = None) -> Any:
        if part is None:
            return self
        if image := part.__dict__.get("native_image"):
            return self.convert(image.numbers[self.name][0])
        return part.__dict__.get(self.name, self.default)

    def __set__(self, part: Any, value: Any) -> None:
        if image := part.__dict__.get("native_image"):
            image.numbers[self.name][0] = self.convert(value)
        else:
            part.__dict__[self.name] = self.convert(value)


class _Fixed:
    """A field whose address compiled code may hold."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __set__(self, part: Any, value: Any) -> None:
        image = part.__dict__.get("native_image")
        if image and self.name in image.slots and value is not part.__dict__[self.name]:
            raise CompileError(
                f"{type(part).__name__}.{self.name} cannot be rebound", "write into it instead"
            )
        part.__dict__[self.name] = value
