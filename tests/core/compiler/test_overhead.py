import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from numba.core.compiler_lock import global_compiler_lock

from heurx import helper, overhead
from heurx.compiler import programs


@pytest.mark.parametrize(("wrap", "charged"), [(lambda job: job, 0), (overhead.shared, 5)])
def test_another_thread_stops_the_clock_only_if_it_shares_the_account(monkeypatch, wrap, charged):
    now = [0.0]
    monkeypatch.setattr(sys.modules["heurx.compiler.overhead"], "now", lambda: now[0])

    def compile_for_five_seconds():
        with overhead():
            now[0] += 5

    before = overhead.seconds()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(wrap(compile_for_five_seconds)).result()
    assert overhead.seconds() - before == pytest.approx(charged)


def test_cached_code_runs_while_another_thread_holds_the_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("HEURX_CACHE", str(tmp_path))
    triple = helper(lambda value: 3 * value)
    assert triple(1) == 3
    with ThreadPoolExecutor(1) as pool, programs._compiling, global_compiler_lock:
        assert pool.submit(triple, 2).result(60) == 6
        monkeypatch.setattr(programs, "_programs", type(programs._programs)())
        assert pool.submit(triple, 3).result(60) == 9
