"""Generated examples."""

import numpy as np

from heurx import Array, component, option


@component
class Spirals:
    """Noisy points on interleaved spirals, with the arm of each: no straight line tells them apart."""

    rows: int = option(900, "How many points.", minimum=2, maximum=1_000_000)
    arms: int = option(3, "How many classes.", minimum=2, maximum=20)
    noise: float = option(0.05, "The standard deviation of each coordinate.", minimum=0, maximum=100)
    seed: int = option(0, "Fixes the points.", minimum=0)

    def examples(self) -> tuple[Array, Array]:
        rng = np.random.default_rng(self.seed)
        arm, radius = np.arange(self.rows) % self.arms, rng.uniform(0.1, 1, self.rows)
        angle = 2 * np.pi * (arm / self.arms + 0.7 * radius)
        points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
        # The last bits of a sine, or of a normal draw, differ between systems.
        return np.round(points + rng.normal(0, self.noise, points.shape), 6), arm


GENERATORS = {"spirals": Spirals()}
