"""The values that a gene could have instead, in each encoding."""

from typing import Protocol

from heurx import Array, Construction, Rng, compiled, state


class Genes(Protocol):
    def begin(self, rng: Rng) -> None:
        """Get ready for a new solution."""

    def alternatives(self, unsettled: int) -> int:
        """How many other choices a gene has, when this many genes are unsettled."""

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        """Another choice for the gene `unsettled[0]`; trials count from 1."""

    def choose(self, row: Array, gene: int, choice: float) -> float:
        """Make a choice, and return the one that undoes it."""


@compiled
class Places:
    """A choice is the unsettled place with which to swap."""

    def begin(self, rng: Rng) -> None:
        pass

    def alternatives(self, unsettled: int) -> int:
        return unsettled - 1

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        drawn = trial + rng.below(len(unsettled) - trial)
        unsettled[trial], unsettled[drawn] = unsettled[drawn], unsettled[trial]
        return float(unsettled[trial])

    def choose(self, row: Array, gene: int, choice: float) -> float:
        row[gene], row[int(choice)] = row[int(choice)], row[gene]
        return choice


@compiled
class _Values:
    """A choice is the gene's new value."""

    def choose(self, row: Array, gene: int, choice: float) -> float:
        before, row[gene] = float(row[gene]), choice
        return before


@compiled
class Labels(_Values):
    """Values from 0 to `count` - 1. The alternatives are a run of the others, from a random one on."""

    count: int
    offset: int = state(0)

    def begin(self, rng: Rng) -> None:
        pass

    def alternatives(self, unsettled: int) -> int:
        return self.count - 1

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        if trial == 1:
            self.offset = rng.below(self.count - 1)
        return float((int(row[unsettled[0]]) + 1 + (self.offset + trial) % (self.count - 1)) % self.count)


@compiled
class Numbers(_Values):
    """The alternatives come from random solutions."""

    random: Construction
    donors: Array

    def begin(self, rng: Rng) -> None:
        for donor in range(len(self.donors)):
            self.random.construct(self.donors[donor], rng)

    def alternatives(self, unsettled: int) -> int:
        return len(self.donors)

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        return float(self.donors[trial - 1, unsettled[0]])
