"""What tabu search adds to recorded steps: the candidates, and the tabu list that they met."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

from heurx import Move, in_words


class Made(NamedTuple):
    """A move that was made: the solution that it left, and its attributes with their names."""

    left: str
    added: dict[int, str]
    dropped: dict[int, str]


class TabuSteps:
    def __init__(self) -> None:
        self.walks: defaultdict[int, list[Made]] = defaultdict(list)
        """The moves made after each number of returns."""

    def begin(self, walk: Any) -> None:
        """A memory without `listed` shows only in its candidates."""
        listed: Any = getattr(walk.memory, "listed", lambda *_: [])
        walk.run.note(
            candidates=[],
            tabu=listed(self.walks[walk.restarts.returns], walk.run.iterations),
            aspiration=False,
        )

    def candidate(self, walk: Any, move: Move, delta: float) -> None:
        run, log = walk.run, walk.run.log
        if delta == math.inf or not log.has_room("candidates"):
            return
        tabu = walk.expiry_of(move) >= run.iterations
        entry = {"move": log.move(walk.neighbourhood, move), "delta": log.objective(delta)}
        entry |= {"objective": log.objective(run.solution.cost + delta), "tabu": bool(tabu)}
        entry |= {"aspiration": bool(tabu and walk.aspires(delta))}
        # A neighbourhood may list one move at several sites.
        if entry not in log.fields["candidates"]:
            log.append("candidates", entry)

    def making(self, walk: Any, move: Move, delta: float) -> None:
        log, change = walk.run.log, walk.change
        walk.run.note(aspiration=bool(walk.expiry_of(move) >= walk.run.iterations and walk.aspires(delta)))
        added, dropped = (
            {int(each): walk.neighbourhood.describe_attribute(int(each), log.instance) for each in attributes}
            for attributes in (change.added[: change.adds], change.dropped[: change.drops])
        )
        left = log.solution()
        name = f"the solution before step {len(log.steps) + 1}" if left is None else in_words(left)
        self.walks[walk.restarts.returns].append(Made(name, added, dropped))
