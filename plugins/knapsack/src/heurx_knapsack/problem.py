"""The problem `knapsack`."""

from typing import ClassVar

from heurx import component, generator_named, option

from .instance import KnapsackInstance
from .reading.generators import GENERATORS
from .reading.sources import Reading

BUILT_IN = "chu-beasley:100,constraints=5,ratio=0.25,seed=1"


@component
class Knapsack(Reading):
    """Choose the items of most profit whose weights fit within one capacity, or several.

    An instance is a benchmark file, a table with columns `profit` and `weight`, a generator such as
    `uncorrelated:1000,seed=3`, or `{"profits": ..., "weights": ..., "capacity": ...}`.
    """

    for_checks: ClassVar[str] = "chu-beasley:20,constraints=3"

    core: int | None = option(None, "How many items near the break the moves concentrate on.", minimum=2)

    def load(self, source: object) -> KnapsackInstance:
        source = BUILT_IN if source is None else source
        generator = generator_named(source, GENERATORS)
        return KnapsackInstance(self.read(generator.generate() if generator else source), self.core)
