"""How much of its budget the algorithm has spent."""

from heurx import Run, compiled, state


@compiled
class Schedule:
    """The run's budget, and the limit on generations if there is one; without one, `limit` is 0."""

    run: Run
    limit: int
    generations: int = state(0)

    def next_generation(self) -> bool:
        if 0 < self.limit <= self.generations or not self.run.next_iteration():
            return False
        self.generations += 1
        return True

    def spent(self) -> float:
        """From 0 to 1. It stays at 0 if the run has no end in sight."""
        share = 0.0 if self.run.open_ended else self.run.progress()
        return max(share, self.generations / self.limit) if self.limit else share

    def effort(self) -> float:
        """The share of the time or the evaluations that is spent, which a smaller population would save."""
        run = self.run
        evaluations = (run.evaluations - run.first_evaluation) * run.share_per_evaluation
        return 0.0 if run.open_ended else max(run.time_share, evaluations)

    def spent_since(self, earlier: float) -> float:
        """The share that has gone of what was left when `spent` gave this figure."""
        return (self.spent() - earlier) / (1.0 - earlier) if earlier < 1.0 else 1.0
