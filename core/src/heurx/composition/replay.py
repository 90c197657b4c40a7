"""The same run again, move for move."""

import copy
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from heurx.composition.catalogue import own_components
from heurx.composition.composition import Composition, compose
from heurx.composition.syntax import weighted
from heurx.engine.pacing import Chunks
from heurx.engine.plan import Stage
from heurx.engine.progress import Observer
from heurx.engine.result import Result
from heurx.engine.runner import RunSettings
from heurx.errors import HeurxError, InputError
from heurx.options import configure
from heurx.plugins import Registry, installed
from heurx.protocols.budget import Budget


def replay(
    run: Result | str | os.PathLike[str],
    *,
    instance: Any = None,
    problem: Any = None,
    components: Iterable[object] = (),
    observer: Observer | None = None,
    registry: Registry | None = None,
) -> Result:
    """Repeat a result or a run file, and raise an error unless the outcome is the same.

    A run file is only data: it never makes heurx import code. So give the `problem` and the `components`
    again if they are not registered, and the `instance` if it was in memory or has moved.
    """
    original = run if isinstance(run, Result) else Result.load(run)
    folder = Path() if isinstance(run, Result) else Path(run).parent
    try:
        composition = _compose_again(original, folder, problem, instance, registry or installed())
        own = {type(component).__name__: component for component in components}
        budget = Budget(**original.composition["budget"])
        stages = [_stage(stored, composition, budget, own) for stored in original.replay["stages"]]
        settings = _settings(original, composition, budget, len(stages))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(
            f"the run's replay data is damaged: {error!r}", "use an unedited run file"
        ) from error
    result = composition.perform(stages, settings, observer)
    if result.stop_reason != "interrupted" or original.stop_reason == "interrupted":
        _require_same(original, result)
    return result


def _compose_again(run: Result, folder: Path, problem: Any, source: Any, registry: Registry) -> Composition:
    stored, about = run.composition["problem"], run.composition["instance"]
    if problem is None and not any(
        r.entry.name == stored["name"] for r in registry.entries("heurx_problems")
    ):
        raise InputError(
            f"the run's problem, {stored['name']}, is not a registered one",
            "install its plugin, or give it again with --problem (in Python, problem=)",
        )
    if source is None and about["source"] == "memory":
        raise InputError(
            "the run's instance was data in memory", "give it again: heurx.replay(run, instance=)"
        )
    if source is None and (path := run.replay["path"]):
        places = [Path(path), Path(about["source"]), folder / Path(path).name]
        source = next((place for place in places if os.path.isfile(place)), path)  # noqa: PTH113
    composition = compose(
        stored["name"] if problem is None else problem,
        instance=about["source"] if source is None else source,
        options={"problem": stored["options"]},
        preset=run.composition.get("preset"),
        registry=registry,
    )
    # A checksum of objects also changes with what is no data, such as a counter; there the outcome decides.
    if "+" not in composition.loaded.checksum or composition.instance.encoding.size != about["size"]:
        _require_same_instance(about, composition.loaded.checksum)
    if "preset" not in run.composition and hasattr(composition.instance, "remembers_calls"):
        # Version 0.1.0, which recorded no preset, called a cost function again on a point that it had seen.
        composition.loaded.instance = copy.copy(composition.instance)
        vars(composition.instance)["remembers_calls"] = False
    return composition


def _require_same_instance(about: Mapping[str, Any], checksum: str) -> None:
    if checksum.partition("+")[0] != about["checksum"].partition("+")[0]:
        raise InputError(f"the instance {about['name']} has changed since the run", "give it with --instance")


def _stage(stored: Mapping[str, Any], composition: Composition, budget: Budget, own: dict[str, Any]) -> Stage:
    loaded, registry = composition.loaded, composition.registry
    named = {member["name"] for role, members in stored.items() if role != "share" for member in members}
    presets = composition.planner().presets.for_search(stored["search"][0]["name"], budget)
    suggested = (pair for p in presets for pair in p.values.items() if pair[1] and "." not in pair[0])
    members = (member for role, choice in suggested for member, _ in weighted(choice, role))
    objects = (
        member() if isinstance(member, type) else member for member in members if not isinstance(member, str)
    )
    beside = (cls() for cls in own_components(loaded.instance).values() if cls.__name__ in named)
    own = {type(component).__name__: component for component in (*objects, *beside)} | own

    def configured(role: str, name: str, options: Mapping[str, Any]) -> object:
        component = (
            own.get(name) or registry.find(registry.roles[role].hook, name, loaded.fits, role).load()()
        )
        return configure(component, options, name)

    chosen: dict[str, Any] = {
        role: [(configured(role, m["name"], m["options"]), m["weight"]) for m in members] or "none"
        for role, members in stored.items()
        if role != "share"
    }
    ((search, _),) = chosen.pop("search")
    share, source = float(stored["share"]), "the run file"
    return composition.planner(chosen, source).stage(search, share, budget.share(share), source)


def _settings(run: Result, composition: Composition, budget: Budget, stages: int) -> RunSettings:
    start, recorded = run.replay["start"], [list(map(_chunks, team)) for team in run.replay["chunks"]]
    (workers,) = set(map(len, recorded))
    if not (workers and stages >= len(recorded) and budget == budget.or_default()):
        raise ValueError("its workers, its stages or its limits are missing")
    never_begun = [Chunks(stop_tick=0, stop_reason="interrupted")] * workers
    settings = RunSettings(
        budget=budget,
        seed=run.seed,
        workers=workers,
        start=None if start is None else composition.instance.encoding.row_from(start),
        check=bool(run.replay["check"]),
    )
    return attrs.evolve(settings, recorded=recorded + [never_begun] * (stages - len(recorded)))


def _chunks(stored: Mapping[str, Any]) -> Chunks:
    chunks = Chunks(**stored)
    counts = chunks.ticks + chunks.time_steps + ([] if chunks.stop_tick is None else [chunks.stop_tick])
    are_counts = all(type(count) is int and 0 <= count < 2**63 for count in counts)
    if not are_counts or len(chunks.ticks) != len(chunks.time_steps):
        raise ValueError("its record of the clock is unusable")
    return chunks


def _require_same(original: Result, result: Result) -> None:
    facts = ("objective", "evaluations", "iterations", "solution")
    if different := [fact for fact in facts if getattr(original, fact) != getattr(result, fact)]:
        if "+" in original.composition["instance"]["checksum"]:
            _require_same_instance(
                original.composition["instance"], result.composition["instance"]["checksum"]
            )
        then, now = original.environment["versions"], result.environment["versions"]
        changed = [f"{name} {version}" for name, version in then.items() if now.get(name) != version]
        raise HeurxError(
            f"the replay differs in its {', '.join(different)}: the objective was {original.objective} "
            f"and is now {result.objective}",
            f"install {', '.join(changed)}"
            if changed
            else "use the same instance, the same code and the same kind of processor",
        )
