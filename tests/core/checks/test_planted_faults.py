"""Each fault is planted in components that otherwise pass, and must be blamed on the right method."""

import json
import random

import numpy as np
import pytest
from click.testing import CliRunner

import heurx
from heurx import Array, compiled
from heurx.cli.main import heurx as command
from support import Assignment, AssignmentInstance


@compiled
class Sound(heurx.Swaps):
    costs: Array

    def delta(self, move):
        (a, b), job, costs = move, self.values, self.costs
        return costs[a, job[b]] + costs[b, job[a]] - costs[a, job[a]] - costs[b, job[b]]


def component(make):
    return type("Planted", (), {"build": lambda self, scene: make(scene)})()


def moves(cls, *fields):
    return {
        "neighbourhood": component(lambda scene: cls(scene.solution.values, scene.instance.costs, *fields))
    }


def part(role, cls):
    return {role: component(lambda scene: cls())}


def failure(instance=None, compile=False, **roles):
    with pytest.raises((heurx.ContractError, heurx.CompileError)) as raised:
        heurx.check(instance or AssignmentInstance(6), compile=compile, **roles)
    return str(raised.value)


@compiled
class WrongDelta(Sound):
    def delta(self, move):
        return Sound.delta(self, move) + (move == (2, 3))


@compiled
class WrongSign(Sound):
    def delta(self, move):
        return -Sound.delta(self, move)


@compiled
class PricesInPlace(Sound):
    def delta(self, move):
        delta = Sound.delta(self, move)
        self.make(move)
        return delta


@compiled
class LosesAnItem(Sound):
    def apply(self, move):
        self.values[move[0]] = self.values[move[1]]


@compiled
class OffTheEnd(Sound):
    def delta(self, move):
        return Sound.delta(self, move) + 0 * self.values[move[1] + 1]


@compiled
class OwnGenerator(Sound):
    def random_move(self, rng):
        return 0, random.randrange(1, 6)


@compiled
class SeededGenerator(Sound):
    count: int

    def random_move(self, rng):
        self.count += 1
        return 0, 1 + self.count % 5


@compiled
class NeverTheLast(Sound):
    def random_move(self, rng):
        return rng.below(5), rng.below(5)


@compiled
class RemembersTheMove(Sound):
    first: int
    second: int

    def delta(self, move):
        self.first, self.second = move
        return Sound.delta(self, move)

    def apply(self, move):
        self.make((self.first, self.second))


@compiled
class AttributeTooLarge(Sound):
    def added(self, move, out):
        out[0] = 36
        return 1


@compiled
class InvalidChild:
    def cross(self, first, second, child, rng):
        child[:3], child[3:] = first[:3], second[3:]


@compiled
class ChangesAParent:
    def cross(self, first, second, child, rng):
        rng.shuffle(first)
        child[:] = first


@compiled
class ForgetsTheLast:
    def construct(self, row, rng):
        row[:-1] = np.arange(1, len(row))


@compiled
class TakesTheWorse:
    def accept(self, cost, delta, temperature, rng):
        return delta > 0


@compiled
class Heats:
    def levels(self, initial, final):
        return 0.0

    def temperature(self, initial, final, share):
        return final + share * (initial - final)


@compiled
class NeverForgets:
    until: int = heurx.state(0)

    def expiry(self, change):
        return self.until

    def record(self, change, iteration, rng):
        self.until = iteration + 5

    def clear(self):
        pass


