"""Lets a search that enumerates moves work on a sample of them."""

from heurx.compiler import Array, compiled, in_python
from heurx.protocols.neighbourhood import EVERY_SITE, Move, Neighbourhood
from heurx.protocols.rng import Rng
from heurx.protocols.wrapper import Wrapper


@compiled
class Sampled(Wrapper):
    """One site, whose `count` moves are drawn afresh each time that they are asked for."""

    rng: Rng
    count: int

    def sites(self) -> int:
        return 1

    def moves_at(self, site: int) -> int:
        return self.count

    def move_at(self, site: int, index: int) -> Move:
        return self.inner.random_move(self.rng)

    def touched(self, move: Move, out: Array) -> int:
        return EVERY_SITE

    @in_python
    def offers(self, ability: str) -> bool:
        return ability == "move_at" or (ability != "touched" and self.inner.offers(ability))


def enumerable(neighbourhood: Neighbourhood, rng: Rng, samples: int, if_unlisted: int) -> Neighbourhood:
    """A sample of the neighbourhood. With 0 samples it is the whole, provided that it lists its moves."""
    if not samples and neighbourhood.offers("move_at"):
        return neighbourhood
    return Sampled(neighbourhood, rng, samples or if_unlisted)
