"""The kernels of scans. Each starts where an input changed, and stops when it rejoins its earlier states."""

import math
from typing import TYPE_CHECKING

import numpy as np

from heurx import Array

from ..generation import indented
from ..graph.expression import Expression
from ..graph.scans import Step
from . import kernels
from .records import Records
from .storage import Buffer

if TYPE_CHECKING:
    from .lowering import Lowering

_SHORTEST_BLOCK = 32


def plain_scan(lowering: "Lowering", node: Expression) -> list[Buffer]:
    """Each position is an element. The state before a row's first position lies just before its history."""
    step: Step = node.detail
    rows, length = math.prod(node.shape[:-1]), node.shape[-1]
    records, everywhere = lowering.records(node.size), lowering.sharing.everywhere(node)
    histories, addresses = [], []
    for start, state in zip(node.args, step.states, strict=False):
        slots = lowering.storage.allocate(rows * (length + 1)).reshape(rows, length + 1)
        begun = _begun(lowering, node, start, state, slots[:, 0])
        records.listen(begun, begun.addresses[: rows * bool(length)], everywhere[:: length or 1])
        histories.append(Buffer(slots[:, 1:].ravel(), state.kind == "real"))
        records.writes.append(histories[-1].addresses)
        before = records.address(slots[:, :-1].ravel())
        records.bind(state, records.assign(f"{_array(state)}[{before}]"))
        addresses.append(f"{before} + 1")
    for parameter, source in zip(step.inputs, node.args[len(step.states) :], strict=True):
        records.bind(
            parameter, records.value(source, lowering.sharing.in_operand(source, node.shape, everywhere))
        )
    results = [records.scalar(result) for result in step.results]
    has_next = records.address(everywhere % (length or 1) != length - 1)
    width = len(records.columns)
    position = [
        "addresses[at], differs = 0, False",
        *records.loads,
        *records.lines,
        *(
            line
            for each in zip(addresses, results, histories, strict=True)
            for line in kernels.written(*each, "differs = True")
        ),
        f"at += {width}",
        f"going = (differs and {has_next} > 0) or addresses[at] == state.stamp",
    ]
    body = [
        "for place in range(count):",
        "    at = int(queue[place]) + 0",
        "    going = addresses[at] == state.stamp",
        f"    while going and addresses[at - {width}] == state.stamp:",
        f"        at -= {width}",
        "    while going:",
        *indented(position, 2),
    ]
    lowering.kernels.append(kernels.kernel(records, body, *histories))
    return histories


