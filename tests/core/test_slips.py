"""Slips that authors of problems make, and what they are told."""

import pytest

import heurx
from heurx import ContractError, InputError
from support import Assignment, AssignmentInstance, Trades

IN_A_FILE = """
import heurx, support

class Jobs(support.AssignmentInstance):
    def __init__(self, source):
        super().__init__()

@heurx.component
class Barter(support.Trade):
    pass
"""


@pytest.fixture(autouse=True)
def uncompiled():
    with heurx.interpreted():
        yield


@pytest.mark.parametrize(
    ("attribute", "value", "message"),
    [
        ("encoding", None, "has no encoding"),
        ("reference", 0, "heurx.Reference"),
        ("defaults", lambda search, budget: {"neighborhood": "swap"}, "did you mean 'neighbourhood'"),
    ],
)
def test_an_incomplete_instance_is_refused_when_composed(attribute, value, message):
    instance = AssignmentInstance()
    setattr(instance, attribute, value)
    with pytest.raises(ContractError, match=message):
        heurx.compose(instance, "sa")


def test_a_reference_of_an_unknown_kind_is_refused_at_once():
    with pytest.raises(InputError, match="did you mean 'best-known'"):
        heurx.Reference(0, "best known")


def test_a_parts_constructor_lists_its_fields_and_notices_a_forgotten_decorator():
    class Forgotten(Trades):
        extra: int

    with pytest.raises(ContractError, match=r"made from \(values, costs\)"):
        Assignment([])
    with pytest.raises(ContractError, match="mark Forgotten @heurx"):
        Forgotten(None, 1)


def test_a_wrong_delta_is_pointed_out_even_without_check(monkeypatch):
    monkeypatch.setattr(Trades.delta, "py_func", lambda self, move: -1.0)
    instance = AssignmentInstance()
    with pytest.raises(
        heurx.ContractError, match=r"Trades.delta reported -1 for the move \(\d+, \d+\)"
    ) as raised:
        heurx.compose(instance, "hill-climbing").run(max_evaluations=50, seed=1)
    result = raised.value.heurx_result
    assert result.objective == instance.cost(result.solution)


def test_a_nested_solution_survives_its_file(tmp_path):
    instance = AssignmentInstance()
    instance.export = lambda row: {"halves": [row[:6].tolist(), row[6:].tolist()]}
    instance.parse = lambda exported: instance.encoding.row_from(
        [*exported["halves"][0], *exported["halves"][1]]
    )
    composition = heurx.compose(instance, "hill-climbing")
    result = composition.run(max_evaluations=50, seed=1)
    composition.save_solution(result, tmp_path / "best.sol")
    assert composition.run(max_evaluations=1, start=tmp_path / "best.sol").solution == result.solution


def test_a_files_own_component_goes_by_its_class_name_and_replays(tmp_path):
    (tmp_path / "jobs.py").write_text(IN_A_FILE)
    problem = f"{tmp_path / 'jobs.py'}:Jobs"
    result = heurx.compose(problem, "sa", neighbourhood="Barter:3,insert:1").run(max_evaluations=50, seed=1)
    assert [member["name"] for member in result.composition["stages"][0]["neighbourhood"]] == [
        "Barter",
        "insert",
    ]
    assert heurx.replay(result, problem=problem).solution == result.solution
    assert heurx.describe(problem)[0]["name"] == "jobs.py:Jobs"
