"""The encoding of lists, and its moves."""

import itertools
import json

import numpy as np
import pytest

import heurx
from heurx.encodings.moves.lists import ItemSwaps, ListReversals, Relocations, TailExchanges


@pytest.fixture(autouse=True)
def _interpreted():
    with heurx.interpreted():
        yield


def test_a_row_is_items_and_separators():
    assert heurx.Lists(4, 3).export(np.array([2, 0, 5, 4, 1, 3])) == [[2, 0], [], [1, 3]]
    assert heurx.Lists(4, 2, optional=True).export(np.array([2, 0, 5, 4, 1, 3])) == [[2, 0], []]


@pytest.mark.parametrize("optional", [False, True])
def test_every_row_comes_back_from_its_lists(optional):
    lists = heurx.Lists(3, 2, optional)
    for row in itertools.permutations(range(lists.size)):
        exported = json.loads(json.dumps(lists.export(np.array(row))))
        assert lists.export(lists.row_from(lists.parse(exported))) == exported


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([0, 1, 2], "not a list of lists"),
        ([[0], [1], [2]], "the most is 2"),
        ([[0, 1], [1, 2]], "1 is in the lists twice"),
        ([[0], [2]], "1 is in no list"),
        ([[0, 1, 2, 3]], "3, which is no item"),
    ],
)
def test_wrong_lists_are_refused(given, message):
    with pytest.raises(heurx.InputError, match=message):
        heurx.Lists(3, 2).parse(given)


@pytest.mark.parametrize("arguments", [(-1, 2), (3, 0), (2.5, 1), ([1, 2], 2), (10**12, 1)])
def test_wrong_sizes_are_refused(arguments):
    with pytest.raises(heurx.InputError, match="cannot be"):
        heurx.Lists(*arguments)


@pytest.mark.parametrize(
    ("kind", "move", "expected"),
    [
        (Relocations, (0, 4), [[1, 2], [3, 0, 4], [5]]),
        (ItemSwaps, (1, 7), [[0, 5, 2], [3, 4], [1]]),
        (ListReversals, (0, 2), [[2, 1, 0], [3, 4], [5]]),
        (TailExchanges, (1, 5), [[0, 4], [3, 1, 2], [5]]),
        (TailExchanges, (1, 8), [[0], [3, 4], [5, 1, 2]]),
    ],
)
def test_moves_do_what_they_say_and_can_be_taken_back(kind, move, expected):
    lists = heurx.Lists(6, 3)
    row = lists.parse([[0, 1, 2], [3, 4], [5]])
    edits = kind(row.copy(), 6)
    edits.make(move)
    assert lists.export(edits.values) == expected
    edits.unmake(move)
    for site in range(edits.sites()):
        for index in range(edits.moves_at(site)):
            listed = edits.move_at(site, index)
            edits.make(listed)
            assert lists.fault(edits.values) is None
            edits.unmake(listed)
    assert edits.values.tolist() == row.tolist()


def makespan(queues):
    return max(sum((3, 5, 2, 7, 4, 3)[job] for job in queue) for queue in queues)


@pytest.mark.parametrize("search", ["sa", "tabu", "ils", "ga", "grasp", "hill-climbing", "lns"])
def test_every_search_minimises_a_function_of_lists(search):
    result = heurx.minimize(makespan, heurx.Lists(6, 2), search, max_evaluations=600, seed=1)
    assert result.objective == makespan(result.solution) == 12
    assert sorted(job for queue in result.solution for job in queue) == list(range(6))
