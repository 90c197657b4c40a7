"""A result in a few lines."""

from collections.abc import Mapping
from typing import Any

from heurx.cli.output import number, percent, printable
from heurx.cli.steps import steps_table
from heurx.engine.plan import spelled
from heurx.engine.result import Result, as_json
from heurx.protocols.preset import DEFAULT

_VALUES_SHOWN = 20
_REFERENCES = {"optimum": "the optimum", "best-known": "the best known", "bound": "the bound"}


def summary(result: Result, whole_solution: bool = False) -> str:
    composition, seconds = result.composition, result.seconds
    workers = composition["workers"]
    rate = f", {result.evaluations / seconds.search:,.0f} a second" if seconds.search > 0.05 else ""
    rows = [
        *_heading(composition),
        *(("", _stage(stage, len(composition["stages"]) > 1)) for stage in composition["stages"]),
        ("Workers", f"{workers['count']}: {workers['method']}" if workers["count"] > 1 else ""),
        ("Objective", _objective(result)),
        ("Metrics", _pairs(result.metrics)),
        ("Terms", _pairs(_named(result, "objectives"))),
        *(("Broken", line) for line in _broken_rules(result)),
        ("Solution", as_json(result.solution) if whole_solution else _solution(result.solution)),
        ("Effort", f"{result.iterations:,} iterations, {result.evaluations:,} evaluations{rate}"),
        (
            "Time",
            f"{seconds.total:.2f} s: compile {seconds.compile:.2f}, load {seconds.load:.2f}, "
            f"construct {seconds.construct:.2f}, search {seconds.search:.2f}; best at {seconds.to_best:.2f}",
        ),
        ("Stopped", result.stop_reason),
        ("Seed", str(result.seed)),
    ]
    return (steps_table(result.steps) + "\n\n" if result.steps else "") + _lines(rows)


def plan_summary(composition: Mapping[str, Any]) -> str:
    """What `--dry-run` prints."""
    limits = {name: limit for name, limit in composition["budget"].items() if limit is not None}
    rows = [("role or option", "value", "source")]
    for stage in composition["stages"]:
        for role, members in _roles(stage).items():
            for member in members:
                weight = f":{member['weight']:.6g}" * (len(members) > 1)
                rows.append((role, member["name"] + weight, member["source"]))
                rows += [
                    (f"  {name}", "auto" if value is None else number(value).lower(), member["sources"][name])
                    for name, value in member["options"].items()
                ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = (printable("  ".join(map(str.ljust, row, widths)).rstrip()) for row in rows)
    return "\n".join([_lines([*_heading(composition), ("Budget", _pairs(limits))]), "", *table])


def _heading(composition: Mapping[str, Any]) -> list[tuple[str, str]]:
    instance, preset = composition["instance"], composition["preset"]
    details = _pairs({"size": instance["size"], **instance["details"]})
    return [
        ("Problem", f"{composition['problem']['name']}: {instance['name']} ({details})"),
        ("Search", composition["search"] + f", preset {preset}" * (preset != DEFAULT)),
        ("Method", composition["method"]),
    ]


def _lines(rows: list[tuple[str, str]]) -> str:
    return "\n".join(f"{label:<10} {printable(text)}" for label, text in rows if text)


def _roles(stage: Mapping[str, Any]) -> dict[str, Any]:
    return {role: members for role, members in stage.items() if role != "share"}


def _objective(result: Result) -> str:
    text, reference = number(result.objective), result.reference
    if not result.feasible:
        return f"{text}, but INFEASIBLE: no solution that was found meets the constraints"
    if reference is None:
        return text
    against = f"{_REFERENCES[reference.kind]}, {number(reference.value)}"
    return (
        f"{text} (against {against})"
        if reference.gap is None
        else f"{text}, gap {percent(reference.gap)} to {against}"
    )


def _stage(stage: Mapping[str, Any], in_chain: bool) -> str:
    names = {role: [(m["name"], m["weight"]) for m in members] for role, members in _roles(stage).items()}
    search = spelled(names.pop("search"))
    roles = "; ".join(f"{role} {spelled(members)}" for role, members in names.items() if members)
    return f"{search}: {roles}" if in_chain else roles


def _named(result: Result, metric: str) -> Mapping[str, Any]:
    found = result.metrics.get(metric)
    return found if isinstance(found, Mapping) else {}


def _broken_rules(result: Result) -> list[str]:
    """Each named rule that is broken, and the first elements that break it, if the problem lists those."""
    lines = []
    for name, amount in _named(result, "violations").items():
        elements = [str(element) for element in _named(result, "broken").get(name, ()) if element]
        where = ", ".join(elements[:5]) + ", ..." * (len(elements) > 5)
        lines += [f"{name}: by {number(amount, 6)}" + f", at {where}" * bool(where)] * bool(amount)
    return lines[:_VALUES_SHOWN]


def _pairs(facts: Mapping[str, Any]) -> str:
    simple = {name: value for name, value in facts.items() if isinstance(value, int | float | str)}
    short = {name: float(f"{v:.6g}") if isinstance(v, float) and v % 1 else v for name, v in simple.items()}
    return ", ".join(f"{name.replace('_', ' ')} {number(value)}" for name, value in short.items())


def _solution(solution: Any) -> str:
    if not isinstance(solution, list):
        return "see --json"
    shown = " ".join(f"{v:.4g}" if isinstance(v, float) else str(v) for v in solution[:_VALUES_SHOWN])
    return (
        f"{shown} ... ({len(solution):,} in all; see --json)"
        if len(solution) > _VALUES_SHOWN
        else shown or "empty"
    )
