"""How a result looks in a notebook."""

import html
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

_MOST_MEMBERS = 30
_SHORT = reprlib.Repr()
_SHORT.maxlist, _SHORT.maxdict, _SHORT.maxstring = 20, 10, 80


def table_of(result: Any) -> str:
    cell = '<{0} style="text-align: left">{1}</{0}>'.format
    rows = (cell("th", html.escape(name)) + cell("td", html.escape(text)) for name, text in _facts(result))
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _facts(result: Any) -> Iterator[tuple[str, str]]:
    objective = result.objective if isinstance(result.objective, int) else f"{result.objective:.10g}"
    yield "objective", f"{objective} ({result.sense}{'' if result.feasible else ', infeasible'})"
    if result.reference and result.reference.gap is not None:
        yield "gap", f"{result.reference.gap:.3g}% from the {result.reference.kind}"
    if isinstance(result.solution, Mapping) and len(result.solution) <= _MOST_MEMBERS:
        yield from ((f"solution: {name}", _SHORT.repr(value)) for name, value in result.solution.items())
    else:
        yield "solution", _SHORT.repr(result.solution)
    yield from ((str(name), _SHORT.repr(value)) for name, value in result.metrics.items())
    yield "search", str(result.composition.get("search"))
    yield (
        "evaluations",
        f"{result.evaluations:,} in {result.seconds.total:.3g} s, ended by {result.stop_reason}",
    )
    yield "seed", str(result.seed)
