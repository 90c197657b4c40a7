"""The two accounts that a result gives of its run: one for people to read, one to replay it from."""

import itertools
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import attrs

from heurx.composition.loading import Loaded
from heurx.engine.plan import Choice, Stage, spelled
from heurx.engine.runner import Runner
from heurx.engine.scene import Scene
from heurx.options import declared, values_of


def describe(loaded: Loaded, preset: str, runner: Runner) -> dict[str, Any]:
    """Every component, with the options that were in force."""
    instance, settings, scenes = loaded.instance, runner.settings, [team[0] for team in runner.scenes]
    stages = [_stage(scene.stage_in_use(), partial(_in_force, scene)) for scene in scenes]
    details = dict(instance.details())
    methods = dict.fromkeys(scene.team.method for scene in scenes)
    return {
        "problem": {"name": loaded.name, "options": values_of(loaded.problem)},
        "instance": {
            "name": instance.name,
            "size": details.pop("size", instance.encoding.size),
            "source": loaded.source,
            "checksum": loaded.checksum,
            "details": details,
        },
        "search": spelled([(stage.name, stage.share) for stage in runner.stages]),
        "preset": preset,
        "method": "; then ".join(_method(scene) for scene in scenes),
        "stages": stages,
        "budget": values_of(settings.budget),
        "workers": {
            "count": settings.workers,
            "method": "; ".join(methods) if settings.workers > 1 else None,
        },
    }


def counts(runner: Runner) -> dict[str, int]:
    """The searches' own counts, summed over the workers."""
    totals: Counter[str] = Counter()
    for scene in itertools.chain(*runner.scenes):
        totals.update({name: read() for name, read in scene.counters.items()})
    return dict(totals)


def replay_data(loaded: Loaded, runner: Runner) -> dict[str, Any]:
    """The options as they were given, which may differ from those in force, and what the clock did."""
    settings = runner.settings
    return {
        "path": loaded.path,
        "stages": [_stage(stage, _as_given) for stage in runner.stages_in_use()],
        "start": None if settings.start is None else settings.start.tolist(),
        "check": settings.check,
        "chunks": [[attrs.asdict(chunks, recurse=False) for chunks in team] for team in runner.chunks],
    }


def _stage(stage: Stage, about: Callable[[Choice], dict[str, Any]]) -> dict[str, Any]:
    return {"share": stage.share} | {
        role: [{"name": choice.name, "weight": choice.weight, **about(choice)} for choice in choices]
        for role, choices in stage.roles.items()
    }


def _as_given(choice: Choice) -> dict[str, Any]:
    return {"options": values_of(choice.component)}


def _in_force(scene: Scene, choice: Choice) -> dict[str, Any]:
    given = values_of(choice.component)
    options = scene.options_in_force(choice.component)
    sources = {
        name: choice.sources.get(name, "default") if value == given.get(name) else "worked out"
        for name, value in options.items()
    }
    return {"options": options, "source": choice.source, "sources": sources}


def _method(scene: Scene) -> str:
    """What a search does, as its components say it."""
    search, *others = (choice for choices in scene.stage_in_use().roles.values() for choice in choices)
    phrases = dict.fromkeys(filter(None, (declared(choice.component, "method") for choice in others)))
    own = scene.method or declared(search.component, "method") or search.name
    name, *extras = (*own.split(", with "), *phrases)
    return f"{name}, with {', '.join(extras)}" if extras else name
