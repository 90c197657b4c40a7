"""numba's view of parts and scopes: a raw pointer to a block of words, with borrowed arrays.

numba never forgets a type, so these hold only names, and `session` says what each stands for.
"""

# mypy: disable-error-code="misc, untyped-decorator"

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, from_dtype
from numba.core import cgutils, errors, imputils, types
from numba.core.registry import cpu_target
from numba.core.typing import templates

from heurx.compiler.backend.afresh import Copier
from heurx.compiler.idioms import present
from heurx.compiler.images import PartKind
from heurx.compiler.layout import WORD, ArrayKind, Constant, LinkKind, TupleKind, size_of
from heurx.compiler.scopes import Foreign, Scope, Unusable

WORD_TYPE = ir.IntType(8 * WORD)


class Session:
    """What is known while one program is compiled."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.kinds: dict[str, Any] = {}
        self.failures: dict[str, str] = {}
        self.calls: dict[Any, Any] = {}
        self.copier = Copier()
        self.on_fragment: Callable[[Any], None] = lambda fragment: None

    def learn(self, kind: Any) -> None:
        if isinstance(kind, Constant):
            inner = [kind.value] if isinstance(kind.value, Scope) else []
        elif isinstance(kind, PartKind | Scope) and kind.name not in self.kinds:
            self.kinds[kind.name] = kind
            inner = [slot.kind for slot in kind.slots.values()]
            inner += kind.methods.scopes.values() if isinstance(kind, PartKind) else ()
        else:
            inner = list(kind.items) if isinstance(kind, TupleKind) else []
        for item in inner:
            self.learn(item)


session = Session()


class PartType(types.Type):
    """A part, or the scope that a function is given."""

    @property
    def kind(self) -> Any:
        return session.kinds[self.name]


class CalleeType(types.Type):
    """A function, whose value is the address of its scope; or a method, whose value is its part."""

    def __init__(self, member: str, receiver: PartType | None = None) -> None:
        self.member, self.receiver = member, receiver
        super().__init__(f"{receiver}.{member}" if receiver else f"function_{member}")


class LinkType(types.Type):
    def __init__(self, kind: LinkKind) -> None:
        self.kind = kind
        super().__init__(f"linked({', '.join(kind.arguments)}) -> {kind.result}")


@extending.register_model(PartType)
@extending.register_model(CalleeType)
@extending.register_model(LinkType)
class _PointerModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, cgutils.voidptr_t)


@extending.typeof_impl.register(Scope)
def _type_of_function(scope: Scope, context: Any) -> CalleeType:
    return CalleeType(scope.name)


@imputils.lower_constant(CalleeType)
def _function_without_data(context: Any, builder: Any, callee_type: CalleeType, scope: Scope) -> Any:
    return context.get_dummy_value()


class UnusableError(errors.TypingError):
    def __init__(self, kind: Unusable) -> None:
        super().__init__(f"compiled code cannot read a {kind.name}")
        self.kind = kind


def constant_of(kind: Any) -> Any:
    """The Python value of a kind that takes no words."""
    if isinstance(kind, TupleKind):
        return (kind.named._make if kind.named else tuple)(map(constant_of, kind.items))
    if isinstance(kind, Unusable):
        raise UnusableError(kind)
    return session.copier.of(kind.value) if isinstance(kind, Foreign) else kind.value


def type_of(kind: Any) -> Any:
    """The numba type for a kind of `layout`."""
    if isinstance(kind, str):
        return types.none if kind == "none" else getattr(types, "int64" if kind == "volatile" else kind)
    if isinstance(kind, PartKind):
        return PartType(kind.name)
    if isinstance(kind, ArrayKind):
        return types.Array(from_dtype(np.dtype(kind.dtype)), kind.dimensions, kind.order, not kind.writable)
    if isinstance(kind, TupleKind):
        return types.BaseTuple.from_types([type_of(item) for item in kind.items], kind.named)
    if isinstance(kind, LinkKind):
        return LinkType(kind)
    try:
        return cpu_target.typing_context.resolve_value_type(
            kind if isinstance(kind, Scope) else constant_of(kind)
        )
    except ValueError as error:
        raise errors.TypingError(str(error)) from None


def word_pointer(builder: Any, block: Any, word: int, pointee: Any) -> Any:
    byte = builder.gep(block, [WORD_TYPE(WORD * word)], inbounds=True) if word else block
    return builder.bitcast(byte, pointee.as_pointer())


def load_constant(builder: Any, block: Any, word: int, pointee: Any = cgutils.voidptr_t) -> Any:
    """Load what never changes during a call, so that LLVM may keep it in a register across stores."""
    value = builder.load(word_pointer(builder, block, word, pointee))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def read(context: Any, builder: Any, block: Any, word: int, kind: Any, mutable: bool = False) -> Any:
    """The value that starts at a word of a block."""
    value_type = type_of(kind)
    if isinstance(kind, Constant) or kind == "none":
        return context.get_constant_generic(
            builder, value_type, None if kind == "none" else constant_of(kind)
        )
    if isinstance(kind, ArrayKind):
        reader = context.draft.shared(f"read {value_type}", _array_reader, value_type)
        return builder.call(reader, [word_pointer(builder, block, word, ir.IntType(8))])
    if isinstance(kind, TupleKind):
        items = []
        for item in kind.items:
            items.append(read(context, builder, block, word, item))
            word += size_of(item)
        return context.make_tuple(builder, value_type, items)
    model = context.data_model_manager[value_type]
    if not (mutable and isinstance(kind, str)):
        return model.from_data(builder, load_constant(builder, block, word, model.get_data_type()))
    pointer = word_pointer(builder, block, word, model.get_data_type())
    if kind == "volatile":
        return builder.load_atomic(pointer, "monotonic", WORD)
    return model.load_from_data_pointer(builder, pointer)


def _array_reader(context: Any, array_type: Any) -> Any:
    def generate(builder: Any, block: Any) -> None:
        def read_length(word: int) -> Any:
            """Knowing that a length is not negative, LLVM can drop the checks of a loop's index."""
            length = load_constant(builder, block, word, WORD_TYPE)
            length.set_metadata("range", builder.module.add_metadata([WORD_TYPE(0), WORD_TYPE(2**48)]))
            return length

        # The owner stays a constant null, which lets LLVM delete every incref and decref.
        array, axes = context.make_array(array_type)(context, builder), range(array_type.ndim)
        array.data, array.nitems = load_constant(builder, block, 0, array.data.type), read_length(1)
        array.itemsize = WORD_TYPE(context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
        array.shape = cgutils.pack_array(builder, [read_length(2 + axis) for axis in axes], WORD_TYPE)
        strides = [load_constant(builder, block, 2 + len(axes) + axis, WORD_TYPE) for axis in axes]
        array.strides = cgutils.pack_array(builder, strides, WORD_TYPE)
        builder.ret(array._getvalue())

    return ir.FunctionType(context.get_value_type(array_type), [cgutils.voidptr_t]), generate


def attribute_type(part_type: PartType, name: str) -> Any:
    slot = part_type.kind.slots.get(name)
    if slot and slot.kind != "callback":
        return type_of(slot.kind)
    return CalleeType(name, part_type) if slot or name in part_type.kind.methods.scopes else None


@extending.lower_getattr_generic(PartType)
def read_field(context: Any, builder: Any, part_type: PartType, part: Any, name: str) -> Any:
    word, kind = part_type.kind.slots.get(name, (0, "method"))
    if kind in ("method", "callback"):
        return part
    return read(context, builder, part, word, kind, mutable=isinstance(part_type.kind, PartKind))


@extending.lower_setattr_generic(PartType)
def _write_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (part_type, field_type), (part, value) = signature.args, arguments
    pointer = word_pointer(builder, part, part_type.kind.slots[name].word, context.get_data_type(field_type))
    context.pack_value(builder, field_type, value, pointer)


@extending.infer_getattr
class _PartAttributes(templates.AttributeTemplate):
    key = PartType

    def generic_resolve(self, part_type: PartType, name: str) -> Any:
        return attribute_type(part_type, name)


@extending.type_callable(present)
def _type_present(context: Any) -> Any:
    return lambda value: value.type if isinstance(value, types.Optional) else value


@extending.lower_builtin(present, types.Any)
def _lower_present(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    value = context.cast(builder, values[0], signature.args[0], signature.return_type)
    context.nrt.incref(builder, signature.return_type, value)
    return value
