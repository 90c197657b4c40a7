"""The values that an incremental evaluation keeps, and the trial change that is being made to them."""

from typing import TYPE_CHECKING, Any

import numpy as np

from heurx import Array, compiled, state

if TYPE_CHECKING:
    from .program import Program

_LAST_STAMP = 2**31 - 1


@compiled(unchecked=True)
class State:
    """A trial writes at once what later stages read, noting the earlier values so that it can be undone.

    The rest waits for the move to be made: `deferred` words, and the `priced` elements' new values.
    Each pair of `whole` and `real`, `data` and `real_data`, `addresses` and `numbers` is the same memory.
    """

    whole: Array
    real: Array
    data: Array
    real_data: Array
    addresses: Array
    numbers: Array
    queue: Array
    noted: Array
    changed_at: Array
    earlier: Array
    deferred_at: Array
    deferred_values: Array
    priced_at: Array
    priced_values: Array
    stamp: int = state(1)
    changed: int = state(0)
    deferred: int = state(0)
    priced: int = state(0)
    faulty: bool = state(False)

    def note(self, changed: int, address: Any) -> int:
        """Call this before changing a word. Kernels keep the count of changes in a variable, for speed."""
        if self.noted[address] == self.stamp:
            return changed
        self.noted[address] = self.stamp
        self.changed_at[changed], self.earlier[changed] = address, self.whole[address]
        return changed + 1

    def write(self, changed: int, address: Any, value: int) -> int:
        if self.whole[address] != value:
            changed = self.note(changed, address)
            self.whole[address] = value
        return changed

    def defer(self, deferred: int, address: Any, value: int) -> int:
        self.deferred_at[deferred], self.deferred_values[deferred] = address, value
        return deferred + 1

    def undo(self) -> None:
        for change in range(self.changed):
            self.whole[self.changed_at[change]] = self.earlier[change]
        self._next_trial()

    def keep(self) -> None:
        for change in range(self.deferred):
            self.whole[self.deferred_at[change]] = self.deferred_values[change]
        self._next_trial()

    def _next_trial(self) -> None:
        self.changed = self.deferred = self.priced = 0
        self.stamp += 1

    def is_worn(self) -> bool:
        """Marks have 32 bits. Before the stamp outgrows them, they must all be cleared."""
        return self.stamp >= _LAST_STAMP

    def clear_marks(self) -> None:
        """Those of the records are cleared by queueing every element."""
        self.stamp = 1
        for address in range(len(self.noted)):
            self.noted[address] = 0

    def within(self, index: int, length: int) -> int:
        if 0 <= index < length:
            return index
        self.faulty = True
        return 0

    def relink(self, changed: int, link: int, head: int) -> int:
        """Move a link to another list. A link holds the next link, the one before, and its list's head."""
        whole = self.whole
        if whole[link + 2] == head:
            return changed
        after, before = whole[link], whole[link + 1]
        if before:
            changed = self.write(changed, before, after)
        if after:
            changed = self.write(changed, after + 1, before)
        if whole[head]:
            changed = self.write(changed, whole[head] + 1, link)
        changed = self.write(self.write(changed, link, whole[head]), link + 1, head)
        return self.write(self.write(changed, link + 2, head), head, link)

    def queue_span(self, count: int) -> tuple[int, int]:
        first, last = 2**62, -1
        for place in range(count):
            first, last = min(first, int(self.queue[place])), max(last, int(self.queue[place]))
        return first, last

    def continue_from(self, earlier: int, own: int, words: int) -> int:
        """Copy the slot that counts in one block of a scan to the spare slot of the next, and say where."""
        whole = self.whole
        source, target = earlier + 1 + words * whole[earlier], own + 1 + words * (1 - whole[own])
        for word in range(words):
            whole[np.uint64(target + word)] = whole[np.uint64(source + word)]
        return int(target)

    def slots_differ(self, own: int, words: int) -> int:
        differences = 0
        for word in range(own + 1, own + 1 + words):
            differences |= self.whole[np.uint64(word)] ^ self.whole[np.uint64(word + words)]
        return 1 if differences else 0


def new_state(program: "Program") -> State:
    whole, numbers = program.initial.copy(), program.stages.records.copy()
    words, priced = len(whole), len(program.costs) + len(program.rules) + 1
    return State(
        *(whole, whole.view(np.float64), program.data, program.data.view(np.float64)),
        *(
            numbers.view(np.uint32),
            numbers,
            np.zeros(max(program.stages.most_queued, program.cells) + 1, np.uint32),
        ),
        *(np.zeros(words, np.uint32), np.zeros(words, np.uint32), np.zeros(words, np.int64)),
        *(np.zeros(words, np.uint32), np.zeros(words, np.int64)),
        *(np.zeros(priced, np.uint32), np.zeros(priced)),
    )
