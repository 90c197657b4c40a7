"""numba's view of parts: a raw pointer to a block of words, with borrowed arrays and no reference counts."""

# mypy: disable-error-code="misc, untyped-decorator"

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, from_dtype
from numba.core import cgutils, types

from heurx.compiler.idioms import present
from heurx.compiler.layout import WORD, ArrayKind, PartKind, TupleKind

_WORD_TYPE = ir.IntType(8 * WORD)


class PartType(types.Type):
    def __init__(self, kind: PartKind | None, name: str) -> None:
        self.kind: Any = kind
        super().__init__(name)

    def __reduce__(self) -> Any:
        # Cached code needs only the name; the class may not be importable, as in a notebook.
        return types.Opaque, (self.name,)


@extending.register_model(PartType)
class PointerModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, cgutils.voidptr_t)


def type_of(kind: Any) -> Any:
    """The numba type for a kind of `layout`."""
    if isinstance(kind, PartKind):
        return PartType(kind, kind.name)
    if isinstance(kind, ArrayKind):
        layout = "C" if kind.contiguous else "A"
        return types.Array(from_dtype(np.dtype(kind.dtype)), kind.dimensions, layout, not kind.writable)
    if isinstance(kind, TupleKind):
        return types.Tuple([type_of(item) for item in kind.items])
    return types.none if kind == "none" else from_dtype(np.dtype("int64" if kind == "volatile" else kind))


def word_pointer(builder: Any, part: Any, word: int, pointee: Any) -> Any:
    words = builder.bitcast(part, _WORD_TYPE.as_pointer())
    return builder.bitcast(cgutils.gep_inbounds(builder, words, word), pointee.as_pointer())


def load_constant(builder: Any, pointer: Any) -> Any:
    """Load what never changes during a call, so that LLVM may keep it in a register across stores."""
    value = builder.load(pointer)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@extending.lower_getattr_generic(PartType)
def _read_field(context: Any, builder: Any, part_type: PartType, part: Any, name: str) -> Any:
    word, kind = part_type.kind.slots.get(name, (0, "method"))
    if kind in ("method", "callback"):
        return part
    if kind == "none":
        return context.get_dummy_value()
    if isinstance(kind, ArrayKind):
        return _read_array(context, builder, type_of(kind), part, word)
    pointer = word_pointer(builder, part, word, context.get_data_type(type_of(kind)))
    if isinstance(kind, PartKind):
        return load_constant(builder, pointer)
    if kind == "volatile":
        return builder.load_atomic(pointer, "monotonic", WORD)
    return context.unpack_value(builder, type_of(kind), pointer)


def _read_array(context: Any, builder: Any, array_type: Any, part: Any, start: int) -> Any:
    def read(offset: int, pointee: Any = _WORD_TYPE) -> Any:
        return load_constant(builder, word_pointer(builder, part, start + offset, pointee))

    def read_length(axis: int) -> Any:
        """Knowing that a length is not negative, LLVM checks both ends of an index in one comparison."""
        length = read(5 + axis)
        length.set_metadata("range", builder.module.add_metadata([_WORD_TYPE(0), _WORD_TYPE(2**48)]))
        return length

    # The owner stays a constant null, which lets LLVM delete every incref and decref.
    array, dimensions = context.make_array(array_type)(context, builder), array_type.ndim
    array.nitems, array.data = read(2), read(4, array.data.type)
    array.itemsize = _WORD_TYPE(context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
    array.shape = cgutils.pack_array(builder, [read_length(axis) for axis in range(dimensions)], _WORD_TYPE)
    strides = [read(5 + dimensions + axis) for axis in range(dimensions)]
    array.strides = cgutils.pack_array(builder, strides, _WORD_TYPE)
    return array._getvalue()


@extending.lower_setattr_generic(PartType)
def _write_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (part_type, field_type), (part, value) = signature.args, arguments
    pointer = word_pointer(builder, part, part_type.kind.slots[name].word, context.get_data_type(field_type))
    context.pack_value(builder, field_type, value, pointer)


@extending.unbox(PartType)
def _unbox(part_type: PartType, part: Any, unboxer: Any) -> Any:
    api = unboxer.pyapi
    image = api.object_getattr_string(part, "native_image")
    address = api.object_getattr_string(image, "address")
    pointer = api.long_as_voidptr(address)
    api.decref(address)
    api.decref(image)
    return extending.NativeValue(pointer)


@extending.intrinsic
def borrowed(typing: Any, arguments: Any) -> Any:
    """The same arguments with their arrays disowned: the Python caller keeps those alive."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = values[0]
        for index, item in enumerate(arguments):
            if isinstance(item, types.Array):
                for owner in (0, 1):
                    null = result.type.gep(ir.IntType(32)(index)).elements[owner](None)
                    result = builder.insert_value(result, null, [index, owner])
        return result

    return arguments(arguments), generate


@extending.type_callable(present)
def _type_present(context: Any) -> Any:
    return lambda value: value.type if isinstance(value, types.Optional) else value


@extending.lower_builtin(present, types.Any)
def _lower_present(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    value = context.cast(builder, values[0], signature.args[0], signature.return_type)
    context.nrt.incref(builder, signature.return_type, value)
    return value
