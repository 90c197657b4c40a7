"""Races batches of trials over the instances, and drops those that the best so far clearly beats."""

import itertools
import json
from collections.abc import Iterator
from statistics import fmean

import attrs
import optuna

from heurx.errors import HeurxError
from heurx_study.design.factors import variant_of
from heurx_study.running.campaign import Campaign
from heurx_study.store.records import Variant
from heurx_study.tuning.choice import Choice
from heurx_study.tuning.sampler import hushed, new_search
from heurx_study.tuning.scores import USELESS, ReferenceValues
from heurx_study.tuning.space import Space

_INSTANCES_A_ROUND = 4
# A small space runs out of new configurations.
_ASKS_PER_TRIAL = 5


@attrs.define
class _Entrant:
    trial: optuna.Trial
    variant: Variant
    gaps: list[float] = attrs.field(factory=list)
    score: float = USELESS


class Race:
    """The size of a batch is a setting, and not the number of workers: they must not change the winner."""

    def __init__(
        self, campaign: Campaign, space: Space, instances: list[str], references: ReferenceValues
    ) -> None:
        design = campaign.design
        self._campaign, self._space, self._instances, self._references = (
            campaign,
            space,
            instances,
            references,
        )
        self._offsets = design.offsets[: design.tuning.seeds]
        self._steps = len(instances) * len(self._offsets)
        self._entrants: dict[str, _Entrant] = {}
        self._finishers: list[_Entrant] = []

    def run(self) -> Choice:
        design, name = self._campaign.design, self._space.algorithm.name
        self._campaign.announce(f"Tuning {name}", design.tuning.trials * self._steps)
        with hushed():
            self._search = new_search(self._space, design.general.seed, design.tuning.prune)
            entrants = itertools.islice(self._new_entrants(), design.tuning.trials)
            # The start and the defaults set the standard that the others must meet.
            size = 2
            while batch := list(itertools.islice(entrants, size)):
                self._race(batch)
                size = design.tuning.batch
        start, best = next(iter(self._entrants.values())), self._leader()
        tried, dropped = len(self._entrants), len(self._entrants) - len(self._finishers)
        how = f"Optuna tried {tried} configurations, and dropped {dropped} of them early"
        return Choice(start.variant, best.variant, start.score, best.score, how)

    def _new_entrants(self) -> Iterator[_Entrant]:
        name = self._space.algorithm.name
        for _ in range(_ASKS_PER_TRIAL * self._campaign.design.tuning.trials):
            trial = self._search.ask()
            try:
                settings = self._space.settings(trial)
                levels = {key: value for key, value in settings.items() if not key.startswith("budget.")}
                variant = variant_of(f"{name} #{len(self._entrants)}", name, settings, levels)
                self._campaign.planner.block("tuning", self._instances, [variant], ())
            except HeurxError:
                if not self._entrants:
                    raise
                self._search.tell(trial, USELESS)
                continue
            key = json.dumps(settings, sort_keys=True)
            if key in self._entrants:
                self._tell_of_repeat(trial, self._entrants[key])
            else:
                yield self._entrants.setdefault(key, _Entrant(trial, variant))

    def _tell_of_repeat(self, trial: optuna.Trial, first: _Entrant) -> None:
        """A little worse than the first, which has the runs that the pruner needs of the best trial."""
        if first.gaps:
            self._search.tell(trial, first.score + 1e-9 * (1 + abs(first.score)))
        else:
            self._search.tell(trial, state=optuna.trial.TrialState.FAIL)

    def _race(self, batch: list[_Entrant]) -> None:
        for offset, first in itertools.product(
            self._offsets, range(0, len(self._instances), _INSTANCES_A_ROUND)
        ):
            self._round(batch, self._instances[first : first + _INSTANCES_A_ROUND], offset)
            batch = [entrant for entrant in batch if not self._drops(entrant)]
            if not batch:
                return
        for entrant in batch:
            entrant.score = fmean(entrant.gaps)
            self._finishers.append(entrant)
            self._search.tell(entrant.trial, entrant.score)

    def _round(self, batch: list[_Entrant], instances: list[str], offset: int) -> None:
        by_name = {entrant.variant.name: entrant for entrant in batch}
        block = self._campaign.planner.block("tuning", instances, [e.variant for e in batch], [offset])
        runs = self._campaign.results(block)
        for run, gap in zip(runs, self._references.gaps(runs), strict=True):
            entrant = by_name[run.variant]
            entrant.trial.report(gap, len(entrant.gaps))
            entrant.gaps.append(gap)

    def _drops(self, entrant: _Entrant) -> bool:
        done = len(entrant.gaps)
        if not self._finishers or done == self._steps:
            return False
        leader = self._leader()
        behind = fmean(entrant.gaps) - fmean(leader.gaps[:done])
        if behind <= 0 or not entrant.trial.should_prune():
            return False
        # An estimate teaches the sampler more than a bare "pruned" would, and can never beat the leader.
        entrant.score = leader.score + behind
        self._search.tell(entrant.trial, entrant.score)
        self._campaign.tally.skipped += self._steps - done
        return True

    def _leader(self) -> _Entrant:
        return min(self._finishers, key=lambda entrant: entrant.score)
