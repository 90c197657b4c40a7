"""Turns typed code into LLVM code. Calls, fields and elements take far fewer instructions than numba's."""

# mypy: disable-error-code="misc"

import operator
from typing import Any

from numba.core import cgutils, errors, ir, lowering, types
from numba.core.registry import cpu_target
from numba.cpython.builtins import do_minmax
from numba.cpython.numbers import static_power_impl

from heurx.compiler.backend.calls import Caller, call_to
from heurx.compiler.backend.contexts import is_element, scalar_builtin
from heurx.compiler.backend.values import (
    WORD_TYPE,
    CalleeType,
    LinkType,
    PartType,
    attribute_type,
    read_field,
)

_BORROWED = ("phi", "cast", "build_tuple", "getiter", "iternext", "pair_first", "pair_second", "exhaust_iter")
_ZERO = WORD_TYPE(0)
_operations: dict[Any, Any] = {}


def only_borrows(function: Any, type_of: Any) -> bool:
    """Whether a function just reads and writes the arrays that others own, and so counts no references."""
    models = cpu_target.target_context.data_model_manager
    counted = {kind for kind in set(type_of.values()) if models[kind].contains_nrt_meminfo()}
    owned = {name for name, kind in type_of.items() if kind in counted}

    def borrows(step: Any) -> bool:
        if isinstance(step, ir.SetItem | ir.StaticSetItem):
            index = step.index if isinstance(step, ir.SetItem) else step.index_var
            return is_element(type_of[step.target.name], type_of[index.name])
        value = getattr(step, "value", None) if isinstance(step, ir.Assign) else None
        if not isinstance(value, ir.Expr):
            return isinstance(value, ir.Arg | ir.Var)
        if value.op == "call":
            callee = type_of[value.func.name]
            ours = isinstance(callee, CalleeType | LinkType) and step.target.name not in owned
            return ours or getattr(callee, "typing_key", None) in (len, enumerate, zip)
        if value.op in ("getitem", "static_getitem"):
            index = value.index if value.op == "getitem" else value.index_var
            whole = isinstance(type_of[value.value.name], types.Array | types.BaseTuple)
            return whole and index is not None and _is_basic(type_of[index.name])
        if value.op == "getattr":
            return isinstance(type_of[value.value.name], PartType | types.BaseTuple) or value.attr in (
                "shape",
                "size",
            )
        return value.op in _BORROWED

    steps = [step for block in function.blocks.values() for step in block.body]
    unusual = ir.DynamicRaise, ir.Print, ir.TryRaise, ir.StaticTryRaise, ir.DynamicTryRaise
    return not any(isinstance(step, unusual) for step in steps) and all(
        borrows(step) for step in steps if owned and any(name.name in owned for name in step.list_vars())
    )


def _is_basic(index: Any) -> bool:
    items = index if isinstance(index, types.BaseTuple) else (index,)
    return all(isinstance(item, types.Integer | types.SliceType) for item in items)


