"""When a run stops."""

from heurx.options import component, option, values_of

DEFAULT_SECONDS = 3.0
_FULL_EVALUATIONS_A_SECOND = 200_000
_MOST = 2**62


@component
class Budget:
    """The limits of a run; it stops at the first that it meets."""

    time_limit: float | None = option(None, "Seconds for loading, construction and search.", above=0)
    max_iterations: int | None = option(None, "Iterations of the search.", minimum=0, maximum=_MOST)
    max_evaluations: int | None = option(None, "Candidates priced, in all.", minimum=1, maximum=_MOST)
    max_stall: int | None = option(None, "Iterations without a new best.", minimum=1, maximum=_MOST)
    target: float | None = option(None, "An objective that is good enough.")

    def or_default(self) -> "Budget":
        """The default time limit applies only when no limit is given."""
        unlimited = all(limit is None for limit in values_of(self).values())
        return Budget(time_limit=DEFAULT_SECONDS) if unlimited else self

    def share(self, share: float) -> "Budget":
        """The budget of one search in a chain."""
        return Budget(
            max_stall=self.max_stall,
            target=self.target,
            time_limit=self.time_limit and self.time_limit * share,
            max_iterations=self.max_iterations and round(self.max_iterations * share),
            max_evaluations=self.max_evaluations and max(1, round(self.max_evaluations * share)),
        )

    def evaluations(self, per_second: float = _FULL_EVALUATIONS_A_SECOND) -> float:
        """Roughly how many evaluations the budget allows at a nominal rate, for rules that size a search.

        Such rules never read the clock, or runs would not replay.
        """
        limits = [self.time_limit and self.time_limit * per_second, self.max_evaluations]
        return min((limit for limit in limits if limit), default=DEFAULT_SECONDS * per_second)
