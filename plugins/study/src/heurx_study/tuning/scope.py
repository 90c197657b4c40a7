"""Checks what `[tuning]` says about roles and options, and makes each algorithm's space."""

from typing import Any

from heurx import Budget
from heurx.errors import InputError, suggest
from heurx.options import Option, options_of
from heurx.plugins import installed
from heurx_study.design.values import option_key, within
from heurx_study.running.planner import Planner
from heurx_study.store.records import Variant
from heurx_study.tuning.space import Space


def spaces_of(planner: Planner, instance: str) -> list[Space]:
    """`instance` stands for all in deciding which components fit."""
    design = planner.design
    source = planner.instances.sources[instance]
    fits = planner.instances.load(source, {**design.variants[0].options, **source.options}).loaded.fits
    solvers = {name.replace("_", "-"): solver for name, solver in design.solvers.items()}

    def planning(variant: Variant) -> tuple[list[Any], tuple[str, ...]]:
        return planner.composition(instance, variant).plan(Budget(**variant.budget)), fits

    fixed = frozenset(option_key(k) if "." in k else k.lower().replace("_", "-") for k in design.tuning.fixed)
    with within("tuning"):
        for key in sorted(fixed | design.ranges.keys()):
            owner, _, name = key.partition(".")
            if name and owner in solvers:
                solvers[owner].require_parameter(name)
            elif name and owner == "solver":
                if not any(key in algorithm.settings for algorithm in design.algorithms):
                    raise InputError(
                        f"no algorithm sets {key}", "give it a value to start from, under options"
                    )
            elif name:
                option = _declared(owner, name, fits)
                for end in design.ranges.get(key, ()):
                    option.parse(end)
            elif key not in installed().roles:
                raise InputError(f"there is no role {key!r} to fix", suggest(key, installed().roles))
    return [Space(algorithm, fixed, design.ranges, planning) for algorithm in design.algorithms]


def _declared(owner: str, name: str, fits: tuple[str, ...]) -> Option:
    known = {
        key: option
        for role in installed().roles.values()
        for found in installed().entries(role.hook, fits)
        if owner in (role.name, found.entry.name)
        for key, option in options_of(found.load()).items()
    }
    if name not in known:
        raise InputError(f"no {owner} has an option {name!r}", suggest(name, known))
    return known[name]
