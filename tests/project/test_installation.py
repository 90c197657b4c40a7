"""Installs outside the checkout, as users do."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from uv import find_uv_bin

ROOT = Path(__file__).parents[2]
TABU = ["compose", "--problem", "tsp", "--search", "tabu", "--max-evaluations", "1000", "--json"]


class Environment:
    """A new environment without heurx. It borrows the other libraries from this one, to save time."""

    def __init__(self, folder, libraries):
        self.folder, self.python = folder, folder / "env/bin/python"
        self.uv("venv", "-p", sys.executable, folder / "env")
        (site,) = folder.glob("env/lib/*/site-packages")
        (site / "libraries.pth").write_text(str(libraries))

    def uv(self, *arguments):
        subprocess.run([find_uv_bin(), "-q", *arguments], cwd=self.folder, check=True)

    def install(self, *requirements):
        self.uv("pip", "install", "--no-deps", "-p", self.python, *requirements)

    def heurx(self, *arguments):
        command = [self.python.with_name("heurx"), *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def distributions(self):
        listed = json.loads(self.heurx("plugins", "--json").stdout)
        assert listed["failed"] == []
        return {distribution["name"] for distribution in listed["distributions"]}


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    for installed in Path(sysconfig.get_path("purelib")).iterdir():
        if "heurx" not in installed.name:
            (folder / installed.name).symlink_to(installed)
    return folder


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("core", "plugins"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def test_built_wheels_run_the_main_command_and_a_missing_search_is_named(tmp_path, libraries, source):
    environment = Environment(tmp_path, libraries)
    for folder in ("core", "plugins/tsp", "plugins/tabu"):
        environment.uv("build", "--wheel", "--out-dir", tmp_path / "dist", source / folder)
    environment.install(*tmp_path.glob("dist/*.whl"))
    assert environment.distributions() == {"heurx", "heurx-tsp", "heurx-tabu"}
    assert json.loads(environment.heurx(*TABU).stdout)["feasible"]
    refused = environment.heurx(*TABU, "--search", "sa")
    assert refused.returncode == 2 and "heurx-sa" in refused.stderr

    environment.install(source / "plugins/sa")
    assert "reheat_after" in environment.heurx("describe", "sa").stdout


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_plugins_install_from_subdirectories_of_a_git_url(tmp_path, libraries, source):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "All"]):
        subprocess.run(["git", *arguments], cwd=source, check=True)
    environment = Environment(tmp_path, libraries)
    environment.install(
        *(f"git+{source.as_uri()}#subdirectory={f}" for f in ("core", "plugins/tsp", "plugins/tabu"))
    )
    assert json.loads(environment.heurx(*TABU).stdout)["feasible"]
