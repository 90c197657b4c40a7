import pytest

import heurx


@pytest.fixture
def quick_and_uncompiled(monkeypatch):
    monkeypatch.setattr("heurx_model.search.scales._FEWEST", 30)
    monkeypatch.setattr("heurx_model.search.scales._SAMPLES_PER_CELL", 0)
    with heurx.interpreted():
        yield
