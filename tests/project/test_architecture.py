"""The rules of the layout, checked on the source."""

import ast
import re
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from heurx.plugins import bundled, installed

ROOT = Path(__file__).parents[2]
PLUGINS = sorted(path.parent for path in ROOT.glob("plugins/*/pyproject.toml"))
PUBLIC_MODULES = {
    "heurx",
    "heurx.files",
    "heurx.plugins",
    "heurx.errors",
    "heurx.options",
    "heurx.cli.output",
}
# Only these extend another plugin.
EXTENDS = {
    "course": {"heurx_study", "heurx_stats"},
    "dask": {"heurx_study"},
    "report": {"heurx_study", "heurx_stats"},
    "routing": {"heurx_model"},
    "study": {"heurx_stats"},
}
# A folder of core imports only from the layers before its own.
LAYERS = [
    {"errors", "collector"},
    {"options"},
    {"compiler", "files", "plugins"},
    {"protocols"},
    {"engine"},
    {"local_search"},
    {"encodings"},
    {"composition"},
    {"space"},
    {"functions"},
    {"checks", "scaffold"},
    {"cli", "plugin"},
    {"__init__", "__main__"},
]


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())


def imports(folder):
    """(file, module) for every absolute import."""
    for path in (folder / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield path, node.module


def packages_used(folder):
    own = {path.name for path in (folder / "src").iterdir()}
    return {module.partition(".")[0] for _, module in imports(folder)} - own - sys.stdlib_module_names


def test_core_imports_no_plugin_and_keeps_numba_in_its_backend():
    assert not [name for name in packages_used(ROOT / "core") if name.startswith("heurx")]
    low_level = {
        path.parent.name for path, module in imports(ROOT / "core") if re.match("numba|llvm", module)
    }
    assert low_level == {"backend"}


def test_core_is_layered():
    level = {name: index for index, layer in enumerate(LAYERS) for name in layer}
    upward = []
    for path, module in imports(ROOT / "core"):
        own = path.relative_to(ROOT / "core/src/heurx").parts[0].removesuffix(".py")
        if module.startswith("heurx.") and (other := module.split(".")[1]) != own:
            upward += [f"{own}/{path.name} imports {module}"] * (level[other] >= level[own])
    assert upward == []


@pytest.mark.parametrize("folder", PLUGINS, ids=lambda folder: folder.name)
def test_a_plugin_uses_only_what_a_third_party_can(folder):
    siblings = {name for name in packages_used(folder) if name.startswith("heurx_")}
    assert siblings <= EXTENDS.get(folder.name, set())
    assert not packages_used(folder) & {"numba", "llvmlite"}
    outside = {module for _, module in imports(folder) if module.partition(".")[0] in {"heurx", *siblings}}
    assert outside <= PUBLIC_MODULES | siblings


@pytest.mark.parametrize("folder", [ROOT / "core", *PLUGINS], ids=lambda folder: folder.name)
def test_a_distribution_declares_what_it_imports_and_nothing_else(folder):
    about, providers = project(folder)["project"], metadata.packages_distributions()
    providers |= {
        next((f / "src").iterdir()).name: [project(f)["project"]["name"]] for f in [ROOT / "core", *PLUGINS]
    }
    extras = [text for extra in about.get("optional-dependencies", {}).values() for text in extra]
    declared = {canonicalize_name(Requirement(text).name) for text in about["dependencies"] + extras}
    assert declared == {canonicalize_name(providers[package][0]) for package in packages_used(folder)}


def test_the_root_lists_every_plugin_by_path():
    root, names = project(ROOT), [folder.name for folder in PLUGINS]
    by_path = ["heurx @ {root:uri}/core", *(f"heurx-{name} @ {{root:uri}}/plugins/{name}" for name in names)]
    assert root["project"]["dependencies"] == by_path
    assert list(root["tool"]["uv"]["sources"]) == ["heurx", *(f"heurx-{name}" for name in names)]
    assert root["tool"]["mypy"]["files"] == ["core/src", *(f"plugins/{name}/src" for name in names)]


def test_core_knows_where_each_bundled_problem_search_and_command_lives():
    for hook in ("heurx_problems", "heurx_searches", "heurx_commands"):
        for found in installed().entries(hook):
            if (folder := found.plugin.distribution.removeprefix("heurx-")) in [f.name for f in PLUGINS]:
                assert bundled.folder_of(found.entry.name) == folder


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = [line for line in (ROOT / "README.md").read_text().splitlines() if "bin/pytest" in line]
    assert command in (ROOT / ".ci/run").read_text()
