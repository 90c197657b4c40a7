"""An incremental crossover that knows nothing of tours, as another package could write it."""

from types import SimpleNamespace

import numpy as np
import pytest

import heurx
from heurx.engine.team import Team
from heurx_ga.transfers.frequencies import new_frequencies

PRICES = np.random.default_rng(1).integers(1, 100, size=(40, 2))


def price(bits):
    return PRICES[np.arange(len(PRICES)), bits].sum()


@heurx.component
class GeneByGene:
    def build(self, scene):
        return Genes(np.zeros(len(PRICES), np.int8), np.zeros(len(PRICES), np.int64))


@heurx.compiled
class Genes:
    child: heurx.Array
    differing: heurx.Array
    priced: int = heurx.state(0)

    def cross(self, first, second, child, rng):
        raise AssertionError("children should be made by transfers")

    def pair(self, first, second, rng):
        self.child[:] = first
        differing = np.flatnonzero(first != second)
        self.differing[: len(differing)] = differing
        return len(differing)

    def estimate(self, transfer, change):
        gene = self.priced = self.differing[transfer]
        bit = int(self.child[gene])
        change.added[0], change.dropped[0], change.adds, change.drops = (
            2 * gene + 1 - bit,
            2 * gene + bit,
            1,
            1,
        )
        return PRICES[gene, 1 - bit] - PRICES[gene, bit], PRICES[gene, bit]

    def delta(self, transfer, limit, change, rng):
        return self.estimate(transfer, change)[0]

    def apply(self):
        self.child[self.priced] ^= 1

    def store(self, child):
        child[:] = self.child

    def attributes_of(self, row, out):
        out[:] = 2 * np.arange(len(row)) + row
        return len(row)

    def attributes(self):
        return PRICES.size

    def width(self):
        return len(PRICES)


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_another_package_can_offer_transfers(workers):
    result = heurx.minimize(
        price,
        heurx.Bits(len(PRICES)),
        search="ga",
        crossover=GeneByGene(),
        replacement="diverse",
        options={"search.population": 12},
        max_evaluations=5000,
        seed=1,
        workers=workers,
    )
    assert result.objective == PRICES.min(axis=1).sum()


def team_frequencies(workers):
    team = Team(workers)
    scenes = [SimpleNamespace(team=team, teammate=SimpleNamespace(index=index)) for index in range(workers)]
    return [new_frequencies(scene, 4) for scene in scenes]


def test_entropy_is_minus_the_sum_of_count_times_its_logarithm():
    (frequencies,) = team_frequencies(1)
    frequencies.add(np.array([0, 0, 0, 1, 2, 2]), 1)
    change = heurx.Change(np.array([0, 3]), np.array([1, 2]))
    change.adds = change.drops = 2
    assert frequencies.entropy_lost(change) == pytest.approx(4 * np.log(4) - 3 * np.log(3) - 2 * np.log(2))


def test_pooling_adds_up_the_changes_of_all_workers():
    team, expected, rng = team_frequencies(3), np.zeros(4, int), np.random.default_rng(1)
    for step in (1, 1, -1):
        for frequencies in team:
            attributes = rng.integers(4, size=30 if step > 0 else 5)
            frequencies.add(attributes, step)
            np.add.at(expected, attributes, step)
        for frequencies in team:
            frequencies.pool()
        for frequencies in team:
            frequencies.counts[:] = frequencies.agreed
            assert frequencies.counts.tolist() == expected.tolist()