class Lowering(lowering.Lower):
    caller: Caller
    _out_of_bounds: Any = None

    def lower_block(self, block: Any) -> None:
        self.pre_block(block)
        for step in block.body:
            self.loc = step.loc
            try:
                if type(step) is ir.Assign:
                    self.storevar(self.lower_assign(self.typeof(step.target.name), step), step.target.name)
                elif not (isinstance(step, ir.SetItem | ir.StaticSetItem) and self._set_element(step)):
                    self.lower_inst(step)
            except NotImplementedError as error:
                raise errors.LoweringError(str(error), step.loc) from error
        self.post_block(block)

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if self.context.counts_references or name in self._singly_assigned_vars:
            super().storevar(value, name)
        else:
            self._alloca_var(name, self.typeof(name))
            self.builder.store(value, self.varmap[name])

    def lower_expr(self, result_type: Any, expr: Any) -> Any:
        if expr.op == "getattr" and isinstance(owner := self.typeof(expr.value.name), PartType):
            value = read_field(self.context, self.builder, owner, self.loadvar(expr.value.name), expr.attr)
            return self._cast(value, attribute_type(owner, expr.attr), result_type)
        if expr.op in ("getitem", "static_getitem"):
            index = expr.index if expr.op == "getitem" else expr.index_var
            if pointer := index and self._element(expr.value, index):
                dtype = self.typeof(expr.value.name).dtype
                return self._cast(self.context.unpack_value(self.builder, dtype, pointer), dtype, result_type)
        return super().lower_expr(result_type, expr)

    def lower_call(self, result_type: Any, expr: Any) -> Any:
        callee = self.typeof(expr.func.name)
        ours = isinstance(callee, CalleeType | LinkType)
        arguments = [(self.typeof(name.name), name) for name in expr.args]
        builtin = not (expr.kws or expr.vararg) and scalar_builtin(callee, [kind for kind, _ in arguments])
        if not (ours or builtin):
            return super().lower_call(result_type, expr)
        kinds, values = [kind for kind, _ in arguments], [self.loadvar(name.name) for _, name in arguments]
        if expr.vararg:
            rest = self.typeof(expr.vararg.name)
            kinds += rest
            values += cgutils.unpack_tuple(self.builder, self.loadvar(expr.vararg.name), len(rest))
        named = dict(expr.kws)
        kinds += [self.typeof(name.name) for name in named.values()]
        values += [self.loadvar(name.name) for name in named.values()]
        returned = self.fndesc.calltypes[expr].return_type
        if ours:
            call = call_to(callee, tuple(kinds), tuple(named), self.caller)
            value = call.emit(self.context, self.builder, self.loadvar(expr.func.name), values)
            return self._cast(value, call.result_type, result_type)
        values = [self._cast(value, kind, returned) for value, kind in zip(values, kinds, strict=True)]
        better = operator.lt if builtin is min else operator.gt
        value = do_minmax(self.context, self.builder, [returned] * len(values), values, better)
        return self._cast(value, returned, result_type)

    def lower_binop(self, result_type: Any, expr: Any, operation: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        on_numbers = all(
            isinstance(kind, types.Integer | types.Float | types.Boolean) for kind in signature.args
        )
        if on_numbers and type(expr.static_rhs) is int and 0 <= expr.static_rhs < 100:
            # Only a power has a static side. numba would compile a loop for it.
            power = signature.replace(args=(signature.args[0], types.Omitted(expr.static_rhs)))
            base = self._cast_var(expr.lhs, signature.args[0])
            return self._cast(
                static_power_impl(self.context, self.builder, power, [base]),
                signature.return_type,
                result_type,
            )
        if not on_numbers or expr.static_lhs is not ir.UNDEFINED or expr.static_rhs is not ir.UNDEFINED:
            return super().lower_binop(result_type, expr, operation)
        key = operation, signature.args
        if key not in _operations:
            function = self.context.typing_context.resolve_value_type(operation)
            _operations[key] = (
                function,
                function.get_call_type(self.context.typing_context, signature.args, {}),
            )
        values = [
            self._cast_var(name, kind)
            for name, kind in zip((expr.lhs, expr.rhs), signature.args, strict=True)
        ]
        value = self.context.get_function(*_operations[key])(self.builder, values)
        return self._cast(value, signature.return_type, result_type)

    def _cast(self, value: Any, given: Any, wanted: Any) -> Any:
        return self.context.cast(self.builder, value, given, wanted)

    def _set_element(self, step: Any) -> bool:
        if not isinstance(self.typeof(step.value.name), types.Integer | types.Float | types.Boolean):
            return False
        pointer = self._element(step.target, step.index if isinstance(step, ir.SetItem) else step.index_var)
        if pointer is not None:
            dtype = self.typeof(step.target.name).dtype
            self.context.pack_value(self.builder, dtype, self._cast_var(step.value, dtype), pointer)
        return pointer is not None

    def _element(self, array_name: Any, index_name: Any) -> Any:
        """The address of one number in an array, or None if the index picks anything else."""
        array_type, index_type = self.typeof(array_name.name), self.typeof(index_name.name)
        if not is_element(array_type, index_type) or not array_type.aligned:
            return None
        builder, array, index = self.builder, self.loadvar(array_name.name), self.loadvar(index_name.name)
        field = self.context.data_model_manager[array_type].get_field_position
        several = isinstance(index_type, types.BaseTuple)
        kinds, items = (
            (index_type, cgutils.unpack_tuple(builder, index, len(index_type)))
            if several
            else ([index_type], [index])
        )
        shape = [builder.extract_value(array, [field("shape"), axis]) for axis in range(array_type.ndim)]
        places = [self._place(*each) for each in zip(kinds, items, shape, strict=True)]
        data = builder.extract_value(array, field("data"))
        if array_type.layout == "C" and places:
            offset = places[0]
            for place, length in zip(places[1:], shape[1:], strict=True):
                offset = builder.add(builder.mul(offset, length), place)
            return builder.gep(data, [offset])
        strides = [builder.extract_value(array, [field("strides"), axis]) for axis in range(array_type.ndim)]
        return cgutils.get_item_pointer2(
            self.context, builder, data, shape, strides, array_type.layout, places
        )

    def _place(self, kind: Any, index: Any, length: Any) -> Any:
        """Where an index points. If it is checked, one comparison passes it unless it is negative."""
        builder, place = self.builder, self._cast(index, kind, types.int64 if kind.signed else types.uint64)
        if not self.context.enable_boundscheck:
            if not kind.signed:
                return place
            return builder.select(builder.icmp_signed("<", place, _ZERO), builder.add(place, length), place)
        usual = builder.block
        with builder.if_then(builder.icmp_unsigned(">=", place, length), likely=False):
            if kind.signed:
                wrapped = builder.add(place, length)
                wrong = builder.or_(
                    builder.icmp_signed(">=", place, _ZERO), builder.icmp_signed("<", wrapped, _ZERO)
                )
                with builder.if_then(wrong):
                    self._raise_out_of_bounds()
                from_the_end = builder.block
            else:
                self._raise_out_of_bounds()
        if not kind.signed:
            return place
        either = builder.phi(WORD_TYPE)
        either.add_incoming(place, usual)
        either.add_incoming(wrapped, from_the_end)
        return either

    def _raise_out_of_bounds(self) -> None:
        if self._out_of_bounds and not self.context.counts_references:
            self.builder.branch(self._out_of_bounds)
        else:
            self._out_of_bounds = self.builder.block
            self.call_conv.return_user_exc(self.builder, IndexError, ("index is out of bounds",))
