import pytest
from click.testing import CliRunner

from heurx.cli.main import heurx
from study_support import toy_installed


@pytest.fixture(autouse=True)
def toy(tmp_path):
    with toy_installed(tmp_path / "site") as folder:
        yield folder


@pytest.fixture
def cli():
    def invoke(*arguments, status=0):
        result = CliRunner().invoke(heurx, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke
