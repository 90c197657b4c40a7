import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from heurx import overhead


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
