"""A quadratic model of the cost, which ranks candidates that are then not priced (lq-CMA-ES; Hansen 2019)."""

import contextlib
import math
from collections.abc import Callable

import numpy as np

from heurx import Array
from heurx_cma_es.cma.gaussian import Gaussian

MOST_TERMS = 260
_AGREEMENT = 0.85
_RIDGE = 1e-11


class Surrogate:
    """Linear, then with squares, then with all products, as points come in. Each label adds a constant.

    It is fitted in the coordinates of the current distribution, in which the problem is well conditioned.
    """

    def __init__(self, gaussian: Gaussian, label_counts: Array, noisy: bool) -> None:
        self.gaussian, self.noisy, size = gaussian, noisy, len(gaussian.mean)
        self._options = [(size + i, k) for i, count in enumerate(label_counts) for k in range(1, int(count))]
        self._linear = 1 + size + len(self._options)
        first, second = np.triu_indices(size, 1)
        self._pairs = np.concatenate([np.tile(np.arange(size), (2, 1)), [first, second]], axis=1)
        full = self._linear + self._pairs.shape[1]
        self._sizes = [self._linear, self._linear + size, *[full] * (full <= MOST_TERMS)]
        self._memory = max(20, (5 if noisy else 2) * self._sizes[-1])
        self._points, self._costs = np.zeros((0, size + len(label_counts))), np.zeros(0)
        self._coefficients = np.zeros(0)

    def ranking_costs(self, points: Array, price: Callable[[Array], Array], batch: int) -> Array:
        """Price the most promising points until the model agrees with the latest costs on their order."""
        costs, unpriced, count = np.zeros(len(points)), np.ones(len(points), bool), batch
        terms, known = self._terms(points), self._terms(self._points)
        self._fit(known)
        self._recall(points, costs, unpriced)
        while unpriced.any():
            waiting = np.flatnonzero(unpriced)
            if len(self._coefficients) and not self.noisy:
                waiting = waiting[np.argsort(self._predict(terms[waiting]), kind="stable")[:count]]
            costs[waiting], unpriced[waiting] = price(points[waiting]), False
            finite = waiting[np.isfinite(costs[waiting])]
            self._points = np.vstack([self._points, points[finite]])[-self._memory :]
            self._costs = np.append(self._costs, costs[finite])[-self._memory :]
            known = np.vstack([known, terms[finite]])[-self._memory :]
            self._fit(known)
            self._recall(points, costs, unpriced)
            if unpriced.any() and len(finite) == len(waiting) and self._agrees(known):
                estimates = self._predict(terms)
                return estimates - estimates[~unpriced].min() + costs[~unpriced].min()  # type: ignore[no-any-return]
            count = batch * math.ceil((len(points) - unpriced.sum()) / 2 / batch)
        return costs

    def minimum(self) -> Array | None:
        """The noise vector that leads to the model's minimum, shortened to a length that could be drawn."""
        size = len(self.gaussian.mean)
        self._fit(self._terms(self._points))
        if len(self._coefficients) <= self._linear:
            return None
        hessian, products = np.zeros((size, size)), self._coefficients[self._linear :]
        hessian[tuple(self._pairs[:, : len(products)])] = products
        curvatures, axes = np.linalg.eigh(hessian + hessian.T)
        curvatures = np.maximum(abs(curvatures), 1e-9 * abs(curvatures).max() + 1e-300)
        noise = -axes @ (self._coefficients[1 : 1 + size] @ axes / curvatures)
        longest, length = math.sqrt(size) + 2 * size / (size + 2), math.hypot(*noise)
        return noise * min(1.0, longest / length) if 0 < length < math.inf else None

    def _recall(self, points: Array, costs: Array, unpriced: Array) -> None:
        """Where all values are whole, points come again. They must not take up places in a batch."""
        if not (self.noisy or self.gaussian.reals):
            new, old = np.nonzero((points[:, None] == self._points).all(axis=2))
            costs[new], unpriced[new] = self._costs[old], False

    def _terms(self, points: Array) -> Array:
        noise = self.gaussian.noise_of(points[:, : len(self.gaussian.mean)])
        chosen = [points[:, column] == option for column, option in self._options]
        first, second = self._pairs[:, : self._sizes[-1] - self._linear]
        return np.column_stack([np.ones(len(points)), noise, *chosen, noise[:, first] * noise[:, second]])

    def _predict(self, terms: Array) -> Array:
        return terms[:, : len(self._coefficients)] @ self._coefficients

    def _fit(self, terms: Array) -> None:
        """Weighted least squares, in which the best point counts twenty times as much as the worst."""
        self._coefficients = np.zeros(0)
        size = max((size for size in self._sizes if len(terms) >= 1.1 * size + 1), default=0)
        if not size:
            return
        used = np.argsort(self._costs, kind="stable")[: max(int(1.1 * size) + 1, int(0.75 * len(terms)))]
        weights = np.linspace(20, 1, len(used))
        with np.errstate(all="ignore"), contextlib.suppress(np.linalg.LinAlgError):
            design = terms[used, :size] * weights[:, None]
            normal = design.T @ design
            normal[np.diag_indices(size)] += _RIDGE * (normal.diagonal() + 1.0)
            found = np.linalg.solve(normal, (weights * (self._costs[used] - self._costs[used[0]])) @ design)
            self._coefficients = found if np.isfinite(found).all() else self._coefficients

    def _agrees(self, terms: Array) -> bool:
        """Whether Kendall's τ between the model and the last fifteen costs is high."""
        if not len(self._coefficients):
            return False
        estimates, costs = self._predict(terms[-15:]), self._costs[-15:]
        concordance = np.sign(estimates[:, None] - estimates) * np.sign(costs[:, None] - costs)
        return bool(concordance.sum() >= _AGREEMENT * len(costs) * (len(costs) - 1))
