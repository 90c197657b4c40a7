"""The covariance matrix C, kept as a factor A with C = A Aᵀ, so that it is never decomposed.

Both forms learn `A ← A (keep I + Σ rateᵢ zᵢ zᵢᵀ)` from noise vectors z (Beyer and Sendhoff 2017). Core's
`direction` move makes the same update, for one vector at a time.
"""

import numpy as np

from heurx import Array


class FullCovariance:
    """Learns valleys in any direction. A candidate costs O(n²)."""

    def __init__(self, size: int) -> None:
        self.transposed = np.eye(size)

    def shaped(self, noise: Array) -> Array:
        return noise.dot(self.transposed)  # type: ignore[no-any-return]

    def noise_of(self, steps: Array) -> Array:
        return np.linalg.solve(self.transposed.T, steps.T).T

    def deviations(self) -> Array:
        return np.sqrt(np.einsum("ij,ij->j", self.transposed, self.transposed))  # type: ignore[no-any-return]

    def learn(self, keep: float, noise: Array, rates: Array) -> None:
        self.transposed = keep * self.transposed + (noise.T * rates).dot(self.shaped(noise))


class DiagonalCovariance:
    """Learns a scale for each value (sep-CMA-ES; Ros and Hansen 2008). A candidate costs O(n)."""

    def __init__(self, size: int) -> None:
        self.scales = np.ones(size)

    def shaped(self, noise: Array) -> Array:
        return noise * self.scales

    def noise_of(self, steps: Array) -> Array:
        return steps / self.scales

    def deviations(self) -> Array:
        return self.scales

    def learn(self, keep: float, noise: Array, rates: Array) -> None:
        # Equal to first order, and a scale can never turn negative.
        self.scales = self.scales * np.exp(keep - 1 + rates.dot(noise * noise))
