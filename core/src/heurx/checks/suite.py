"""Which checks apply to which role, and how their failures are told."""

import linecache
import traceback
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from heurx.checks import neighbourhoods, operators, problems, runs, spelling, transfers, walks
from heurx.checks.fixture import Fixture, Inapplicable, shown
from heurx.checks.randomness import seeding
from heurx.checks.subjects import Subject, subjects_of
from heurx.compiler import interpreted
from heurx.composition.composition import compose
from heurx.composition.loading import problem_named
from heurx.errors import CompileError, ContractError, HeurxError
from heurx.plugins import installed

_CORE = str(Path(__file__).parents[1])
_ON_A_FIXTURE: Mapping[str, Mapping[str, Callable[[Fixture], None]]] = {
    "heurx_problems": {
        "solutions load, store and share nothing": problems.storage,
        "evaluate is repeatable and agrees with assess": problems.evaluation,
        "parse reverses export": problems.export,
        "solution files are read back": problems.solution_files,
        "greedy scores build valid solutions": problems.greedy_scores,
        "no attribute or default is misspelt": spelling.names,
    },
    "heurx_neighbourhoods": {
        "the seed fixes the moves": seeding,
        "deltas match recomputation, and moves keep solutions valid": walks.deltas,
        "a move can be made after others were priced": walks.deferred_moves,
        "snapshots undo moves": walks.undo,
        "random moves cover the listed ones": neighbourhoods.coverage,
        "attributes and touched sites are in range": neighbourhoods.attributes,
        "mutation keeps rows valid": neighbourhoods.mutation,
    },
    "heurx_constructions": {"solutions are valid": operators.constructions, "the seed fixes them": seeding},
    "heurx_crossovers": {
        "children are valid and parents unchanged": operators.children,
        "transfers are priced and listed rightly": transfers.transfers,
        "the seed fixes them": seeding,
    },
    "heurx_acceptance_criteria": {
        "it prefers improvements": operators.decisions,
        "the seed fixes it": seeding,
    },
    "heurx_cooling_schedules": {"it goes from the initial temperature to the final": operators.temperatures},
    "heurx_tabu_memories": {"it starts empty, and can forget": operators.forgetting},
}


@attrs.frozen
class Check:
    """One promise of one component. Call it: it returns a remark, or raises a `HeurxError`."""

    subject: Subject
    promise: str
    in_a_run: bool
    test: Callable[[], str | None] = attrs.field(repr=False)

    def __str__(self) -> str:
        return f"{self.subject}: {self.promise}"

    def __call__(self) -> str:
        __tracebackhide__ = True
        try:
            return self.test() or ""
        except Inapplicable as reason:
            return f"skipped: {reason}"
        except (ContractError, CompileError) as error:
            raise type(error)(f"{self.subject}: {error}") from None
        except HeurxError:
            raise
        except Exception as error:
            raise ContractError(f"{self.subject}: {_crash(error)}") from error


def checks_for(
    problem: Any,
    search: Any = "auto",
    instance: Any = None,
    *,
    seed: int = 0,
    compile: bool = True,
    **settings: Any,
) -> list[Check]:
    """The checks of a problem, and of the components chosen as for `compose`.

    If none is chosen, they are of all that are registered for the problem, and of its defaults. With no
    instance, they use the problem's `for_checks`, a small one, if it has that attribute.
    """
    if instance is None:
        instance = getattr(
            problem_named(settings.get("registry") or installed(), problem)[1], "for_checks", None
        )
    subjects = subjects_of(compose(problem, search, instance, **settings))
    # A run fails whichever of its components is at fault, so each is first checked alone.
    alone = [check for subject in subjects for check in _alone(subject, seed)]
    return alone + [check for subject in subjects[1:] for check in _in_runs(subject, seed, compile)]


def check(problem: Any, search: Any = "auto", instance: Any = None, **settings: Any) -> None:
    """Run all of `checks_for`, and raise the first failure."""
    __tracebackhide__ = True
    for one in checks_for(problem, search, instance, **settings):
        one()


def _alone(subject: Subject, seed: int) -> Iterator[Check]:
    roles = subject.composition.registry.roles
    if subject.role == "problem" or subject.stage.roles[subject.role]:
        hook = "heurx_problems" if subject.role == "problem" else roles[subject.role].hook
        for promise, test in _ON_A_FIXTURE.get(hook, {}).items():
            yield Check(subject, promise, False, partial(_on_a_fixture, test, subject, seed))


def _in_runs(subject: Subject, seed: int, compile: bool) -> Iterator[Check]:
    search, composition = subject.stage.name, subject.composition
    compiles = "compiles, and agrees with its uncompiled self"
    yield Check(subject, f"{search} repeats with one seed", True, partial(runs.repetition, subject, seed))
    if compile:
        yield Check(subject, f"{search} {compiles}", True, partial(runs.compilation, subject, seed))
    # Hill climbing only draws moves, so it leaves the listing and the attributes uncompiled.
    drawn_only = subject.role == "neighbourhood" and composition.search == "auto"
    if compile and drawn_only and (host := subject.search_with("tabu-memory")):
        yield Check(subject, f"{host} {compiles}", True, partial(_with_attributes, subject, host, seed))


def _with_attributes(subject: Subject, host: str, seed: int) -> str:
    with interpreted():
        part = Fixture(subject, seed).part
    if not (part.offers("added") and part.offers("dropped")):
        raise Inapplicable("tabu search needs `added` and `dropped`")
    return runs.compilation(subject.hosted_by(host), seed)


def _on_a_fixture(test: Callable[[Fixture], None], subject: Subject, seed: int) -> None:
    """Uncompiled, so that a crash has a line."""
    with interpreted():
        test(Fixture(subject, seed))


def _crash(error: Exception) -> str:
    """The method that raised an error, with its line and arguments; outside core, if any was."""
    frames = list(traceback.walk_tb(error.__traceback__))
    methods = [(frame, line) for frame, line in frames if "self" in frame.f_locals][1:]
    own = [
        (frame, line)
        for frame, line in methods
        if type(frame.f_locals["self"]).__module__.split(".")[0] != "heurx"
    ]
    outside = [(frame, line) for frame, line in frames if not frame.f_code.co_filename.startswith(_CORE)]
    frame, line = (own or outside or frames)[-1]
    code, values = frame.f_code, frame.f_locals
    name = f"{type(values['self']).__name__}.{code.co_name}" if "self" in values else code.co_name
    source = linecache.getline(code.co_filename, line).strip()
    arguments = [
        name for name in code.co_varnames[: code.co_argcount] if name not in ("self", "rng", "scene")
    ]
    case = "".join(f"\n  {name}: {shown(values.get(name))}" for name in arguments)
    return f"{name} raised {type(error).__name__}: {error}\n  {code.co_filename}, line {line}: {source}{case}"
