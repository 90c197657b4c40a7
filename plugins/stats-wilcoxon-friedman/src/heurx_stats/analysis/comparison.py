"""The result of a comparison."""

import itertools
from functools import cached_property
from typing import Any

import attrs

from heurx_stats.analysis.pairs import Pair
from heurx_stats.analysis.post_hoc import PostHoc
from heurx_stats.analysis.summary import Summary
from heurx_stats.analysis.verdict import verdict_of
from heurx_stats.inputs.runs import Runs
from heurx_stats.inputs.scores import Scores
from heurx_stats.methods.anova import Anova
from heurx_stats.methods.factorial import Factorial
from heurx_stats.methods.friedman import Friedman
from heurx_stats.methods.rank_sum import KruskalWallis
from heurx_stats.methods.regression import Regression
from heurx_stats.methods.significance import joint_level
from heurx_stats.settings import Settings

FORMAT_VERSION = 1


@attrs.frozen(eq=False, kw_only=True, slots=False)
class Comparison:
    """`ranking` is by mean rank, best first. `dominant` leads on all four summary measures.

    Three or more algorithms have `friedman`, or on a single instance `kruskal_wallis`. `notes` names all
    that was assumed or left out. `unequal_times` has mean times, if equal evaluations took very unequal ones.
    """

    settings: Settings
    scores: Scores
    results: Runs = attrs.field(repr=False)
    left_out: int
    summary: dict[str, Summary]
    ranking: tuple[str, ...]
    dominant: str | None
    friedman: Friedman | None
    kruskal_wallis: KruskalWallis | None
    post_hoc: PostHoc
    pairs: tuple[Pair, ...]
    anova: dict[str, Anova]
    factorial: Factorial | None
    regression: dict[str, Regression]
    unequal_times: dict[str, float]
    notes: list[str]

    @property
    def winner(self) -> str | None:
        """The algorithm that is significantly better than every other, if there is one."""
        winners = [pair.better for pair in self.pairs]
        return next((name for name in self.ranking if winners.count(name) == len(self.ranking) - 1), None)

    @cached_property
    def verdict(self) -> list[str]:
        """What the tests allow one to say, in sentences."""
        return verdict_of(self)

    @property
    def reading(self) -> str:
        """What was read, so that a column or a row that was misunderstood shows."""
        scores = self.scores
        return (
            f"Read {len(scores.algorithms):,} algorithms ({', '.join(scores.algorithms)}), "
            f"{len(scores.instances):,} instance(s) and {scores.runs.sum():,} runs."
        )

    @cached_property
    def groups(self) -> tuple[tuple[str, ...], ...]:
        """Sets of algorithms of which every pair was tested and none was separated; each such pair is in one.

        The longest stretches of the ranking come first. With a control, the groups are pairs.
        """
        alike = {frozenset((pair.a, pair.b)) for pair in self.pairs if pair.better is None}
        if self.settings.control:
            return tuple(both for both in itertools.combinations(self.ranking, 2) if frozenset(both) in alike)
        groups, start = [], 0
        for end, name in enumerate(self.ranking):
            apart = [i for i in range(start, end) if frozenset((self.ranking[i], name)) not in alike]
            if apart:
                groups.append(self.ranking[start:end])
                start = apart[-1] + 1
        groups = [group for group in [*groups, self.ranking[start:]] if len(group) > 1]
        # Two may be alike although one that ranks between them is separated from either.
        joined = {frozenset(both) for group in groups for both in itertools.combinations(group, 2)}
        for both in itertools.combinations(self.ranking, 2):
            if frozenset(both) in alike and frozenset(both) not in joined:
                members = set(both)
                for name in self.ranking:
                    members |= {name} if all(frozenset((name, m)) in alike for m in members) else set()
                groups.append(tuple(name for name in self.ranking if name in members))
                joined.update(map(frozenset, itertools.combinations(members, 2)))
        return tuple(groups)

    @property
    def joint_level(self) -> float:
        """The chance of a false claim if the pairs were independent and their p-values not adjusted."""
        return joint_level([self.settings.alpha] * len(self.pairs))

    def pair(self, a: str, b: str) -> Pair:
        """The pair of two algorithms, in whichever order it was tested."""
        return {frozenset((pair.a, pair.b)): pair for pair in self.pairs}[frozenset((a, b))]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. It holds no NaN or infinity."""
        hidden = attrs.filters.exclude("scores", "results", "statistics", "p_values")
        return {
            "format_version": FORMAT_VERSION,
            "verdict": self.verdict,
            "winner": self.winner,
            "algorithms": self.scores.algorithms,
            "runs": int(self.scores.runs.sum()),
            "sense": "maximize" if self.scores.maximize else "minimize",
            "reference": self.scores.reference and self.scores.reference.name,
            "instances": self.scores.instances,
            "groups": self.groups,
            "joint_level": self.joint_level,
            **attrs.asdict(self, filter=hidden),
        }
