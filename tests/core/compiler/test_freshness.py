"""Compiled code gives what its Python source would give now, whatever it reads or calls."""

import gc
import os
import random
import subprocess
import sys
import textwrap
import weakref

import pytest

import heurx
from heurx.compiler import programs

PRELUDE = """
import collections, enum, functools, types
import numba, numpy as np, heurx
from numba import njit, extending
from numba.experimental import jitclass
"""
# Each is a definition, an expression that gives 1, and an edit after which it gives 7.
DATA = {
    "number": ("K = 1", "K", "K = 7"),
    "callee": ("K = 1\nf = njit(lambda: K)\ng = njit(lambda: f())\ng()", "g()", "K = 7"),
    "large array in place": ("A = np.ones((400, 400))", "A[3, 3]", "A *= 7"),
    "rebound array": ("A = np.ones(3)", "A[-1]", "A = np.full(50, 7.0)"),
    "column": ("M = np.ones((4, 4))\nA = M[:, 1]", "A[2]", "M[2, 1] = 7"),
    "reshaped": ("A = np.zeros((1, 7))", "A.shape[0]", "A.shape = 7, 1"),
    "module": ("m = types.ModuleType('sched')\nm.K = 1", "m.K", "m.K = 7"),
    "class": ("class C:\n    class D:\n        K = 1", "C.D.K", "C.D.K = 7"),
    "object": ("o = types.SimpleNamespace(a=np.ones(2), log=[])", "o.a[0]", "o.a = np.full(2, 7.0)"),
    "default": ("f = njit(lambda a=1: a)", "f()", "f.py_func.__defaults__ = (7,)"),
    "keyword default": ("f = heurx.helper(lambda *, a=1: a)", "f()", "f.py_func.__kwdefaults__['a'] = 7"),
    "partial": (
        "f = functools.partial(njit(lambda a, b, c: a * b * c), 1, c=1)",
        "f(1)",
        "f.keywords['c'] = 7",
    ),
    "nested tuple": ("T = ('a', (2.0, np.ones(2)))", "T[1][1][0]", "T = ('a', (3.0, np.full(1, 7.0)))"),
    "named tuple": ("P = collections.namedtuple('P', 'a b')\np = P(1, [])", "p.a", "p = P(7, [])"),
    "structured": ("R = np.ones(2, [('a', 'i4'), ('b', 'f8')])", "R[1].b", "R['b'] = 7"),
    "closure": (
        "def make(k):\n    return njit(lambda: k)\nf, g = make(0), make(1)",
        "f() + g()",
        "f = make(6)",
    ),
    "comprehension": ("K = 1", "[K * i for i in range(2)][1]", "K = 7"),
    "cfunc": ("K = 1\nf = numba.cfunc('int64(int64)')(lambda a: a * K)", "f(1)", "K = 7"),
    "jitable": ("K = 1\nf = extending.register_jitable(lambda: K)", "f()", "K = 7"),
}
CODE = {
    "type": ("K = 1", "K", "K = 7.0"),
    "code": ("f = njit(lambda: 1)", "f()", "f.py_func.__code__ = (lambda: 7).__code__"),
    "shadowed builtin": ("", "abs(-1)", "abs = njit(lambda a: 7)"),
    "enum": ("E = enum.IntEnum('E', {'A': 1})", "E.A.value", "E = enum.IntEnum('E', {'A': 7})"),
    "text": ("S = 'a'", "len(S)", "S = 'abcdefg'"),
    "signature": ("f = njit('i8(f8)')(lambda a: a)", "1 + 12 * f(0.5)", "f = njit('f8(f8)')(f.py_func)"),
    "literal index": ("T, K = (1, 'a', 7), 0", "T[K]", "K = 2"),
    "functions": ("F = (njit(lambda: 1), 'a')", "F[0]()", "F = (njit(lambda: 7), 'a')"),
    "table of functions": (
        "K = 1\nF = njit('f8(f8)')(lambda a: a + K), njit('f8(f8)')(lambda a: a)",
        "F[x[0]](0.0)",
        "K = 7",
    ),
    "recursion": ("K = 1\n@njit\ndef f(n):\n    return K if n == 0 else f(n - 1)\nf(1)", "f(3)", "K = 7"),
    "generator": ("K = 1\n@njit\ndef f():\n    yield K", "next(f())", "K = 7"),
    "alias": (
        "m = types.ModuleType('m')\nm.K = 1\n@njit\ndef f():\n    n = m\n    return n.K",
        "f()",
        "m.K = 7",
    ),
    "vectorize": ("K = 1\nf = numba.vectorize(['f8(f8)'])(lambda a: a * K)", "f(1.0)", "K = 7"),
    "guvectorize": (
        "A = np.ones(1)\n@numba.guvectorize(['(f8[:], f8[:])'], '(n)->(n)')\n"
        "def g(a, out):\n    out[0] = A[0]\n"
        "@njit\ndef f(a):\n    g(a, a)\n    return a[0]",
        "f(np.zeros(1))",
        "A[0] = 7",
    ),
    "overload": (
        "K = 1\ndef f(): ...\n@extending.overload(f)\ndef _():\n    return lambda: K",
        "f()",
        "K = 7",
    ),
    "overloaded method": (
        "K = 1\n@extending.overload_method(numba.types.Integer, 'heurx_test')\n"
        "def _(a):\n    return lambda a: K",
        "len(x).heurx_test()",
        "K = 7",
    ),
    "overloaded builtin": (
        "K = 1\n@extending.overload(ascii)\ndef _(a):\n    return lambda a: K",
        "ascii(x)",
        "K = 7",
    ),
    "intrinsic": (
        "K = 1\n@extending.intrinsic\ndef f(context):\n"
        "    return numba.int64(), lambda c, *_: c.get_constant(numba.int64, K)",
        "f()",
        "K = 7",
    ),
    "jitclass": (
        "K = 1\n@jitclass\nclass C:\n    a: int\n    def __init__(self):\n        self.a = K",
        "C().a",
        "K = 7",
    ),
    "objmode": (
        "L = [1]\n@njit\ndef f():\n    with numba.objmode(a='int64'):\n        a = sum(L)\n    return a",
        "f()",
        "L.append(6)",
    ),
}


