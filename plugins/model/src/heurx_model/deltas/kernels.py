"""Kernels: what is done with an element's value. Each brings the queued elements of one kind up to date."""

import attrs
import numpy as np

from heurx import Array

from ..generation import indented
from .records import Records
from .storage import Buffer

PRICE_WORDS = 4
"""A priced element keeps its value, its weight, its group, and how often it has lately been mended."""


@attrs.define(eq=False)
class Kernel:
    """Kernels of one `form`, which is their code, and of one `level` are run together as a stage."""

    form: str
    records: Array
    reads: list[tuple[Buffer, Array, Array]]
    writes: list[Array]
    level: int
    group: int | None = None


def kernel(records: Records, body: list[str], *outputs: Buffer) -> Kernel:
    level = 1 + max((buffer.level for buffer, _, _ in records.reads), default=0)
    made = Kernel("\n".join(body), records.table(), records.reads, records.writes, level)
    for output in outputs:
        output.level = max(output.level, level)
        output.writers.append(made)
    return made


def _for_each(records: Records, lines: list[str], *outputs: Buffer) -> Kernel:
    body = ["at = queue[place]", *records.loads, *records.lines, *lines]
    return kernel(records, ["for place in range(count):", *indented(body)], *outputs)


def price(records: Records, value: str, own: Array) -> Kernel:
    """An element of the objective or of a rule. Its new value is kept only if the move is made."""
    address = records.target(own)
    lines = [
        f"change = {value} - real[{address}]",
        f"total += real[{address} + 1] * change",
        f"priced_at[priced], priced_values[priced] = {address}, {value}",
        "priced += change != 0",
    ]
    return _for_each(records, lines)


def store(records: Records, value: str, output: Buffer, addresses: Array) -> Kernel:
    return _for_each(records, written(records.target(addresses), value, output), output)


def written(address: str, value: str, output: Buffer, *then: str) -> list[str]:
    array = "real" if output.real else "whole"
    change = [f"changed = state.note(changed, {address})", f"{array}[{address}] = {value}", *then]
    return [f"if {array}[{address}] != {value}:", *indented(change)]


def add(records: Records, value: str, output: Buffer, targets: Array) -> Kernel:
    """An element of a sum, which remembers what it last added."""
    own, target = records.address(records.storage.allocate(records.count)), records.target(targets)
    lines = [
        f"if whole[{own}] != {value}:",
        f"    changed = state.note(changed, {target})",
        f"    whole[{target}] += {value} - whole[{own}]",
        f"    deferred = state.defer(deferred, {own}, {value})",
    ]
    return _for_each(records, lines, output)


def scatter(records: Records, label: str, value: str, output: Buffer, rows: Array) -> Kernel:
    """An element of a bincount, which remembers what it last added and under which label."""
    own, row = records.address(records.storage.allocate(records.count, 2)), records.address(rows)
    lines = [
        f"if whole[{own}] != {value} or whole[{own} + 1] != {label}:",
        f"    old, new = np.uint64({row} + whole[{own} + 1]), np.uint64({row} + {label})",
        "    changed = state.note(state.note(changed, old), new)",
        f"    whole[old] -= whole[{own}]",
        f"    whole[new] += {value}",
        f"    deferred = state.defer(state.defer(deferred, {own}, {value}), {own} + 1, {label})",
    ]
    return _for_each(records, lines, output)


def fold(records: Records, op: str, source: Buffer, starts: Array, lengths: Array, output: Buffer) -> Kernel:
    """A node in a tree of maxima or of sums, which combines a few adjacent values afresh."""
    records.listen(source, source.addresses, np.repeat(np.arange(records.count), lengths))
    first, length = records.address(source.addresses[starts]), records.number(lengths)
    array = "real" if source.real else "whole"
    lines = [
        f"value = {array}[{first}]",
        f"for next_one in range({first} + 1, {first} + {length}):",
        f"    value = {combined(op, 'value', f'{array}[next_one]')}",
        *written(records.target(output.addresses), "value", output),
    ]
    return _for_each(records, lines, output)


def combined(op: str, first: str, second: str) -> str:
    return f"max({first}, {second})" if op == "max" else f"{first} + {second}"


def point(records: Records, index: str, links: Buffer, source: Buffer, heads: int, output: Buffer) -> Kernel:
    """An element that reads an expression at an index that varies. It joins the readers of that place."""
    link, head = records.address(links.addresses), records.number(heads)
    read = f"whole[np.uint64({records.number(source.addresses[0])} + {index})]"
    lines = [
        f"changed = state.relink(changed, {link}, {head} + {index})",
        f"changed = state.write(changed, {records.target(output.addresses)}, {read})",
    ]
    made = _for_each(records, lines, links, output)
    # It reads the source, though it is `forward` that hears of changes to it.
    made.level = links.level = output.level = max(made.level, source.level + 1)
    made.reads.append((source, np.arange(0), np.arange(0)))
    return made


def forward(records: Records, source: Buffer, heads: Array, links: Buffer, output: Buffer) -> Kernel:
    """Passes a changed value on to those that read its place."""
    records.listen(source, source.addresses)
    records.listen(links, np.arange(0), np.arange(0))
    lines = [
        f"reader = whole[{records.address(heads)}]",
        "while reader:",
        f"    changed = state.write(changed, whole[reader + 3], whole[{records.address(source.addresses)}])",
        "    reader = whole[reader]",
    ]
    return _for_each(records, lines, output)
