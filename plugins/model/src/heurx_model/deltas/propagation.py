"""Carries a trial change through the stages. Generated code adds only the kernels."""

import math

from heurx import Array, compiled

from .stages import EARLIEST, FIRST, FORM, INDEX, LATEST, LOW, MAY_STOP, SPAN, STOP, WIDTH
from .state import State


@compiled(unchecked=True)
class Propagation:
    """`penalties` has each stage's present penalty. `ends[s + 1]` counts the changes made up to stage s."""

    state: State
    stages: Array
    starts: Array
    readers: Array
    penalties: Array
    ends: Array

    def propagate(self, bound: float, penalty: float, everything: bool) -> float:
        """The change in cost; or infinity, as soon as it is certain to exceed `bound`.

        The rules that are yet to be priced can give back no more than their present penalty.
        """
        state, stages, delta = self.state, self.stages, 0.0
        self.ends[1] = state.changed
        for stage in range(len(stages)):
            count = self._queue_all(stage) if everything else self._queue_readers(stage)
            if count:
                delta += self.run(stages[stage, FORM], count)
            self.ends[stage + 2] = state.changed
            if stages[stage, MAY_STOP]:
                penalty -= self.penalties[stage]
                if delta - penalty > bound:
                    return math.inf
        state.faulty |= not delta > -math.inf
        return delta

    def run(self, form: int, count: int) -> float:
        """Bring the first `count` elements of the queue up to date, and return their change in cost."""
        raise NotImplementedError

    def _queue_readers(self, stage: int) -> int:
        state, stages, count = self.state, self.stages, 0
        low, span, index, stamp = stages[stage, LOW], stages[stage, SPAN], stages[stage, INDEX], state.stamp
        for change in range(self.ends[stages[stage, EARLIEST]], self.ends[stages[stage, LATEST] + 1]):
            address = state.changed_at[change]
            offset = int(address) - low
            if 0 <= offset < span and state.whole[address] != state.earlier[change]:
                for place in range(self.starts[index + offset], self.starts[index + offset + 1]):
                    state.queue[count] = reader = self.readers[place]
                    count += state.addresses[reader] != stamp
                    state.addresses[reader] = stamp
        return count

    def _queue_all(self, stage: int) -> int:
        state, stages, count = self.state, self.stages, 0
        for reader in range(stages[stage, FIRST], stages[stage, STOP], stages[stage, WIDTH]):
            state.queue[count], state.addresses[reader] = reader, state.stamp
            count += 1
        return count
