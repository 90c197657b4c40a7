"""Scans: values that are carried along an axis, such as the time at which each job ends."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import attrs
import numpy as np

from ..errors import ModelError
from .elementwise import apply, broadcast, constant, expression_of, numbers
from .expression import Expression
from .node import ordered
from .operations import OPERATIONS, Bounds, Kind
from .views import axis_last, require_dense, view

_ROUNDS_OF_BOUNDS = 200


@attrs.frozen(eq=False)
class Step:
    """A step function, traced. Its `states` and `inputs` are leaves, and `results` are the next states.

    `effects` are its reads and writes of `memory`, in order: "load" (index) and "store" (index, value).
    The detail of each is the number of its array.
    """

    states: list[Expression]
    inputs: list[Expression]
    results: list[Expression]
    memory: list[Expression]
    effects: list[Expression]

    def program(self) -> list[Expression]:
        """Every node of the step, in an order in which it can be run."""
        return ordered([*self.effects, *self.results])


class Memory:
    """An array that a step reads and writes, one element at a time."""

    def __init__(self, number: int, kind: Kind, bounds: Bounds, effects: list[Expression]) -> None:
        self._number, self._kind, self._bounds, self._effects = number, kind, bounds, effects

    def __getitem__(self, index: Any) -> Expression:
        return self._effect("load", index)

    def __setitem__(self, index: Any, value: Any) -> None:
        self._effect("store", index, value)

    def _effect(self, op: str, index: Any, *value: Any) -> Expression:
        if isinstance(index, tuple | slice) or (at := expression_of(index)).shape or at.kind == "real":
            raise ModelError("memory takes one whole number as its index", "read or write one element")
        effect = Expression(op, [at, *map(expression_of, value)], (), self._kind, self._bounds, self._number)
        effect.proven = False
        self._effects.append(effect)
        return effect


def scan(step: Callable[..., Any], initial: Any, *inputs: Any, memory: Sequence[Any] = ()) -> Any:
    """The state after each position along the last axis, where `state = step(state, *inputs there)`.

    `initial` is a number, or one for each row. If it is a tuple, so are the state and the result. Each array
    of `memory` is passed to the step after the inputs, to be read and written; every row starts afresh.
    """
    sources = [expression_of(source) for source in inputs]
    shape, ragged = broadcast(sources)
    if not shape:
        raise ModelError("a scan needs an input with an axis to go along", "write scan(step, initial, array)")
    several = isinstance(initial, tuple)
    starts = [expression_of(start) for start in (initial if several else (initial,))]
    if any(start.ragged or start.shape not in ((), shape[:-1]) for start in starts):
        raise ModelError("the initial state has the wrong shape", f"give a number, or the shape {shape[:-1]}")
    arrays = [constant(numbers(array)) for array in memory]
    if any(array.ndim != 1 or not array.size for array in arrays):
        raise ModelError("memory must be a list of one-dimensional arrays", "write memory=[np.zeros(n, int)]")
    length = ragged.positions if ragged else shape[-1]
    traced, ranges = _settled(step, several, starts, sources, arrays, length)
    histories = [Expression("scan", [*starts, *sources], shape, *ranges[0], traced, ragged)]
    histories[0].proven = False
    for number in range(1, len(starts)):
        histories.append(Expression("state", histories[:1], shape, *ranges[number], number, ragged))
    return tuple(histories) if several else histories[0]


def _settled(
    step: Callable[..., Any],
    several: bool,
    starts: list[Expression],
    sources: list[Expression],
    arrays: list[Expression],
    length: int,
) -> tuple[Step, list[tuple[Kind, Bounds]]]:
    """Trace the step until the kinds and bounds of what it carries have settled, or grow steadily."""
    ranges: list[tuple[Kind, Bounds]] = [(_widest(e.kind), e.bounds) for e in (*starts, *arrays)]
    growth = np.zeros((len(ranges), 2))
    for done in range(1, _ROUNDS_OF_BOUNDS + 1):
        traced = _traced(step, several, ranges, len(starts), sources, arrays)
        written = [[result] for result in traced.results] + [
            [e.args[1] for e in traced.effects if e.op == "store" and e.detail == number]
            for number in range(len(arrays))
        ]
        earlier, ranges = ranges, [_widened(*pair) for pair in zip(ranges, written, strict=True)]
        with np.errstate(invalid="ignore"):
            before = growth
            growth = np.nan_to_num(np.array([r[1] for r in ranges], float) - [r[1] for r in earlier])
        same_kinds = [r[0] for r in ranges] == [r[0] for r in earlier]
        if same_kinds and (done >= length or (done > 3 and np.allclose(growth, before, rtol=1e-9, atol=0))):
            break
    with np.errstate(over="ignore"):
        ends = np.array([r[1] for r in ranges], float) + growth * max(0, length - done)
    return traced, [(kind, (low, high)) for (kind, _), (low, high) in zip(ranges, ends.tolist(), strict=True)]


def _widest(*kinds: Kind) -> Kind:
    return "real" if "real" in kinds else "int" if "int" in kinds else "bool"


def _widened(earlier: tuple[Kind, Bounds], values: list[Expression]) -> tuple[Kind, Bounds]:
    ends = [*earlier[1], *(end for value in values for end in value.bounds)]
    return _widest(earlier[0], *(value.kind for value in values)), (min(ends), max(ends))


def _traced(
    step: Callable[..., Any],
    several: bool,
    ranges: list[tuple[Kind, Bounds]],
    count: int,
    sources: list[Expression],
    arrays: list[Expression],
) -> Step:
    states = [Expression("parameter", (), (), *state) for state in ranges[:count]]
    inputs = [Expression("parameter", (), (), source.kind, source.bounds) for source in sources]
    for parameter, proven in zip(states + inputs, [False] * count + [s.proven for s in sources], strict=True):
        parameter.proven = proven
    effects: list[Expression] = []
    memory = [Memory(number, *held, effects) for number, held in enumerate(ranges[count:])]
    arguments = [tuple(states) if several else states[0], *inputs, *memory]
    if inspect.isfunction(step):
        try:
            inspect.signature(step).bind(*arguments)
        except TypeError:
            problem = f"the step must take {len(arguments)} arguments"
            raise ModelError(problem, "it gets the state, then each input, then each memory array") from None
    returned = step(*arguments)
    if returned is None or isinstance(returned, tuple) != several or (several and len(returned) != count):
        raise ModelError("the step must return the next state", "return as many values as `initial` has")
    results = [expression_of(result) for result in (returned if several else (returned,))]
    kinds = [kind for kind, _ in ranges[count:]]
    held = [a.astype(float) if kind == "real" else a for a, kind in zip(arrays, kinds, strict=True)]
    traced = Step(states, inputs, results, held, effects)
    _refuse_outsiders(traced)
    return traced


def _refuse_outsiders(step: Step) -> None:
    own = {id(node) for node in (*step.states, *step.inputs, *step.effects)}
    for node in step.program():
        known = id(node) in own or node.op in OPERATIONS or node.op in ("constant", "lookup")
        operands = node.args[1:] if node.op == "lookup" else node.args
        if not known or any(arg.shape for arg in (*operands, *step.results)):
            raise ModelError(
                "a step can use only its own arguments, single numbers and tables",
                "pass arrays and other expressions to scan as inputs",
            )


def accumulate(op: str, source: Expression, axis: int | None) -> Expression:
    """The running sum, maximum or minimum."""
    source = source.ravel() if axis is None else source
    initial = {"add": 0, "maximum": source.low, "minimum": source.high}[op]
    start = constant(np.asarray(initial, source.dtype))
    along = axis_last(source, -1 if axis is None else axis)
    result: Expression = scan(lambda state, value: apply(op, state, value), start, along)
    return result if along is source else view(result, "moveaxis", (-1, axis))


class Runs(NamedTuple):
    """Runs of equal values. Each field has the shape of the expression."""

    length: Expression
    """How long the run is so far, so that at its last position this is its whole length."""
    last: Expression
    """Whether a run ends here."""
    inner: Expression
    """Whether a run ends here that touches neither end of the axis."""


def runs(source: Expression, axis: int) -> Runs:
    require_dense(source, "divided into runs")
    values = axis_last(source, axis)
    positions = np.arange(values.shape[-1])
    goes_on = values == values[..., np.maximum(positions - 1, 0)]
    length = scan(lambda so_far, same: so_far * same + 1, 0, goes_on)
    changes = values != values[..., np.minimum(positions + 1, len(positions) - 1)]
    fields = length, changes | (positions == len(positions) - 1), changes & (length <= positions)
    return Runs(*(field if values is source else view(field, "moveaxis", (-1, axis)) for field in fields))