def cell(source):
    names = {"__name__": "__main__"}
    exec(PRELUDE + textwrap.dedent(source), names)
    return names


def value_of(cost):
    """What the search's own compiled call gives."""
    return heurx.CostFunction(cost, heurx.Bits(3)).solution().evaluate()


@pytest.mark.filterwarnings("ignore:First-class function")
@pytest.mark.parametrize("form", [*DATA, *CODE])
def test_an_edit_is_seen_and_new_data_compiles_nothing(form):
    definition, expression, edit = (DATA | CODE)[form]
    names = cell(f"{definition}\n@njit\ndef cost(x):\n    return {expression}")
    assert value_of(names["cost"]) == 1
    exec(edit, names)
    before = heurx.overhead.compilations
    assert value_of(names["cost"]) == 7
    assert (heurx.overhead.compilations == before) == (form in DATA)
    before = heurx.overhead.compilations
    assert value_of(names["cost"]) == 7
    assert heurx.overhead.compilations == before


@pytest.mark.parametrize("form", ["callee", "partial", "vectorize"])
def test_interpreted_code_sees_edits_behind_numbas_decorators_too(form):
    definition, expression, edit = (DATA | CODE)[form]
    names = cell(f"{definition}\ninner = heurx.helper(lambda: {expression})\ncost = njit(lambda x: inner())")
    with heurx.interpreted():
        assert value_of(names["cost"]) == 1
        exec(edit, names)
        assert value_of(names["cost"]) == 7


def test_a_part_that_exists_sees_edits_in_the_parts_that_it_holds():
    names = cell("""
        K, A = 1, np.zeros(1)
        @heurx.compiled
        class Inner:
            def value(self):
                return K + A[0]
        @heurx.compiled
        class Outer:
            inner: Inner
            def value(self):
                return self.inner.value()
        outer = Outer(Inner())
    """)
    for edit, expected in [
        ("", 1),
        ("K = 2", 2),
        ("A[0] = 1", 3),
        ("K = 0.5", 1.5),
        ("Inner.value = lambda _: 9", 9),
    ]:
        exec(edit, names)
        assert names["outer"].value() == expected


MODULE = """
import numba, numpy as np, heurx
SCALE, TABLE = {scale}, np.arange({size}.0)

@{mark}
def inner(a):
    return a {operator} SCALE + TABLE[-1]

def make(offset):
    return {closure_mark}(lambda x: inner(2.0) + offset)
"""
MARKS = ["numba.njit", "heurx.helper", "numba.extending.register_jitable", "numba.njit('f8(f8)')"]
EDITOR = """
import importlib, random, sys, numpy as np, heurx, sched
from pathlib import Path

rng, texts = random.Random(sys.argv[1]), sys.argv[2:]
offset, cost = 0, sched.make(0)
for _ in range(25):
    match rng.randrange(6):
        case 0: sched.SCALE = rng.choice([2, 3, 0.5])
        case 1: sched.TABLE *= rng.randrange(2, 9)
        case 2: sched.TABLE = np.arange(rng.randrange(2, 400) * 2.0)[:: rng.choice([1, 2])]
        case 3: cost = sched.make(offset := rng.randrange(100))
        case 4:
            Path("sched.py").write_text(rng.choice(texts))
            importlib.reload(sched)
    inner = getattr(sched.inner, "py_func", sched.inner)
    compiled = heurx.CostFunction(cost, heurx.Bits(3)).solution().evaluate()
    assert compiled == inner(2.0) + offset
"""


def test_random_edits_between_runs_and_between_processes_always_give_pythons_answer(tmp_path):
    rng = random.Random(1)
    texts = [
        MODULE.format(
            scale=rng.randrange(9),
            size=rng.randrange(2, 9),
            mark=mark,
            operator=operator,
            closure_mark=closure,
        )
        for mark in MARKS
        for operator, closure in [("+", "numba.njit"), ("*", "heurx.helper")]
    ]
    environment = os.environ | {"HEURX_CACHE": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    for seed in range(3):
        (tmp_path / "sched.py").write_text(rng.choice(texts))
        subprocess.run(
            [sys.executable, "-c", EDITOR, str(seed), *texts], cwd=tmp_path, env=environment, check=True
        )


def test_what_only_numba_understands_is_never_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("HEURX_CACHE", str(tmp_path))
    for form in ("vectorize", "overload", "jitclass"):
        definition, expression, _ = CODE[form]
        assert value_of(cell(f"{definition}\ncost = njit(lambda x: {expression})")["cost"]) == 1
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"heurx_entry" not in stored


def test_compiled_functions_keep_no_data_and_little_code_alive(monkeypatch):
    monkeypatch.setattr(programs, "_KEPT_IN_MEMORY", 0)
    monkeypatch.setattr(programs, "_programs", type(programs._programs)())
    kept = []
    for number in range(4):
        names = cell(f"A = np.ones(9)\nf = njit(lambda: A[0])\ncost = njit(lambda x: f() + {number})")
        solution = heurx.CostFunction(names["cost"], heurx.Bits(3)).solution()
        assert solution.evaluate() == 1 + number
        kept += [weakref.ref(names["A"]), weakref.ref(solution.function.of_copy._program)]
    del names, solution
    gc.collect()
    assert not any(reference() is not None for reference in kept)
