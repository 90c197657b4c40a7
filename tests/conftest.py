import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of public benchmark instances, which the project does not redistribute."""
    if not os.environ.get("HEURX_DATA"):
        pytest.skip("HEURX_DATA does not point to the benchmark instances")
    return Path(os.environ["HEURX_DATA"])


@pytest.fixture(scope="session")
def peer_python():
    if not os.environ.get("HEURX_PEER_PYTHON"):
        pytest.skip("HEURX_PEER_PYTHON does not name a Python that has iohinspector and ortools")
    return os.environ["HEURX_PEER_PYTHON"]
