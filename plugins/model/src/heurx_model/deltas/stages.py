"""Merges kernels into stages, orders those, and finds which elements read each address."""

import re
from collections.abc import Sequence

import numpy as np

from heurx import Array

from ..generation import indented
from ..graph.node import ordered
from .kernels import Kernel

STAGE_COLUMNS = FORM, FIRST, STOP, WIDTH, EARLIEST, LATEST, LOW, SPAN, INDEX, MAY_STOP = range(10)
_ARRAYS = "whole real data real_data addresses numbers queue priced_at priced_values"
_COUNTERS = ("changed", "deferred", "priced")


class Stages:
    """`table` has a row for each stage, in the order in which they run:

    FORM is the number of its code, and its records lie from FIRST to STOP, each of one WIDTH. It reads what
    the stages from EARLIEST to LATEST wrote (0 is the move itself), at SPAN addresses from LOW on. The
    readers of LOW + i are listed from `starts[INDEX + i]`. MAY_STOP is set once the objective is known.
    """

    def __init__(self, kernels: Sequence[Kernel], groups: int, positions: Sequence[Array]) -> None:
        self.forms = sorted({kernel.form for kernel in kernels})
        stages, stage_of = _in_order([kernel for kernel in kernels if len(kernel.records)])
        self.table = np.zeros((len(stages), len(STAGE_COLUMNS)), np.int64)
        self.is_separable = all(k.level == 1 and len(k.reads) <= 1 and k.group == 0 for k in kernels)
        self.of_group = np.full(groups, len(stages))
        records, starts, readers = [*positions], [np.zeros(1, np.uint32)], [np.zeros(0, np.uint32)]
        size, indexed, listed = sum(map(len, positions)), 1, 0
        costs_left = sum(members[0].group == 0 for members in stages)
        for number, members in enumerate(stages):
            # Scans look at the marks of the records on either side.
            table = np.concatenate([kernel.records for kernel in members])
            width, first = table.shape[1], size + table.shape[1]
            records += [np.zeros(width, np.int32), table.ravel(), np.zeros(width, np.int32)]
            size += table.size + 2 * width
            addresses, elements = _reads(members)
            low = int(addresses[0]) if len(addresses) else 0
            starts.append((listed + np.append(0, np.cumsum(np.bincount(addresses - low)))).astype(np.uint32))
            readers.append((first + width * elements).astype(np.uint32))
            sources = [
                source
                for kernel in members
                for buffer, _, _ in kernel.reads
                for source in [stage_of[w] + 1 for w in buffer.writers if w in stage_of] or [0]
            ]
            costs_left -= members[0].group == 0
            self.table[number] = (
                *(self.forms.index(members[0].form), first, first + table.size, width),
                *(min(sources, default=0), max(sources, default=0), low, len(starts[-1]) - 1, indexed),
                not costs_left and members[0].group is not None,
            )
            self.of_group[[kernel.group for kernel in members if kernel.group]] = number
            indexed, listed = indexed + len(starts[-1]), listed + len(elements)
        self.records = np.concatenate([*records, np.zeros(1, np.int32)])
        self.starts, self.readers = np.concatenate(starts), np.concatenate(readers)
        self.most_queued = max(
            (sum(len(kernel.records) for kernel in members) for members in stages), default=0
        )

    def source(self) -> str:
        """A class with a method for each form. It is the same for every instance of a model."""
        lines = ["@heurx.compiled(unchecked=True)", "class Generated(Propagation):"]
        choices = [
            f"if form == {n}:\n            return self.form_{n}(count)" for n in range(len(self.forms))
        ]
        lines += indented(["def run(self, form, count):", *indented([*choices, "return 0.0"])])
        for number, form in enumerate(self.forms):
            words = set(re.findall(r"\w+", form))
            counters = [name for name in _COUNTERS if name in words]
            body = [
                "state, total = self.state, 0.0",
                *(f"{name} = state.{name}" for name in (*_ARRAYS.split(), *counters) if name in words),
                *form.splitlines(),
                *(f"state.{name} = {name}" for name in counters),
                "return total",
            ]
            lines += indented([f"def form_{number}(self, count):", *indented(body)])
        return "\n".join(lines) + "\n"


def _in_order(kernels: Sequence[Kernel]) -> tuple[list[list[Kernel]], dict[object, int]]:
    """The objective comes first, and then the rules that need least work, since most moves fail on those."""
    merged: dict[tuple[str, int, bool], list[Kernel]] = {}
    for kernel in kernels:
        merged.setdefault((kernel.form, kernel.level, kernel.group == 0), []).append(kernel)
    stage_of: dict[object, list[Kernel]] = {
        kernel: members for members in merged.values() for kernel in members
    }

    def sources(members: list[Kernel]) -> list[list[Kernel]]:
        buffers = dict.fromkeys(buffer for kernel in members for buffer, _, _ in kernel.reads)
        return [stage_of[writer] for buffer in buffers for writer in buffer.writers if writer in stage_of]

    def work(members: list[Kernel]) -> int:
        return sum(len(kernel.records) for stage in ordered([members], sources) for kernel in stage)

    priced = [members for members in merged.values() if members[0].group is not None]
    priced.sort(key=lambda members: (members[0].group != 0, work(members)))
    stages = ordered(priced, sources)
    return stages, {kernel: number for number, members in enumerate(stages) for kernel in members}


def _reads(members: Sequence[Kernel]) -> tuple[Array, Array]:
    """Each pair of an address and an element that reads it, once, in the order of the addresses."""
    firsts = np.cumsum([0, *(len(kernel.records) for kernel in members)])
    keys = [
        addresses * firsts[-1] + first + elements
        for kernel, first in zip(members, firsts, strict=False)
        for _, addresses, elements in kernel.reads
    ]
    pairs = np.sort(np.concatenate([np.arange(0), *keys]))
    return np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], firsts[-1])
