"""Edges as attributes."""

from heurx import Array, Change, compiled, helper

from .child import Child

# A population has only a few edges at each city, so few of them hash to the same slot.
SLOTS_PER_CITY = 32
_GOLDEN = 0x9E3779B1


@compiled(unchecked=True)
class Edges:
    child: Child

    def attribute(self, tail: int, head: int) -> int:
        owner = int(tail if self.child.directed else min(tail, head))
        other = int(tail + head) - owner
        return owner * SLOTS_PER_CITY + ((other * _GOLDEN >> 16) & (SLOTS_PER_CITY - 1))

    @helper(inline=False)
    def list_all(self, row: Array, out: Array) -> int:
        for place in range(len(row)):
            out[place] = self.attribute(row[place - 1], row[place])
        return len(row)

    @helper(inline=False)
    def list_trial(self, change: Change) -> None:
        """The edges that the child's trial adds and drops."""
        child = self.child
        change.adds = change.drops = 0
        for segment in range(child.segments):
            head = 2 * child.span(segment)[0]
            tail = child.facing(head)
            if child.mate_of(head) != tail:
                change.dropped[change.drops] = self.attribute(child.city_at(tail), child.city_at(head))
                change.drops += 1
                self._list_added(head, change)
                self._list_added(tail, change)

    def _list_added(self, port: int, change: Change) -> None:
        """Each new edge is seen from both of its ports, and listed from one."""
        child = self.child
        if port & 1 == 1 if child.directed else port < child.mate_of(port):
            change.added[change.adds] = self.attribute(child.city_at(port), child.neighbour(port))
            change.adds += 1
