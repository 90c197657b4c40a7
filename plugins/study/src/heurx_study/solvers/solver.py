"""A solver as the user gave it, in a form that travels to workers."""

import inspect
import os
import re
import shlex
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import attrs
import cloudpickle

from heurx import Budget, checksum_of, code_files, local_object
from heurx.errors import HeurxError, InputError, suggest
from heurx.options import options_of
from heurx_study.design.factors import in_words
from heurx_study.execution.identity import digest_of_file

Given: TypeAlias = str | Sequence[str] | Callable[..., Any]
"""A command line, its words, `FILE.py:FUNCTION` or a function."""

OF_THE_RUN = ("instance", "seed", *options_of(Budget))
_FUNCTION = re.compile(r"(?!\S+\s+-)[^{}]+\.py:\w+")
_PLACEHOLDER = re.compile(r"\{(\{[\w-]+\})\}|\{([A-Za-z_][\w-]*)\}")


@attrs.frozen(kw_only=True)
class Solver:
    """It has `words`, or a `function` that is a `FILE.py:FUNCTION` or pickled.

    `takes` names the values that it can be given, or is None if it takes any; it `needs` some of them.
    `digest` changes with the command and the files that it names, or with the function and its data.
    """

    name: str
    words: Sequence[str] = ()
    function: str | bytes = ""
    takes: frozenset[str] | None
    needs: frozenset[str] = frozenset()
    digest: str
    files: Sequence[str] = ()
    folder: str = attrs.field(factory=os.getcwd)

    @property
    def shown(self) -> str:
        return shlex.join(self.words) or (self.function if isinstance(self.function, str) else "a function")

    def values(self, options: Mapping[str, Any], budget: Mapping[str, Any]) -> dict[str, Any]:
        """The limits and the solver's own parameters, checked against what it takes."""
        given = {key.partition(".")[2]: value for key, value in options.items() if key.startswith("solver.")}
        for name in given:
            self.require_parameter(name)
        for name in sorted(self.needs - {"instance", "seed", "data", *budget, *given}):
            fix = f"add {name} to the budget" if name in OF_THE_RUN else f'set the option "solver.{name}"'
            raise InputError(f"the solver {self.name} needs a value for {name}", fix)
        return {**budget, **given}

    def require_parameter(self, name: str) -> None:
        if name in (*OF_THE_RUN, "data") or (self.takes is not None and name not in self.takes):
            own = (self.takes or frozenset()) - {*OF_THE_RUN, "data"}
            fix = suggest(name, own) if own else f"give the command a {{{name}}}, or the function a keyword"
            raise InputError(f"the solver {self.name} has no parameter {name!r}", fix)

    def command(self, values: Mapping[str, Any]) -> list[str]:
        """Values go into words that are already split, so none can become a second argument."""

        def filled(found: re.Match[str]) -> str:
            value = found[1] or values[_plain(found[2])]
            return in_words(int(value) if isinstance(value, float) and value.is_integer() else value)

        return [_PLACEHOLDER.sub(filled, word) for word in self.words]


def solver_of(name: str, given: Given) -> Solver:
    if callable(given):
        try:
            pickled = cloudpickle.dumps(given)
        except Exception as error:
            problem = f"the solver {name} cannot be sent to a worker: {error}"
            raise InputError(problem, "put it in a file, and give FILE.py:FUNCTION") from None
        return _with_signature(
            Solver(name=name, function=pickled, takes=None, digest=checksum_of(given)), given
        )
    if isinstance(given, str) and _FUNCTION.fullmatch(given.strip()):
        return _from_file(name, str(Path(given.strip()).expanduser().absolute()))
    return _from_command(name, _split(given) if isinstance(given, str) else [str(word) for word in given])


def keywords_of(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """By their names in a study. The first parameter is the instance, unless it has another known name."""
    parameters = list(inspect.signature(function).parameters.values())
    names = ["**" if each.kind is each.VAR_KEYWORD else _plain(each.name) for each in parameters]
    if names and "instance" not in names and names[0] not in (*OF_THE_RUN, "data", "**"):
        names[0] = "instance"
    return {
        name: each
        for name, each in zip(names, parameters, strict=True)
        if each.kind is not each.VAR_POSITIONAL
    }


def _from_file(name: str, choice: str) -> Solver:
    try:
        function = local_object(choice)
    except HeurxError:
        # Its runs record why it cannot be loaded, and the other algorithms' go on.
        function = None
    files = [str(file) for file in code_files(choice)]
    digest = checksum_of(choice.rpartition(":")[2], callable(function), [*map(digest_of_file, files)])
    solver = Solver(name=name, function=choice, takes=None, digest=digest, files=files)
    return _with_signature(solver, function) if callable(function) else solver


def _with_signature(solver: Solver, function: Callable[..., Any]) -> Solver:
    keywords = keywords_of(function)
    needs = frozenset(name for name, each in keywords.items() if each.default is each.empty) - {"**"}
    return attrs.evolve(solver, takes=None if "**" in keywords else frozenset(keywords), needs=needs)


def _from_command(name: str, words: list[str]) -> Solver:
    if not words or _PLACEHOLDER.search(words[0]):
        raise InputError(
            f"the solver {name} has no fixed program", f'write --solver "{name}=PROGRAM {{instance}}"'
        )
    words = [str(Path(word).expanduser()) if word.startswith("~/") else word for word in words]
    program = shutil.which(words[0]) or words[0]
    if os.name == "nt" and program.lower().endswith((".bat", ".cmd")):
        problem = f"{program} is a batch file, whose arguments Windows would read as commands"
        raise InputError(problem, "call the program itself, or a Python script")
    names = frozenset(_plain(found[2]) for word in words for found in _PLACEHOLDER.finditer(word) if found[2])
    if "data" in names:
        raise InputError("only a function can take {data}", "give the command {instance}")
    named = [word for word in (program, *words[1:]) if os.access(word, os.R_OK) and Path(word).is_file()]
    files = [str(file) for word in named for file in code_files(f"{word}:") or [Path(word).absolute()]]
    digest = checksum_of(words, [*map(digest_of_file, files)])
    return Solver(name=name, words=words, takes=names, needs=names, digest=digest, files=files)


def _split(line: str) -> list[str]:
    """As a POSIX shell would, except that Windows keeps its backslashes."""
    try:
        return shlex.split(line.replace("\\", "/") if os.name == "nt" else line)
    except ValueError as error:
        raise InputError(f"cannot split the command {line!r}: {error}", "close every quote") from None


def _plain(name: str) -> str:
    return name.lower().replace("-", "_")
