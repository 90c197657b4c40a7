"""What numba's own loader and compiler do for a function, and what Python would."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

import heurx
from heurx import CompileError, helper

WEIGHTS, RATES = [1.0, 2.0, 3.0], {"day": 1.0}
SCRIPT = """
import numba, numpy as np, heurx

class Stop(Exception): ...

@heurx.helper
def talk(x):
    print(x)
    if x[0] < 0:
        raise ValueError("bad", x[0])
    key = "day" if x[0] > 0 else "night"
    return {"day": 1.0, "night": 2.0}[key]

@numba.njit
def stop():
    raise Stop()

print(talk(np.arange(2)))
try:
    talk(np.array([-3]))
except ValueError as error:
    print(*map(str, error.args))
print(heurx.overhead.compilations)
try:
    heurx.helper(lambda: stop())()
except Stop:
    print("stopped")
"""


def value_of(cost, **settings):
    solution = heurx.CostFunction(cost, heurx.Bits(3), **settings).solution()
    solution.values[:] = 1, 0, 1
    return solution.evaluate(), solution.function.exact_value()


def test_printing_raising_and_dicts_work_when_compiled_when_cached_and_with_numba_switched_off(tmp_path):
    for compilations, off in [("1", "0"), ("0", "0"), ("0", "1")]:
        environment = os.environ | {"HEURX_CACHE": str(tmp_path), "NUMBA_DISABLE_JIT": off}
        done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
        assert done.stdout.splitlines() == ["[0 1]", "2.0", "[-3]", "bad -3", compilations, "stopped"], done


@numba.njit
def item(values, index):
    return values[index]


@numba.njit
def row(values, index):
    return values.reshape(3, 1)[index].sum()


@pytest.mark.parametrize("callee", [item, row])
@pytest.mark.parametrize("index", [3, -4, 10**9])
def test_a_bad_index_in_a_callee_names_it(callee, index):
    with pytest.raises(IndexError, match=f"in {callee.__name__}"):
        value_of(helper(lambda x: callee(x, index)))


def test_a_users_move_that_names_no_city_is_an_index_error():
    @heurx.compiled
    class Astray:
        tour: object

        def length(self, city):
            return self.tour.distance(0, city)

    with heurx.interpreted():
        tour = heurx.compose("tsp", "sa", "uniform:20").instance.solution()
    assert Astray(tour).length(0) == 0
    for city in (20, 10**9):
        with pytest.raises(IndexError, match=r"distance|between"):
            Astray(tour).length(city)


@pytest.mark.parametrize("divide", [lambda a, b: a // b, lambda a, b: a % b, lambda a, b: divmod(a, b)[0]])
def test_only_integers_refuse_to_be_divided_by_zero(divide):
    assert helper(divide)(-7, 2) == divide(-7, 2)
    with pytest.raises(ZeroDivisionError):
        helper(divide)(100, 0)
    assert not np.isfinite(helper(divide)(100.0, 0.0))


def test_every_kind_of_parameter_binds_as_in_python():
    def mixed(a, b=2, *rest, c=3.5, d=None):
        return a + 10 * b + 100 * len(rest) + c + (0 if d is None else d)

    compiled = helper(mixed)

    def calls(f):
        return f(1), f(1, c=0.5), f(b=4, a=1), f(1, 2, 3, 4, d=7)

    assert calls(compiled) == helper(lambda: helper_calls(compiled))() == calls(mixed)


@helper
def helper_calls(f):
    return f(1), f(1, c=0.5), f(b=4, a=1), f(1, 2, 3, 4, d=7)


@pytest.mark.parametrize("mark", [helper, lambda function: function])
@pytest.mark.parametrize(
    ("cost", "expected"),
    [
        (lambda x: 2**60 + x[0], 2**60 + 1),
        (lambda x: (x[0] + 0.5,), 1.5),
        (lambda x: x[:1] + 2**60, 2**60 + 1),
        (lambda x: x[0] > 0, 1),
    ],
)
def test_a_cost_is_exact_and_may_come_in_a_tuple_or_an_array(mark, cost, expected):
    assert value_of(mark(cost)) == (float(expected), expected)


@pytest.mark.parametrize("mark", [helper, lambda function: function])
@pytest.mark.parametrize("cost", [lambda x: x, lambda x: (1, 2), lambda x: None])
def test_anything_else_is_refused(mark, cost):
    with pytest.raises(heurx.HeurxError, match="one real number"):
        value_of(mark(cost))


def test_a_function_gets_an_array_whatever_its_source_unless_it_asks_for_a_list():
    def cost(x):
        return (x[0] > 0) + (x[1] > 0) + (x[2] > 0)

    assert (value_of(cost)[0], value_of(cost, as_list=True)[0]) == (1, 2)


@pytest.mark.parametrize(
    ("cost", "told"),
    [
        (lambda x: WEIGHTS[0] * x[0], r"the global WEIGHTS holds a list(?s:.*)WEIGHTS = np.array\(WEIGHTS\)"),
        (lambda x: RATES["day"], "the global RATES holds a dict"),
        (lambda x: value_of(x), "calls value_of, which is not marked"),
        (lambda x: x.nothing, "Unknown attribute 'nothing'(?s:.*)remove the function's decorator"),
    ],
)
def test_a_functions_compile_error_speaks_of_the_function(cost, told):
    with pytest.raises(CompileError, match=told) as caught:
        value_of(helper(cost))
    assert "test_python_meaning.py, line" in str(caught.value)
    assert not {"method", "class", "reflected"} & set(str(caught.value).split())


def test_args_are_data_of_any_size():
    @helper
    def cost(x, weights, offset):
        return weights[-1] * x[0] + offset

    assert value_of(cost, args=(np.arange(3.0), 1))[0] == 3
    before = heurx.overhead.compilations
    assert value_of(cost, args=(np.arange(90.0), 5))[0] == value_of(cost.py_func, args=([89], 5))[0] == 94
    assert heurx.overhead.compilations == before
    with pytest.raises(CompileError, match="argument 2 is a list"):
        value_of(cost, args=([1.0], 0))
