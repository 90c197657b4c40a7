"""The configuration that was chosen for an algorithm, and the file that keeps it."""

from collections.abc import Sequence
from typing import Any

import attrs
import tomli_w

from heurx_study.design.factors import in_words
from heurx_study.running.campaign import Campaign
from heurx_study.store.records import Variant
from heurx_study.tuning.scores import ReferenceValues

FORMAT_VERSION = 1


@attrs.frozen
class Choice:
    """The gaps are means on the instances that chose, so the winner's flatters it."""

    start: Variant
    winner: Variant
    start_gap: float
    winner_gap: float
    how: str

    def undone(self) -> "Choice":
        return attrs.evolve(self, winner=self.start, winner_gap=self.start_gap)

    def configuration(self, problem: str) -> dict[str, Any]:
        """Keywords for `heurx.compose`, and what `heurx compose --config` reads."""
        return {"problem": problem, **self.winner.roles, "options": dict(self.winner.options)}

    def as_toml(self, problem: str) -> str:
        limits = ", ".join(f"{name} = {limit}" for name, limit in self.winner.budget.items())
        content = {"format_version": FORMAT_VERSION, **self.configuration(problem)}
        return f"# Tuned for {limits}\n{tomli_w.dumps(content)}"

    def in_words(self) -> str:
        settings = {**self.winner.roles, **self.winner.options}
        return ", ".join(f"{key} = {in_words(value)}" for key, value in settings.items())


def best_of_grid(
    campaign: Campaign, variants: Sequence[Variant], instances: list[str], references: ReferenceValues
) -> list[Choice]:
    """For each algorithm, its variant with the least mean gap. A tie goes to the one listed first."""
    design = campaign.design
    block = campaign.planner.block("tuning", instances, variants, design.offsets[: design.tuning.seeds])
    campaign.announce("Trying every level", len(block))
    gaps, choices = references.mean_gaps(campaign.results(block)), []
    for algorithm in dict.fromkeys(variant.algorithm for variant in variants):
        own = [variant for variant in variants if variant.algorithm == algorithm]
        winner = min(own, key=lambda variant: gaps[variant.name])
        how = f"A grid of {len(own)} configuration{'s' * (len(own) > 1)} was tried in full"
        choices.append(Choice(own[0], winner, gaps[own[0].name], gaps[winner.name], how))
    return choices