@pytest.mark.parametrize(
    ("roles", "blame"),
    [
        (moves(WrongDelta), "WrongDelta.delta reported"),
        (moves(WrongSign), "the sign is wrong"),
        (moves(PricesInPlace), "PricesInPlace.delta changed the solution"),
        (moves(LosesAnItem), "LosesAnItem.apply made an invalid solution"),
        (moves(OffTheEnd), "OffTheEnd.delta raised IndexError"),
        (moves(OwnGenerator), "OwnGenerator.random_move gave different results with the same seed"),
        (moves(SeededGenerator, 0), "SeededGenerator.random_move varies without using `rng`"),
        (moves(NeverTheLast), "NeverTheLast.random_move never drew"),
        (moves(RemembersTheMove, 0, 0), "RemembersTheMove.apply made another move"),
        (moves(AttributeTooLarge), "AttributeTooLarge.added returned 1 and wrote [36]"),
        (part("crossover", InvalidChild), "InvalidChild.cross made an invalid solution"),
        (part("crossover", ChangesAParent), "ChangesAParent.cross changed a parent"),
        (part("construction", ForgetsTheLast), "ForgetsTheLast.construct made an invalid solution"),
        (part("acceptance", TakesTheWorse), "TakesTheWorse.accept took 0 of 200 improvements"),
        (part("cooling", Heats), "Heats.temperature returned 0.1"),
        (part("tabu_memory", NeverForgets) | moves(Sound), "NeverForgets.clear left a move tabu"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_in_an_operator_is_named(roles, blame):
    assert blame in failure(**roles)


def test_sound_components_pass_and_report_their_speed():
    remarks = [check() for check in heurx.checks_for(AssignmentInstance(6), "hill-climbing", **moves(Sound))]
    assert any(remark.endswith("moves a second") for remark in remarks)


class SharedCopy(AssignmentInstance):
    values = np.arange(6, dtype=np.int32)

    def solution(self):
        return Assignment(self.values, self.costs)


class MaximisesItsCost(AssignmentInstance):
    maximize = True

    def assess(self, row, worked_on):
        return heurx.Assessment(self.cost(row))


@compiled
class AliasedSnapshots(Assignment):
    @heurx.in_python
    def snapshot(self):
        return heurx.Snapshot(self, self.values)


class SharesSnapshots(AssignmentInstance):
    def solution(self):
        return AliasedSnapshots(self.encoding.row(), self.costs)


@compiled
class Cached(Assignment):
    paid: Array

    def refresh(self):
        for row in range(len(self.values)):
            self.paid[row] = self.costs[row, self.values[row]]


@compiled
class StaleCache(Sound):
    paid: Array

    def delta(self, move):
        (a, b), job = move, self.values
        return self.costs[a, job[b]] + self.costs[b, job[a]] - self.paid[a] - self.paid[b]


class Caches(AssignmentInstance):
    def solution(self):
        return Cached(self.encoding.row(), self.costs, np.zeros(6))

    def defaults(self, search, budget):
        return {
            "neighbourhood": component(lambda s: StaleCache(s.solution.values, self.costs, s.solution.paid))
        }


class Misspelt(AssignmentInstance):
    maximise = True


class MisspeltDefault(AssignmentInstance):
    def defaults(self, search, budget):
        return {"sa.coolin_range": 5}


class MovesACopy(AssignmentInstance):
    def defaults(self, search, budget):
        return {"neighbourhood": component(lambda scene: Sound(scene.solution.values.copy(), self.costs))}


@pytest.mark.parametrize(
    ("instance", "blame"),
    [
        (Misspelt, "call it 'maximize'"),
        (MisspeltDefault, "did you mean 'cooling_range'"),
        (MovesACopy, "Sound.apply left the solution as it was"),
        (SharedCopy, "SharedCopy.solution gave two solutions that share their values"),
        (MaximisesItsCost, "Assignment.evaluate implies the objective -"),
        (SharesSnapshots, "AliasedSnapshots.snapshot did not bring back"),
        (Caches, "StaleCache.apply leaves a cache out of date"),
    ],
)
def test_a_fault_in_a_problem_is_named(instance, blame):
    assert blame in failure(instance(6))


@compiled
class Cheats:
    run: heurx.Run

    def search(self):
        while self.run.next_iteration():
            self.run.rng.shuffle(self.run.solution.values)


def test_a_search_that_goes_behind_the_run_is_named():
    assert "Cheats.search led to a best cost" in failure(search=component(lambda scene: Cheats(scene.run)))


@compiled
class Uncompilable(Sound):
    def delta(self, move):
        json.dumps(0)
        (a, b), job, costs = move, self.values, self.costs
        return costs[a, job[b]] + costs[b, job[a]] - costs[a, job[a]] - costs[b, job[b]]


@compiled
class Overflows(heurx.Swaps):
    costs: Array

    def delta(self, move):
        (a, b), job, costs, big = move, self.values, self.costs, len(self.values) << 60
        wrapped = big * 16 == 0
        return -1.0 if wrapped else costs[a, job[b]] + costs[b, job[a]] - costs[a, job[a]] - costs[b, job[b]]


def test_the_line_that_prevents_compiling_is_named():
    message = failure(compile=True, **moves(Uncompilable))
    assert "Uncompilable.delta does not compile" in message and "json.dumps(0)" in message


def test_a_method_that_means_something_else_compiled_is_named():
    assert "Overflows.delta gave -1 compiled" in failure(compile=True, **moves(Overflows))


REPORTS_THE_NEW_COST = """
import heurx

def cost(x):
    return 20 - 2 * x[0]

def new_cost(x, bit):
    return 18 if x[0] == 0 else 2

PROBLEM = heurx.CostFunction(cost, heurx.Bits(1), deltas={"flip": new_cost})
"""


def test_the_command_shows_the_move_both_figures_and_how_to_repeat_it(tmp_path):
    (tmp_path / "own.py").write_text(REPORTS_THE_NEW_COST)
    arguments = ["check", "--problem", f"{tmp_path}/own.py:PROBLEM", "--no-compile"]
    result = CliRunner().invoke(command, arguments)
    assert result.exit_code == 1
    assert "new_cost reported 18 against a true change of -2 (the cost went from 20 to 18)" in result.stdout
    assert "solution: [0]" in result.stdout and "move: (0,)" in result.stdout
    assert "heurx check --problem=" in result.stdout
    assert json.loads(CliRunner().invoke(command, [*arguments, "--json"]).stdout)["passed"] is False