def scan_with_memory(lowering: "Lowering", node: Expression, number: int, fold: str | None) -> Buffer:
    """The history of one state; or with `fold`, its sum or maximum in each block of positions.

    Each block is an element. It keeps the states and the memory as they are at its end, in one of two slots:
    a trial writes the other, and a flag that can be undone says which one counts.
    """
    step: Step = node.detail
    storage, sharing, rows, length = (
        lowering.storage,
        lowering.sharing,
        math.prod(node.shape[:-1]),
        node.shape[-1],
    )
    offsets = np.cumsum([len(step.states), *(array.size for array in step.memory)])
    size = int(offsets[-1])
    span = max(_SHORTEST_BLOCK, size // 2)
    starts = np.arange(0, length, span)
    slots = storage.allocate(rows * (len(starts) + 1), 2 * size + 1).reshape(rows, -1)
    blocks, positions = lowering.records(rows * len(starts)), lowering.records(node.size, "position")
    for place, (start, state) in enumerate(zip(node.args, step.states, strict=False)):
        begun = _begun(lowering, node, start, state, slots[:, 0] + 1 + place)
        blocks.listen(
            begun, begun.addresses[: rows * bool(length)], np.arange(0, blocks.count, len(starts) or 1)
        )
        blocks.bind(state, f"carried_{place}")
    for offset, array in zip(offsets, step.memory, strict=False):
        storage.start_with(
            (slots[:, :1] + 1 + offset + np.arange(array.size)).ravel(), np.tile(array.detail, rows)
        )
    everywhere = sharing.everywhere(node)
    for parameter, source in zip(step.inputs, node.args[len(step.states) :], strict=True):
        blocks.bind(parameter, positions.value(source, sharing.in_operand(source, node.shape, everywhere)))
    for buffer, addresses, elements in positions.reads:
        blocks.listen(buffer, addresses, elements // length * len(starts) + elements % length // span)

    _write_step(blocks, step, offsets)
    real, result = step.states[number].kind == "real", f"carried_{number}"
    output = Buffer(storage.allocate(blocks.count if fold else node.size), real)
    if fold:
        first = {"sum": "0.0" if real else "0", "max": "-np.inf" if real else str(-(2**63) + 1)}[fold]
        before, each = [f"folded = {first}"], [f"folded = {kernels.combined(fold, 'folded', result)}"]
        after = kernels.written(blocks.address(output.addresses), "folded", output)
    else:
        before, each, after = [], kernels.written(positions.address(output.addresses), result, output), []

    width, base = len(positions.columns), storage.add_positions(positions.table())
    firsts = (np.arange(rows)[:, None] * length + starts).ravel()
    begin, count = (
        blocks.address(base + width * firsts),
        blocks.number(np.tile(np.minimum(span, length - starts), rows)),
    )
    earlier, own = blocks.address(slots[:, :-1].ravel()), blocks.address(slots[:, 1:].ravel())
    words, has_next = blocks.number(size), blocks.address(np.tile(starts + span < length, rows))
    states = list(enumerate(step.states))
    block = [
        *blocks.loads,
        f"memory = state.continue_from({earlier}, {own}, {words})",
        *(f"carried_{place} = {_array(state)}[memory + {place}]" for place, state in states),
        *before,
        f"for done in range({count}):",
        f"    position = np.uint32({begin} + {width} * done)",
        *indented([*positions.loads, *positions.lines, *blocks.lines, *each]),
        *(f"{_array(state)}[memory + {place}] = carried_{place}" for place, state in states),
        *after,
        f"differs = state.slots_differ({own}, {words})",
        f"changed = state.write(changed, {own}, whole[{own}] ^ differs)",
        f"going = differs > 0 and {has_next} > 0",
    ]
    body = [
        "at, last = state.queue_span(count)",
        "going = False",
        "while going or at <= last:",
        "    if going or addresses[at] == state.stamp:",
        *indented(block, 2),
        f"    at += {len(blocks.columns)}",
    ]
    lowering.kernels.append(kernels.kernel(blocks, body, output))
    return output


def _write_step(records: Records, step: Step, offsets: Array) -> None:
    for effect in step.effects:
        index, *value = (records.scalar(arg) for arg in effect.args)
        array = step.memory[effect.detail]
        safe = records.within(effect.args[0], index, array.size)
        cell = f"{_array(array)}[np.uint64(memory + {records.number(offsets[effect.detail])} + {safe})]"
        if value:
            records.lines.append(f"{cell} = {value[0]}")
        else:
            records.bind(effect, records.assign(cell))
    results = [records.scalar(result) for result in step.results]
    typed = [f"float({r})" if s.kind == "real" else r for r, s in zip(results, step.states, strict=True)]
    records.lines.append(
        f"{', '.join(f'carried_{place}' for place in range(len(typed)))} = {', '.join(typed)}"
    )


def _begun(
    lowering: "Lowering", node: Expression, start: Expression, state: Expression, slots: Array
) -> Buffer:
    """Puts the initial state of each row in its slot."""
    begun = Buffer(slots, state.kind == "real")
    if start.op == "constant":
        lowering.storage.start_with(slots, np.full(node.shape[:-1], start.detail, state.dtype))
    else:
        lowering.store(
            start, lowering.sharing.in_operand(start, node.shape[:-1], np.arange(len(slots))), begun
        )
    return begun


def _array(node: Expression) -> str:
    return "real" if node.kind == "real" else "whole"
