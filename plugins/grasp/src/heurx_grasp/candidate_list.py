"""The restricted candidate list."""

import math

from heurx import Array, Rng, compiled, state


@compiled
class CandidateList:
    elements: Array
    scores: Array
    size: int
    kept: int = state(0)

    def draw(self, count: int, alpha: float, rng: Rng) -> int:
        """One of the first `count` elements, drawn evenly from those that the two restrictions leave."""
        count = self.kept = self._keep_within(count, self._threshold(count, alpha))
        if count <= self.size:
            return int(self.elements[rng.below(count)])
        place = rng.below(self.size)
        for settled in range(place + 1):
            self._bring_forward(settled, count, rng)
        return int(self.elements[place])

    def _threshold(self, count: int, alpha: float) -> float:
        """Infinite scores do not stretch the range."""
        best, worst = math.inf, -math.inf
        for index in range(count):
            score = self.scores[index]
            best = score if score < best else best
            worst = score if worst < score < math.inf else worst
        if not math.isfinite(best):
            return best
        return worst if alpha >= 1 else best + alpha * (worst - best)

    def _keep_within(self, count: int, threshold: float) -> int:
        """If no score is a number, all are kept."""
        kept = 0
        for index in range(count):
            if self.scores[index] <= threshold:
                self.elements[kept], self.scores[kept] = self.elements[index], self.scores[index]
                kept += 1
        return kept if kept else count

    def _bring_forward(self, place: int, count: int, rng: Rng) -> None:
        """Swap the best of those from `place` on into that place. Ties have equal chances."""
        elements, scores, best, ties = self.elements, self.scores, place, 1
        for index in range(place + 1, count):
            if scores[index] <= scores[best]:
                ties = ties + 1 if scores[index] == scores[best] else 1
                best = index if rng.below(ties) == 0 else best
        elements[place], elements[best] = elements[best], elements[place]
        scores[place], scores[best] = scores[best], scores[place]
