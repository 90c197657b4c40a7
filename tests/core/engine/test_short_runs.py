import os
import subprocess
import sys
import traceback

import numpy as np
import pytest

import heurx
from heurx.engine import short_runs


def uneven(x):
    return np.inf if x[0] < x[1] - 2 else float(np.abs(np.diff(x)) @ np.arange(len(x) - 1))


@pytest.mark.parametrize("encoding", [heurx.Permutation(9), heurx.Reals(9, -3, 3)], ids=repr)
def test_a_short_run_compiles_nothing_and_walks_as_a_compiled_one(monkeypatch, encoding):
    def calls(allowance):
        monkeypatch.setattr(short_runs._allowance, "seconds", allowance)
        seen, callers = [], set()

        def cost(x):
            seen.append(x.tolist())
            callers.update(frame.f_globals["__name__"] for frame, _ in traceback.walk_stack(sys._getframe()))
            return uneven(x)

        heurx.minimize(cost, encoding, "sa", max_evaluations=1000, seed=1)
        return seen, "heurx.compiler.programs" in callers

    (short, compiled), (long, also_compiled) = calls(2.0), calls(0.0)
    assert (compiled, also_compiled) == (False, True)
    assert short == long


def test_the_users_function_is_not_interpreted_with_the_search(monkeypatch):
    monkeypatch.setattr(short_runs._allowance, "seconds", 2.0)
    wraps = heurx.helper(lambda value: value * 2**62)
    assert heurx.minimize(lambda x: wraps(4), heurx.Bits(2), "sa", max_evaluations=9).objective == 0
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError):
        heurx.minimize(lambda x: x.size / (0 * x[0]), heurx.Bits(2), "sa", max_evaluations=9)


def test_a_thousand_calls_from_an_empty_cache_import_no_compiler(tmp_path):
    script = (
        "import sys, heurx\n"
        "for encoding in heurx.Bits(50), heurx.Permutation(30), heurx.Reals(10, -1, 1):\n"
        "    heurx.minimize(lambda x: x[0] - x[1], encoding, max_evaluations=1000)\n"
        "assert not {'numba', 'llvmlite'} & sys.modules.keys()"
    )
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"HEURX_CACHE": str(tmp_path)}, check=True
    )
