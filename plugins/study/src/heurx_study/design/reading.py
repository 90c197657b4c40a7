"""Reads a study file."""

import os
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import attrs
import tomli_w

from heurx import Budget
from heurx.errors import InputError
from heurx.files import read_text
from heurx.options import configure, options_of
from heurx.plugins import installed
from heurx_study.design import values
from heurx_study.design.factors import Algorithm
from heurx_study.design.model import Design, General, Tuning
from heurx_study.design.sources import BUILT_IN, sources_of
from heurx_study.limits import MAX_CHARACTERS, MAX_RUNS, MAX_VARIANTS, require_at_most
from heurx_study.solvers.solver import Given, Solver, solver_of
from heurx_study.store.records import Variant

StudyFile: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
"""The path of a TOML file, or what such a file holds."""

FORMAT_VERSION = 1
DEFAULT_SEEDS = 10
_KEYS = ("format_version", "problem", "instances", "seeds", "budget", "options", "algorithms", "tuning")
_TABLES = ("options", "budget", "design")
_FOR_SOLVERS = ("solver", "budget", "problem")
_Settings: TypeAlias = dict[str, list[Any]]
_REQUIRED = {
    "problem": 'problem = "tsp"',
    "instances": 'instances = ["data/*.tsp"]',
    "algorithms": '[algorithms.sa], and under it search = "sa"',
}


def read_design(
    study: StudyFile, problem: str | None = None, solvers: Mapping[str, Given] | None = None
) -> Design:
    """The design, with every check made that needs no instance. `problem` replaces the file's."""
    if isinstance(study, Mapping):
        path, text = None, _as_toml(study)
    else:
        path, text = Path(study).expanduser().absolute(), read_text(study)
    with values.within(str(study) if path else "the study"):
        require_at_most(MAX_CHARACTERS, len(text), "characters")
        design = _design(_parsed(text), text, path, problem)
        return attrs.evolve(design, solvers=_solvers(design.variants, solvers or {}))


def _solvers(variants: Sequence[Variant], given: Mapping[str, Given]) -> dict[str, Solver]:
    given = {name.strip().lower(): solver for name, solver in given.items()}
    named = {variant.roles["solver"] for variant in variants if variant.origin == "solver"}
    for name in sorted(named - given.keys()):
        fix = f'add --solver "{name}=COMMAND {{instance}} {{seed}}" or --solver {name}=FILE.py:FUNCTION'
        raise InputError(f"the solver {name!r} is not given, and a study file never runs code", fix)
    for name in sorted(given.keys() - named):
        raise InputError(
            f"no algorithm uses the solver {name!r}", f'add [algorithms.{name}] with solver = "{name}"'
        )
    return {name: solver_of(name, solver) for name, solver in given.items()}


def _as_toml(study: Mapping[str, Any]) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): plain(item) for key, item in value.items() if item is not None}
        if isinstance(value, list | tuple | range):
            return list(map(plain, value))
        return (
            os.fspath(value) if isinstance(value, os.PathLike) else getattr(value, "tolist", lambda: value)()
        )

    try:
        return tomli_w.dumps(plain(study))
    except TypeError as error:
        raise InputError(f"the study: {error}", "give only names, numbers, lists and dicts") from None


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        fix = 'write TOML: text in straight quotes "like this", decimals with a point, paths with /'
        raise InputError(str(error), fix) from None


