import collections
import dataclasses
import enum
import functools
import logging
import os
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import attrs
import numba
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import heurx


def closure(data):
    return lambda x: (data, x.sum())[1]


def in_a_module(source):
    def make(number):
        namespace = {"__name__": "mine", "DATA": np.array([number]), "heurx": heurx, "numba": numba}
        exec(f"import functools, numpy as np\n{source}", namespace)
        return namespace["cost"]

    return make


class Callable:
    def __init__(self, data):
        self.data, self.lock, self.log = data, threading.Lock(), logging.getLogger("mine")

    def __call__(self, x):
        return self.data


class Forgetful(Callable):
    def __getstate__(self):
        return {}


@attrs.frozen
class Slotted:
    data: float

    def cost(self, x):
        return self.data


@dataclasses.dataclass
class Record:
    data: float
    more: list = dataclasses.field(default_factory=list)


def cyclic(number):
    loop = [number]
    loop.append({"back": loop})
    return loop


Point = collections.namedtuple("Point", "x y")
DATA = {
    "array": lambda n: np.array([0.0, n]),
    "column": lambda n: np.array([[0, n], [0, 5]])[:, 1],
    "masked": lambda n: np.ma.array([1, 2], mask=[n == 1, n == 2]),
    "structured": lambda n: np.array([(n, "a")], dtype=[("n", "i8"), ("name", "U3")]),
    "objects": lambda n: np.array([{"a": n}]),
    "frame": lambda n: pd.DataFrame({"name": ["a", "b"], "value": [0, n]}),
    "text in a frame": lambda n: pd.DataFrame({"name": ["a", str(n)]}),
    "index": lambda n: pd.Series([1, 2], index=[0, n]),
    "sparse": lambda n: scipy.sparse.csr_array(n * np.eye(3)),
    "set": lambda n: {"a", "b", ("c", frozenset({"d", str(n)}))},
    "nesting": lambda n: [{"a": 1, "b": 2}] if n == 1 else [{"a": 1}, "b", 2],
    "repeats": lambda n: (lambda a, b: [a, b, (a, b)[n - 1]])([1], [2]),
    "deque": lambda n: collections.deque([n]),
    "defaultdict": lambda n: collections.defaultdict(lambda: n),
    "named tuple": lambda n: Point(0, n),
    "dataclass": Record,
    "enum": lambda n: enum.Enum("Kind", {"A": n}).A,
    "path": lambda n: Path(f"{n}.txt"),
    "range": range,
    "view": lambda n: {1: n}.values(),
    "cycle": cyclic,
    "generator of numbers": np.random.default_rng,
}
COSTS = {name: (lambda n, make=make: closure(make(n))) for name, make in DATA.items()} | {
    "default": lambda n: lambda x, n=n: n,
    "keyword": lambda n: lambda x, *, n=n: n,
    "object": Callable,
    "own state": Forgetful,
    "method": lambda n: Slotted(n).cost,
    "method of an array": lambda n: np.array([n, 1.0]).dot,
    "partial": lambda n: functools.partial(np.dot, [n, 1]),
    "global": in_a_module("def cost(x): return DATA[0]"),
    "callee": in_a_module("def inner(): return [DATA[0] for _ in 'a']\ndef cost(x): return inner()[0]"),
    "cached": in_a_module("@functools.cache\ndef inner(): return DATA[0]\ndef cost(x): return inner()"),
    "class": in_a_module("class A:\n @property\n def v(self): return DATA[0]\ndef cost(x): return A().v"),
    "eval": in_a_module("def cost(x): return eval('DA' + 'TA')[0]"),
    "helper": in_a_module("@heurx.helper\ndef cost(x): return DATA[0]"),
    "njit": in_a_module("@numba.njit\ndef inner(): return DATA[0]\n@numba.njit\ndef cost(x): return inner()"),
    "vectorize": in_a_module(
        "@numba.vectorize\ndef inner(v): return DATA[0]\ndef cost(x): return inner(x)[0]"
    ),
    "text in the code": lambda n: in_a_module(f"def cost(x): return len('{'a' * n}')")(0),
}


def checksum(cost, **more):
    return heurx.CostFunction(cost, heurx.Bits(2), **more).checksum()


@pytest.mark.parametrize("make", COSTS.values(), ids=COSTS)
def test_a_cost_function_is_known_by_the_data_that_it_reaches(make):
    assert checksum(make(1)) == checksum(make(1)) != checksum(make(2))
    assert checksum(sum, violation=make(1)) != checksum(sum, violation=make(2))


def test_checksums_are_the_same_in_every_process():
    script = (
        "import runpy, sys; names = runpy.run_path(sys.argv[1], run_name='mine')\n"
        "print([names['checksum'](make(1)) for make in names['COSTS'].values()])"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, __file__], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


@pytest.mark.parametrize(
    "make", [lambda: sqlite3.connect(":memory:"), lambda: (n for n in "a"), lambda: {object()}]
)
def test_what_cannot_be_looked_into_equals_nothing(make):
    cost = closure(make())
    assert "+unknown:" in checksum(cost) != checksum(cost)


def test_a_function_that_counts_its_calls_replays_and_one_with_other_data_does_not():
    calls, weights = [], np.arange(1.0, 7.0)

    def cost(x):
        calls.append(1)
        return 1 + weights @ x + weights[0]

    problem = heurx.CostFunction(cost, heurx.Bits(6))
    with heurx.interpreted():
        result = heurx.compose(problem, "hill-climbing").run(max_evaluations=40, seed=1)
        assert heurx.replay(result, problem=problem).objective == result.objective
        weights[0] = 9
        with pytest.raises(heurx.InputError, match="has changed"):
            heurx.replay(result, problem=problem)


def test_a_local_file_gets_its_own_neighbours_afresh_and_is_known_by_them(tmp_path):
    for name in "ab":
        (folder := tmp_path / name / "tools").mkdir(parents=True)
        (folder / "late.py").write_text("from . import deep")
        (folder / "deep.py").touch()
        (folder.parent / "unused.py").touch()
        (folder.parent / "sizes.py").write_text(f"SIZE = {2 + (name == 'b')}")
        (folder.parent / "p.py").write_text(
            "import importlib, json, numpy, heurx\n"
            "def cost(x):\n    from tools import late\n"
            "def load(_):\n"
            "    return heurx.CostFunction(cost, heurx.Bits(importlib.import_module('sizes').SIZE))"
        )

    def size(name):
        return heurx.compose(f"{tmp_path / name / 'p.py'}:load").instance.encoding.size

    assert [size("a"), size("b"), size("a")] == [2, 3, 2]
    (tmp_path / "a" / "sizes.py").write_text("SIZE = 7")
    assert size("a") == 7
    files = heurx.code_files(f"{tmp_path / 'a' / 'p.py'}:load")
    assert {file.relative_to(tmp_path).as_posix() for file in files} == {
        f"a/{name}.py" for name in ("p", "sizes", "tools/late", "tools/deep")
    }
