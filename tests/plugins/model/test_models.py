"""Models as users meet them."""

import itertools
import pickle
import re

import numpy as np
import pytest
from click.testing import CliRunner

import heurx
from heurx.cli.main import heurx as command
from heurx_model import Model, ModelError, scan

pytestmark = pytest.mark.usefixtures("quick_and_uncompiled")

COST, WEIGHT = np.random.default_rng(0).integers(1, 30, (2, 3, 7))


def assignment(cost=COST, weight=WEIGHT, objective_scale=1, rule_scale=1):
    m, job = Model(), np.arange(cost.shape[1])
    x = m.integers("agent", len(job), len(cost))
    m.minimize("cost", objective_scale * m.table(cost)[x, job].sum())
    m.require(
        "capacity", rule_scale * x.bincount(len(cost), weights=m.table(weight)[x, job]) <= rule_scale * 36
    )
    return m, x


def two_decisions():
    m, x = assignment()
    order = m.permutation("order", 7)
    m.minimize("changeovers", (x[order[1:]] != x[order[:-1]]).sum())
    m.pin(x, 2, where=np.arange(7) == 1)
    m.pin(order, 5, where=np.arange(7) == 0)
    return m


def optimum():
    rows, job = map(np.array, itertools.product(range(3), repeat=7)), np.arange(7)
    return min(COST[x, job].sum() for x in rows if np.bincount(x, WEIGHT[x, job]).max() <= 36)


@pytest.mark.parametrize("search", ["auto", "tabu", "hill-climbing", "ils", "grasp", "ga", "sa:0.5,ils:0.5"])
def test_every_search_improves_a_model_and_keeps_its_pins(search):
    m = two_decisions()
    first, result = (m.solve(search, max_evaluations=count, seed=1) for count in (1, 500))
    assert result.feasible
    assert not first.feasible or result.objective < first.objective
    assert (result.solution["agent"][1], result.solution["order"][0]) == (2, 5)


@pytest.mark.parametrize(
    "choices",
    [{}, {"check": True}, {"cooling": "linear"}, {"acceptance": "late-acceptance"}, {"workers": 2}],
    ids=str,
)
def test_annealing_finds_the_optimum_or_nearly(choices):
    result = assignment()[0].solve("sa", max_evaluations=800, seed=1, **choices)
    assert result.feasible
    assert optimum() <= result.objective <= optimum() * (1.5 if choices else 1)


def test_the_moves_of_the_encoding_work_too():
    result = assignment()[0].solve("ils", neighbourhood="change", max_evaluations=800, seed=1)
    assert result.feasible
    assert result.objective <= 1.5 * optimum()


def test_a_given_temperature_is_used():
    options = {"search.initial_temperature": 1e9, "search.final_temperature": 1e8}
    hot, usual = (assignment()[0].solve("sa", max_evaluations=400, seed=1, options=o) for o in (options, {}))
    assert np.mean(hot.trace["current"][-20:]) > np.mean(usual.trace["current"][-20:])


@pytest.mark.parametrize("scales", [(1024, 1), (1, 1024), (1 / 1024, 1024)])
def test_units_do_not_change_the_walk(scales):
    plain, scaled = (
        assignment(COST, WEIGHT, *each)[0].solve(max_evaluations=400, seed=2) for each in ((1, 1), scales)
    )
    assert np.array(scaled.trace["current"]) / scales[0] == pytest.approx(plain.trace["current"])