def _design(content: Mapping[str, Any], text: str, path: Path | None, problem: str | None) -> Design:
    given = values.table(content, "a study", (*_KEYS, *options_of(General)))
    if (version := given.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(f"its format version is {version!r}, not {FORMAT_VERSION}", "upgrade heurx-study")
    for key, example in _REQUIRED.items():
        if not given.get(key) and not (problem and key != "algorithms"):
            raise InputError(f"the key {key} is missing or empty", f"write {example}")
    general = General(**{key: given[key] for key in options_of(General) if key in given})
    tuning = values.table(given.get("tuning", {}), "tuning", ("ranges", *options_of(Tuning)))
    ranges = _ranges(tuning.pop("ranges", {}))
    algorithms = _algorithms(given, general)
    seeds = given.get("seeds", DEFAULT_SEEDS)
    folder = path.parent if path else Path.cwd()
    return Design(
        text=text,
        path=str(path) if path else None,
        problem=_problem(problem, given.get("problem")),
        offsets=_offsets(seeds),
        derives_seeds=not isinstance(seeds, list),
        algorithms=algorithms,
        variants=_variants(algorithms),
        general=general,
        tuning=configure(Tuning(), tuning, "tuning"),
        ranges=ranges,
        sources=sources_of(given["instances"], folder) if "instances" in given else [BUILT_IN],
    )


def _problem(chosen: str | None, written: object) -> str:
    name = chosen or values.text(written, "problem")
    if ".py:" in name and not chosen:
        raise InputError("it names a Python file, which a data file may not run", "give it with --problem")
    if ".py:" in name:
        return str(Path(name).absolute())
    return installed().find("heurx_problems", name.lower(), label="problem").entry.name


def _offsets(seeds: object) -> Sequence[int]:
    if isinstance(seeds, list) and all(type(seed) is int and 0 <= seed < 2**63 for seed in seeds):
        return values.levels(seeds, "seeds")
    if type(seeds) is not int or not 1 <= seeds <= MAX_RUNS:
        fix = f"give a count from 1 to {MAX_RUNS:,}, or a list of whole numbers from 0 up"
        raise InputError(f"seeds cannot be {seeds!r}", fix)
    return range(seeds)


def _algorithms(study: Mapping[str, Any], general: General) -> list[Algorithm]:
    algorithms, shared = [], _options_and_limits(study)
    for name, entry in values.table(study["algorithms"], "algorithms").items():
        with values.within(f"algorithms.{values.text(name, 'the name of an algorithm')}"):
            given = values.table(entry, "it", (*installed().roles, "preset", "solver", *_TABLES))
            roles = ({} if "solver" in given else {"search": [name.strip().lower()]}) | {
                role: [values.text(level, role).lower() for level in values.levels(levels, role)]
                for role, levels in given.items()
                if role not in _TABLES
            }
            if code := next(
                (level for levels in roles.values() for level in levels if ".py:" in level), None
            ):
                raise InputError(
                    f"{code!r} names a Python file, which a study file may not run",
                    'to enter a function as an outside solver, write solver = "mine" and add --solver '
                    "mine=FILE.py:FUNCTION; a search of your own must be a plugin (see `heurx new-plugin`)",
                )
            crossed = General(design=given.get("design", general.design)).design == "crossed"
            # A budget of its own replaces the study's: a limit left over from that would cut it short.
            kept = {k: v for k, v in shared.items() if not ("budget" in given and k.startswith("budget."))}
            own = _options_and_limits(given)
            settings = _of_a_solver(roles, kept, own) if "solver" in roles else roles | kept | own
            algorithms.append(Algorithm(name.strip(), settings, crossed))
    return algorithms


def _of_a_solver(roles: _Settings, shared: _Settings, own: _Settings) -> _Settings:
    """Options for all searches do not concern it. Its own may go by its name, as in "lkh.runs"."""
    names = [name.replace("_", "-") for name in roles["solver"]]
    parts = [(key, key.partition(".")) for key in own]
    own = {f"{'solver' if owner in names else owner}.{name}": own[key] for key, (owner, _, name) in parts}
    for key in (*roles, *own):
        if key.partition(".")[0] not in _FOR_SOLVERS:
            raise InputError(f"an outside solver has no {key}", 'leave it out, or write "solver.PARAMETER"')
    return roles | {k: v for k, v in shared.items() if k.partition(".")[0] not in installed().roles} | own


def _options_and_limits(given: Mapping[str, Any]) -> dict[str, list[Any]]:
    limits = values.table(given.get("budget", {}), "budget", options_of(Budget))
    return values.options(given.get("options", {})) | values.options({"budget": limits} if limits else {})


def _variants(algorithms: Sequence[Algorithm]) -> list[Variant]:
    require_at_most(MAX_VARIANTS, sum(algorithm.count() for algorithm in algorithms), "variants")
    variants: list[Variant] = []
    for algorithm in algorithms:
        with values.within(f"algorithms.{algorithm.name}"):
            variants += algorithm.variants()
    for name, count in Counter(variant.name for variant in variants).items():
        if count > 1:
            raise InputError(f"two variants are called {name!r}", "rename an algorithm, or drop a level")
    return variants


def _ranges(given: object) -> dict[str, tuple[Any, Any]]:
    ranges = values.options(given)
    for key, ends in ranges.items():
        if len(ends) != 2 or not all(type(end) in (int, float) for end in ends) or ends[0] > ends[1]:
            raise InputError(f"the range of {key} cannot be {ends!r}", "write [low, high]")
    return {key: (low, high) for key, (low, high) in ranges.items()}
