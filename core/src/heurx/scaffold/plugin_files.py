"""Fills in the templates of a plugin, and writes them."""

import re
from importlib import metadata, resources
from pathlib import Path
from string import Template

import attrs

from heurx.errors import InputError
from heurx.files import write_atomically
from heurx.plugins import installed
from heurx.plugins.bundled import folder_of

_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_LONGEST_NAME = 40
_OWN_NEIGHBOURHOOD = """

@hookimpl
def heurx_neighbourhoods() -> list[Entry]:
    return [Entry("swap", "$package.problem:${Class}Swap", "Two workers trade tasks.", fits="$name")]
"""


@attrs.frozen
class Kind:
    """The plugin for one role. `search` uses that role, and `fits` is what its template is written for."""

    role: str
    summary: str
    search: str = "hill-climbing"
    fits: str | None = None

    def example(self, name: str) -> str:
        if self.role == "problem":
            return f"heurx compose --problem {name}"
        search = "" if self.role == "search" else f" --search {self.search}"
        return f"heurx compose --problem tsp --instance uniform:50{search} --{self.role} {name}"


KINDS = {
    kind.role: kind
    for kind in (
        Kind("problem", "Gives each worker one task, at the least total cost."),
        Kind("neighbourhood", "Three items change places.", fits="permutation"),
        Kind("acceptance", "Accepts with probability 1 / (1 + exp(delta / T)).", "sa"),
        Kind("cooling", "T falls along a power of the share that is left.", "sa"),
        Kind("tabu-memory", "Forbids putting back the last few attributes dropped.", "tabu"),
        Kind("construction", "The given order, with a few random swaps.", fits="permutation"),
        Kind("crossover", "Each cycle of positions comes from either parent.", "ga", "permutation"),
        Kind("search", "Record-to-record travel."),
    )
}


def write_plugin(name: str, role: str, directory: Path | None) -> list[Path]:
    """The files written, with pyproject.toml first. None is written if any exists."""
    hook = "heurx_problems" if role == "problem" else installed().roles[role].hook
    _require_free(name, hook, KINDS[role])
    words = _words(name, hook, KINDS[role])
    words["more"] = Template(_OWN_NEIGHBOURHOOD).substitute(words) if role == "problem" else ""
    folder = Path(words["distribution"]) if directory is None else directory.expanduser()
    package = f"src/{words['package']}"
    templates = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{package}/__init__.py": "init.py",
        f"{package}/plugin.py": "plugin.py",
        f"{package}/{words['module']}.py": f"{role}.py",
        f"tests/test_{words['package']}.py": "test_problem.py" if role == "problem" else "test_operator.py",
    }
    for path in templates:
        if (folder / path).exists():
            raise InputError(f"{folder / path} exists already", "give another --directory")
    for path, template in templates.items():
        text = resources.files(__package__).joinpath("templates", f"{template}.in").read_text("utf-8")
        write_atomically(folder / path, Template(text).substitute(words))
    return [folder / path for path in templates]


def _require_free(name: str, hook: str, kind: Kind) -> None:
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME or name in ("auto", "none", "all"):
        raise InputError(
            f"a plugin cannot be called {name!r}",
            f"use up to {_LONGEST_NAME} lower-case letters, digits and hyphens, as in job-shop",
        )
    if folder := folder_of(name.replace("_", "-")):
        raise InputError(f"the name {name!r} belongs to heurx-{folder}", "choose another")
    for found in installed().entries(hook):
        owner = found.plugin.distribution
        if (found.entry.name, found.entry.fits) == (name, kind.fits) and owner != _distribution(name):
            raise InputError(f"{owner} has a {kind.role} called {name!r} already", "choose another name")


def _distribution(name: str) -> str:
    return f"heurx-{name.replace('_', '-')}"


def _words(name: str, hook: str, kind: Kind) -> dict[str, str]:
    major, minor = map(int, metadata.version("heurx").split(".")[:2])
    host = f"heurx_{kind.search}" if kind.search != "hill-climbing" else ""
    return {
        "name": name,
        "distribution": _distribution(name),
        "package": _distribution(name).replace("-", "_"),
        "module": kind.role.replace("-", "_"),
        "Class": "".join(word.capitalize() for word in re.split("[-_]", name)),
        "hook": hook,
        "summary": kind.summary,
        "fits": f', fits="{kind.fits}"' if kind.fits else "",
        "search": "" if kind.role == "search" else f'"search": "{kind.search}", ',
        "host": f'\npytest.importorskip("{host}")\n' if host else "",
        "example": kind.example(name),
        "versions": f">={major}.{minor},<{major}.{minor + 1}",
    }
