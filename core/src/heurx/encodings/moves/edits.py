"""What the moves of all encodings share."""

from heurx.compiler import Array, compiled, helper
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.rng import Rng


@compiled
class Edits(Neighbourhood):
    """Changes to `values` that can be tried and taken back. A move is a tuple of one or two numbers."""

    values: Array

    def make(self, move: Move) -> None:
        """Change `values`, and nothing else."""
        raise NotImplementedError("Edits must define make")

    def unmake(self, move: Move) -> None:
        """Take back the move that was made last. By default, by making it again."""
        self.make(move)

    def cells(self, move: Move, out: Array) -> int:
        """List the indices of `values` that `make` may write, each once. `out` has room for them all."""
        return listed_range(0, len(self.values) - 1, out)

    def learn(self, move: Move, delta: float) -> None:
        """Take note of a move's price, to draw better ones."""

    def apply(self, move: Move) -> None:
        """Make the move for good. Override it to bring caches up to date as well."""
        self.make(move)

    def mutate(self, row: Array, rng: Rng) -> None:
        """Make a random move on `row`, without pricing it."""
        self._trade_with(row)
        self.make(self.mutation(rng))
        self._trade_with(row)

    def mutation(self, rng: Rng) -> Move:
        """A random move whose price will never be known."""
        return self.random_move(rng)

    def _trade_with(self, row: Array) -> None:
        values = self.values
        for index in range(len(row)):
            values[index], row[index] = row[index], values[index]


@helper
def listed_range(first: int, last: int, out: Array) -> int:
    for index in range(last - first + 1):
        out[index] = first + index
    return last - first + 1
