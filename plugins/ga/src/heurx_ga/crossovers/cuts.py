"""Where crossovers cut."""

from heurx import Rng, helper


@helper
def stretch(size: int, rng: Rng) -> tuple[int, int]:
    """The start and the end of a random stretch of a row, which is not empty unless the row is."""
    one, other = rng.below(size), rng.below(size)
    return min(one, other), min(size, max(one, other) + 1)
