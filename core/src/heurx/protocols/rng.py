"""The run's only source of randomness."""

import math

import numpy as np

from heurx.compiler import Array, compiled, signed


@compiled
class Rng:
    """SplitMix64 (Steele, Lea and Flood 2014)."""

    state: np.uint64

    def bits(self) -> np.uint64:
        """64 random bits."""
        self.state += np.uint64(0x9E3779B97F4A7C15)
        mixed = (self.state ^ (self.state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        return mixed ^ (mixed >> np.uint64(31))

    def below(self, limit: int) -> int:
        """An integer from 0 to `limit` - 1, for a limit of at most 2**32."""
        return signed(((self.bits() >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))

    def unit(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return float(np.int64(self.bits() >> np.uint64(11))) * 2.0**-53

    def between(self, low: float, high: float) -> float:
        """A uniform number from `low` to `high`."""
        return low + (high - low) * self.unit()

    def normal(self) -> float:
        """A normal number with mean 0 and standard deviation 1."""
        return math.sqrt(-2.0 * math.log(1.0 - self.unit())) * math.cos(2.0 * math.pi * self.unit())

    def shuffle(self, values: Array) -> None:
        """Put the values in a random order, in place."""
        for last in range(len(values) - 1, 0, -1):
            other = self.below(last + 1)
            values[last], values[other] = values[other], values[last]


def rng_for(seed: int, worker: int = 0) -> Rng:
    """Generators for different seeds or workers share no stretch of their sequences, in practice."""
    return Rng(np.random.SeedSequence([seed, worker]).generate_state(1, np.uint64)[0])
