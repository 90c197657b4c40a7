"""The normal distribution that CMA-ES draws reals and ordered integers from."""

import math

import numpy as np

from heurx import Array
from heurx_cma_es.cma.covariance import DiagonalCovariance, FullCovariance
from heurx_cma_es.cma.rates import Rates
from heurx_cma_es.coordinates import REAL, Coordinates

_DEVIATIONS_PAST_A_BOUND, _NEAR = 1.0, 5.0
_REDRAWS = 2
# As a share of the population, for each squared deviation beyond a bound.
_PLACES_LOST = 0.02
_WIDEST = 0.6


class Gaussian:
    """A candidate is `mean + step * scales * (A z)` for standard normal noise z, clipped and rounded."""

    def __init__(
        self, coordinates: Coordinates, mean: Array, step: float, rates: Rates, diagonal: bool
    ) -> None:
        size, self.reals = len(mean), coordinates.count_of(REAL)
        self.low, self.high, self.rates = coordinates.low, coordinates.high, rates
        self.mean, self.step = mean, step
        self.scales = coordinates.widths + (coordinates.kinds != REAL)
        self.covariance = DiagonalCovariance(size) if diagonal else FullCovariance(size)
        self._widest = _WIDEST * (self.high - self.low + (coordinates.kinds != REAL))
        self._least_for_integers = min(0.2, rates.effective_parents / size)
        # One matrix holds both evolution paths, so that one product advances them.
        self._paths, memories = np.zeros((2, size)), np.array([[rates.step_path], [rates.shape_path]])
        gains = np.sqrt(memories * (2 - memories) * rates.effective_parents)
        self._path_decay, self._path_gain = 1 - memories, gains
        self._learning = np.append(rates.rank_mu * rates.weights, rates.rank_one) / 2
        self._keep = 1 - float(self._learning.sum())
        self._near_a_bound, self._fences = False, (self.low, self.high)
        self._vectors = np.zeros((len(self._learning), size))

    def draw(self, population: int, mirrored: bool, generator: np.random.Generator) -> Array:
        """Noise for a generation. Clipping bends a valley, so what would cross a bound is drawn again."""
        noise, reals = generator.standard_normal((population, len(self.mean))), self.reals
        if mirrored:
            np.negative(noise[: population // 2], out=noise[-(population // 2) :])
        for _ in range(_REDRAWS * self._near_a_bound):
            points = self._unclipped(noise)[:, :reals]
            crossing = ((points < self._fences[0]) | (points > self._fences[1])).any(axis=1)
            if not (count := np.count_nonzero(crossing)):
                break
            noise[crossing] = generator.standard_normal((count, len(self.mean)))
        return noise

    def points(self, noise: Array) -> Array:
        points = self._unclipped(noise)
        if self.reals < len(self.mean):
            points[:, self.reals :] = np.rint(points[:, self.reals :]) + 0.0
        np.minimum(np.maximum(points, self.low, out=points), self.high, out=points)
        return points

    def noise_of(self, points: Array) -> Array:
        return self.covariance.noise_of((points - self.mean) / (self.step * self.scales))

    def deviations(self) -> Array:
        return self.step * self.scales * self.covariance.deviations()  # type: ignore[no-any-return]

    def learn(self, noise: Array, order: Array) -> None:
        """Move towards the better of the noise vectors, which `order` lists from best to worst."""
        rates, vectors, size = self.rates, self._vectors, len(self.mean)
        if self._near_a_bound:
            order = self._with_bounds(noise, order)
        noise.take(order, axis=0, out=vectors[:-1])
        shift = rates.recombination.dot(vectors[: rates.parents])
        self.mean = self.mean + self.step * self.scales * self.covariance.shaped(shift)
        self._paths = self._path_decay * self._paths + self._path_gain * shift
        step_path = self._paths[0]
        length = math.sqrt(step_path.dot(step_path)) / rates.expected_length
        # While the step grows fast, its path says nothing about the shape.
        if length > 1.4 + 2 / (size + 1):
            self._paths[1] -= self._path_gain[1] * shift
        vectors[-1] = self._paths[1]
        learning, worse = self._learning.copy(), vectors[rates.parents : -1]
        learning[rates.parents : -1] *= size / (np.vecdot(worse, worse) + 1e-300)
        self.covariance.learn(self._keep, vectors, learning)
        self.step *= math.exp(min(1.0, rates.step_path / rates.damping * (length - 1)))

    def confine(self) -> None:
        """Keep the distribution where candidates differ: near the box, and wide enough for integers.

        The mean may pass a bound a little, so that most candidates lie exactly on it. The least deviation of
        an integer is that of Marty and others (2024).
        """
        deviations = self.deviations()
        wanted = np.minimum(deviations, self._widest)
        if self.reals < len(self.mean):
            wanted[self.reals :] = np.maximum(wanted[self.reals :], self._least_for_integers)
        self.scales = self.scales * (wanted / deviations)
        wanted *= _DEVIATIONS_PAST_A_BOUND
        wanted[self.reals :] = np.maximum(0.0, wanted[self.reals :] - 0.5)
        self.mean = np.minimum(np.maximum(self.mean, self.low - wanted), self.high + wanted)
        mean, low, high = self.mean[: self.reals], self.low[: self.reals], self.high[: self.reals]
        self._near_a_bound = bool(
            (np.minimum(mean - low, high - mean) < _NEAR * deviations[: self.reals]).any()
        )
        if self._near_a_bound:
            # A bound that the mean has passed is where the optimum seems to be.
            self._fences = np.where(mean > low, low, -np.inf), np.where(mean < high, high, np.inf)

    def _with_bounds(self, noise: Array, order: Array) -> Array:
        """Candidates lose places for passing a bound. Beyond it all is flat, and the deviation would grow."""
        points, reals = self._unclipped(noise)[:, : self.reals], self.reals
        beyond = points - np.minimum(np.maximum(points, self.low[:reals]), self.high[:reals])
        beyond /= self.deviations()[:reals] + 1e-300
        places = order.argsort() + _PLACES_LOST * len(order) * np.vecdot(beyond, beyond)
        return places.argsort(kind="stable")  # type: ignore[no-any-return]

    def _unclipped(self, noise: Array) -> Array:
        points = self.covariance.shaped(noise)
        points *= self.step * self.scales
        points += self.mean
        return points
