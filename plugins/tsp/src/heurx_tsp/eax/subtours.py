"""The subtours into which a trial has broken the child."""

from heurx import Array, compiled, helper, state
from heurx_tsp.eax.child import Child

_UNLABELLED = -1


@compiled(unchecked=True)
class Subtours:
    """Each segment is labelled with its subtour. `inside` marks the positions of the smallest on request."""

    child: Child
    labels: Array
    inside: Array
    smallest: int = state(0)

    @helper(unchecked=True, inline=False)
    def count(self) -> int:
        child, labels = self.child, self.labels
        child.number_segments()
        for segment in range(child.segments):
            labels[segment] = _UNLABELLED
        subtours, fewest = 0, len(child.order) + 1
        for segment in range(child.segments):
            if labels[segment] == _UNLABELLED:
                cities = self._label(segment)
                subtours += 1
                if cities < fewest:
                    self.smallest, fewest = segment, cities
        return subtours

    def in_smallest(self, segment: int) -> bool:
        return bool(self.labels[segment] == self.smallest)

    @helper(unchecked=True, inline=False)
    def mark_smallest(self, mark: bool) -> None:
        for segment in range(self.child.segments):
            if self.in_smallest(segment):
                start, end = self.child.span(segment)
                _fill(self.inside[start:end], mark)
                _fill(self.inside[: max(0, end - len(self.inside))], mark)

    def holds(self, city: int) -> bool:
        return bool(self.inside[self.child.position_of(city)])

    def _label(self, segment: int) -> int:
        """Label the subtour through a segment, and count its cities."""
        leg, cities = 2 * segment, 0
        while self.labels[leg >> 1] == _UNLABELLED:
            self.labels[leg >> 1] = segment
            cities += self.child.length(leg >> 1)
            leg = self.child.leg_after(leg)
        return cities


@helper(unchecked=True)
def _fill(flags: Array, value: bool) -> None:
    for index in range(len(flags)):
        flags[index] = value
