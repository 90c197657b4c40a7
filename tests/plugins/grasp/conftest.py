import pytest

import heurx


@pytest.fixture(autouse=True)
def uncompiled():
    """These tests are of logic, and each composition would take seconds to compile."""
    with heurx.interpreted():
        yield