def test_code_depends_on_neither_sizes_nor_data_nor_the_number_of_rules():
    def source(jobs, rules):
        m, x = assignment(*np.random.default_rng(jobs).integers(1, jobs, (2, jobs // 10, jobs)))
        for number in range(rules):
            m.require(f"rule {number}", (x[number % 9 : 12 + number % 7] == number % 3).sum() <= number)
        return m.engine.program.stages.source()

    assert source(30, 2) == source(70, 200)


def test_a_result_names_the_elements_that_break_each_rule():
    m = Model()
    x = m.integers("x", (2, 3), 3)
    m.pin(x, [[0, 2, 2], [1, 1, 1]])
    m.require("small", x <= 1)
    m.require("fine", x >= 0)
    for row in x:
        m.require("total", row.sum() == 4)
    m.maximize("gain", x.sum())
    m.minimize("loss", x.max())
    result = m.solve(max_evaluations=20)
    assert (result.feasible, result.objective, result.sense) == (False, -5, "minimize")
    assert result.metrics == {
        "objectives": {"gain": 7, "loss": 2},
        "violations": {"small": 2, "fine": 0, "total": 1},
        "broken": {"small": [[0, 1], [0, 2]], "total": [[1]]},
    }


def test_fixed_sums_are_met_and_maximised():
    m = Model()
    amount = m.integers("amount", 5, 10)
    m.require("budget", amount.sum() == 20)
    m.maximize("value", (np.sqrt(amount) * [1, 1, 2, 2, 3]).sum())
    best = max(
        np.sqrt([a, b, c, d, 20 - a - b - c - d]) @ [1, 1, 2, 2, 3]
        for a, b, c, d in np.ndindex(4, 4, 8, 8)
        if 11 <= a + b + c + d <= 20
    )
    result = m.solve(max_evaluations=2000, seed=1)
    assert (result.sense, result.objective) == ("maximize", pytest.approx(best))


def test_replanning_obeys_pins_before_the_start():
    plan = assignment()[0].solve(max_evaluations=300, seed=1)
    m, x = assignment()
    other = (plan.solution["agent"][0] + 1) % 3
    m.pin(x, other, where=np.arange(7) == 0)
    m.minimize("changes", m.changed(x, plan).sum())
    result = m.solve(max_evaluations=1, start=plan)
    assert result.solution["agent"] == [other, *plan.solution["agent"][1:]]
    assert result.metrics["objectives"]["changes"] == 1


def test_the_checksum_follows_data_and_pins_and_survives_pickling():
    pinned, x = assignment()
    pinned.pin(x, 1, where=np.arange(7) == 2)
    models = [assignment()[0], assignment(COST + np.eye(3, 7, dtype=int))[0], pinned, two_decisions()]
    assert len({m.checksum() for m in models}) == 4
    result = models[3].solve(max_evaluations=50, seed=1)
    copy = pickle.loads(pickle.dumps(models[3]))
    assert copy.checksum() == two_decisions().checksum()
    assert copy.solve(max_evaluations=50, seed=1).solution == result.solution


def test_check_notices_a_wrong_delta():
    m = assignment()[0]
    m.engine.program.data[:21] += np.arange(21)
    with pytest.raises(heurx.ContractError, match="the expressions give"):
        m.solve(max_evaluations=50, seed=1, check=True)


def test_a_model_in_a_file_runs_and_replays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (
        "from heurx_model import Model",
        "m = Model()",
        "x = m.bits('x', 6)",
        "m.maximize('ones', x.sum())",
    )
    (tmp_path / "ones.py").write_text("\n".join([*lines, "m.require('apart', ~(x[1:] & x[:-1]))"]))
    for line in (
        "compose --problem ones.py:m --max-evaluations 300 --seed 1 --output run.json",
        "replay run.json --problem ones.py:m",
    ):
        done = CliRunner().invoke(command, line.split(), catch_exceptions=False)
        assert done.exit_code == 0, done.output
    assert heurx.Result.load("run.json").objective == 3


MISTAKES = {
    "do not broadcast": lambda m, x: x + np.arange(5),
    "an index can be 2": lambda m, x: m.table([1, 2])[x],
    "an index can be -1": lambda m, x: m.table([1, 2, 3])[x - 1],
    "out of bounds": lambda m, x: x[9],
    "np.where": lambda m, x: 1 if x[0] > 1 else 0,
    "`and`": lambda m, x: (x > 0) and (x < 2),
    "m.table": lambda m, x: np.arange(3)[x],
    "np.sin does not work": lambda m, x: np.sin(x),
    "np.sort does not work": lambda m, x: np.sort(x),
    ".argmax does not work": lambda m, x: x.argmax(),
    "uses the attribute": lambda m, x: setattr(m, "bound", x.sum()),
    "overflow": lambda m, x: (x * 10**10) * (x * 10**10),
    "overflow at": lambda m, x: scan(lambda total, a: total * 10**5 + a, 1, x),
    "brackets": lambda m, x: x > 0 & x,
    "divisor": lambda m, x: 6 // x,
    "NaN": lambda m, x: x * [1, np.nan, 1, 1],
    "must be one number": lambda m, x: m.minimize("cost", x),
    "not a condition": lambda m, x: m.require("rule", x.sum()),
    "another model": lambda m, x: m.minimize("cost", Model().bits("y", 2).sum()),
    "cannot be pinned": lambda m, x: m.pin(x, 3),
    "pinned both": lambda m, x: [m.pin(x, value) for value in (0, 1)],
    "only its own arguments": lambda m, x: scan(lambda total, a: total + x[0], 0, x),
    "take 2 arguments": lambda m, x: scan(lambda total: total, 0, x),
    "unknown size": lambda m, x: m.table([1, 2, 3, 4])[x > 0],
    "the most is": lambda m, x: x[:, None, None] + np.zeros((10**4, 1)) + np.zeros(10**4),
    "10,000,000,000,000 elements": lambda m, x: m.bits("huge", (10**7, 10**6)),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_reported_at_its_own_line_with_a_fix(message):
    m, mistake = Model(), MISTAKES[message]
    with pytest.raises(ModelError, match=re.escape(message)) as raised:
        mistake(m, m.integers("x", 4, 3))
    assert str(raised.value).startswith(f"{__file__}, line {mistake.__code__.co_firstlineno}: ")
    assert "\nFix: " in str(raised.value)


@pytest.mark.parametrize(
    ("message", "cost"),
    [
        ("an index can be [45]", lambda m, x: m.table(np.arange(4))[x.sum()]),
        ("infinite", lambda m, x: (1 / (x - 1)).sum()),
    ],
)
def test_a_mistake_that_only_some_solutions_meet_is_reported_too(message, cost):
    m = Model()
    m.minimize("cost", cost(m, m.integers("x", 2, 3)))
    with pytest.raises(ModelError, match=message) as raised:
        m.solve(max_evaluations=200, seed=1)
    assert str(raised.value).startswith(f"{__file__}, line ")


def test_a_model_keeps_the_promises_of_a_problem(monkeypatch):
    monkeypatch.setattr("heurx.checks.fixture._SECONDS_PER_CHECK", 0.1)
    for check in heurx.checks_for(two_decisions(), compile=False):
        check()


def test_a_snapshot_brings_back_the_violation():
    m = assignment()[0]
    solution = m.solution()
    solution.load(np.zeros(7, int))
    saved = solution.snapshot()
    saved.save()
    solution.load(np.arange(7) % 3)
    saved.restore()
    assert solution.violation == WEIGHT[0].sum() - 36


def test_the_summary_names_terms_and_broken_rules(tmp_path):
    lines = (
        "from heurx_model import Model",
        "m = Model()",
        "x = m.bits('x', 3)",
        "m.maximize('ones', x.sum())",
    )
    rules = "m.require('high', x >= [0, 3, 0])", "m.require('low', x <= 1)"
    (tmp_path / "ones.py").write_text("\n".join([*lines, *rules]))
    arguments = [
        "compose",
        "--problem",
        f"{tmp_path / 'ones.py'}:m",
        "--max-evaluations",
        "200",
        "--seed",
        "1",
    ]
    output = CliRunner().invoke(command, arguments).output
    assert re.search(r"Terms +ones 3\nBroken +high: by 2, at \[1\]\nSolution", output)
