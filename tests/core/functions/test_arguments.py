import math

import numpy as np
import pytest

from heurx.functions.arguments import reads_only_items

SIZE, PLACES, ROWS = 4, [0, 2], [[abs(a - b) for a in range(4)] for b in range(4)]
NARROW = {"weights": np.full(4, 200, np.uint8)}


def tour(order):
    n, total = len(order), 0
    for i in range(n):
        total += ROWS[order[i]][order[(i + 1) % n]]
    return total / n


def rebinds_its_counter(x):
    for i in range(1):
        i = PLACES
    return x[i][0]


def aliases(x):
    y = x
    return (y * 2)[0]


def writes(x):
    x[0] = 0.5
    return x[0]


def shadows_a_builtin(x, sum=np.ndarray.sum):
    return sum(x)


PLAIN = [
    tour,
    lambda x: sum(x),
    lambda x: sum(w * v for w, v in zip(PLACES, x, strict=False)),
    lambda x: sum(math.cos(v) + (v - 1) ** 2 for v in x) + x[-1] + x[SIZE - 2],
]
NEEDING_ARRAYS = [
    rebinds_its_counter,
    aliases,
    writes,
    shadows_a_builtin,
    sum,
    lambda x: x.sum(),
    lambda x: sum(x + x),
    lambda x: sum(x[1:] + x[:-1]),
    lambda x: sum(x[PLACES]),
    lambda x: sum(x[pair][0] for pair in [PLACES]),
    lambda x: tour(x),
    lambda x: NARROW["weights"][0] * x[0],
    lambda x: 1 / x[0],
    lambda x: x[0] ** 0.5,
    lambda x: x[0].item(),
    lambda x: ~(x[0] > 1),
    eval("lambda x: x[0]"),
]


@pytest.mark.parametrize("function", PLAIN)
def test_a_function_that_reads_only_items_gets_a_list_and_gives_the_same(function):
    assert reads_only_items(function)
    assert function([2, 0, 3, 1]) == function(np.array([2, 0, 3, 1]))


@pytest.mark.parametrize("function", NEEDING_ARRAYS)
def test_any_doubt_means_an_array(function):
    assert not reads_only_items(function)


def test_a_file_that_changed_since_it_ran_is_not_trusted(tmp_path):
    file, namespace = tmp_path / "cost.py", {}
    exec(compile("def cost(x):\n    return (x + x)[0]\n", file, "exec"), namespace)
    file.write_text("def cost(x):\n    return x[0]\n")
    assert not reads_only_items(namespace["cost"])
