"""Writes the methods of a kernel that keep its measures up to date."""

from collections.abc import Sequence

import numpy as np

from ..generation import indented
from .formulas import Formula
from .groups import BY_ITEM, Group, Scope, stage_of, typed


class Columns:
    """Where each group over the lists keeps its measures, sums and states, as code."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self.groups = [group for group in groups if group.first.over == "lists"]
        sizes = np.array([[1, len(g.sums), len(g.states)] for g in self.groups], int).reshape(-1, 3)
        members = np.array([len(group.measures) for group in self.groups], int)[:, None]
        self.widths = (sizes * members).sum(axis=0)
        self.layout = np.hstack([members, np.cumsum(sizes * members, axis=0) - sizes * members])

    def measure(self, group: Group) -> str:
        return self._at(group, 1, 1, 0)

    def of(self, group: Group, part: Formula) -> str:
        kept, kind = (group.sums, 2) if part.op == "total" else (group.states, 3)
        return self._at(group, kind, len(kept), kept.index(part))

    def for_each(self, group: Group, lines: list[str]) -> list[str]:
        if len(group.measures) == 1 or not lines:
            return lines
        return [f"for member in range(self.layout[{self.groups.index(group)}, 0]):", *indented(lines)]

    def _at(self, group: Group, kind: int, width: int, offset: int) -> str:
        row = self.groups.index(group)
        if len(group.measures) == 1:
            return str(self.layout[row, kind] + offset)
        return f"self.layout[{row}, {kind}] + {width} * member + {offset}"


def added(group: Group, formula: Formula, total: str, change: str) -> str:
    return (
        f"settled({total}, {change})" if group.is_rule and formula.kind == "real" else f"{total} + ({change})"
    )


def rewalk(columns: Columns, has_end: bool) -> list[str]:
    begin, step, end = [], [], []
    for group in columns.groups:
        lines: list[str] = []
        scope = Scope(group, lines, {"list": "number"})
        for state in group.states:
            lines.append(f"self.states[node, {columns.of(group, state)}] = {scope(state.args[0])}")
        begin += columns.for_each(group, lines)
        step += columns.for_each(group, _step(columns, group, has_end))
        end += columns.for_each(group, _value(columns, group))
    return [
        "def rewalk(self, number, node, last):",
        "    size, passed = self.sizes[number], False",
        *indented(["if node >= self.items:", *indented(begin)] if begin else []),
        "    while True:",
        "        here, same = np.int64(self.following[node]), True",
        "        previous, label = np.int64(self.labels[node]), np.int64(self.labels[here])",
        "        is_end = np.int64(here >= self.items)",
        *indented(step, 2),
        "        passed, node = passed or here == last, here",
        "        if is_end or (passed and same):",
        "            break",
        *indented(end),
    ]


def _step(columns: Columns, group: Group, has_end: bool) -> list[str]:
    lines: list[str] = []
    before = {s: typed(s, f"self.states[node, {columns.of(group, s)}]") for s in group.states}
    leaves = {"item": "label", "previous": "previous", "is_end": "is_end", "list": "number"}
    scope = Scope(group, lines, leaves | before)
    for state in group.states:
        value, kept = scope(state.detail), f"self.states[here, {columns.of(group, state)}]"
        lines.append(f"carried = float({value if has_end else f'{before[state]} if is_end else {value}'})")
        lines += [f"same &= {kept} == carried", f"{kept} = carried"]
    for total in group.sums:
        value, column = scope(total.args[0]), columns.of(group, total)
        # An empty list keeps what its end would add to a sum over items, so insertions need no special case.
        counts = "not is_end" if not has_end else None if stage_of(total) == BY_ITEM else "size"
        lines.append(f"share = float({value})" + f" if {counts} else 0.0" * bool(counts))
        kept, share = f"self.sums[number, {column}]", f"self.shares[here, {column}]"
        lines += [f"{kept} = {added(group, total, kept, f'share - {share}')}", f"{share} = share"]
    return lines


def _value(columns: Columns, group: Group) -> list[str]:
    lines: list[str] = []
    known = {t: typed(t, f"self.sums[number, {columns.of(group, t)}] if size else 0.0") for t in group.sums}
    for final in (part for part in group.parts if part.op == "final"):
        known[final] = typed(
            final, f"self.states[self.items + self.count + number, {columns.of(group, final.args[0])}]"
        )
    formula, measure = group.first.formula, columns.measure(group)
    value = Scope(group, lines, {"list": "number", "size": "size", **known})(formula)
    total, kept = f"self.totals[{measure}]", f"self.values[number, {measure}]"
    return [*lines, f"{total} = {added(group, formula, total, f'{value} - {kept}')}", f"{kept} = {value}"]


def relate(groups: Sequence[Group], items: int) -> list[str]:
    body = [line for group in groups if group.first.over == "items" for line in _related(group, items)]
    head = ["def relate(self, item, number, totals, sign):", "    price = 0.0"]
    return [*head, *indented(body), "    return price"] if body else []


def _related(group: Group, items: int) -> list[str]:
    """An element counts once none of the items that it reads is removed."""
    homes, field = [part for part in group.parts if part.op == "home"], group.tables.field
    size = len(group.column(homes[0]))
    pairs = np.unique(np.concatenate([group.column(home) * size + np.arange(size) for home in homes]))
    starts, elements = field(np.searchsorted(pairs, np.arange(items + 1) * size)), field(pairs % size)
    names = {home: f"home{place}" for place, home in enumerate(homes)}
    lines = [f"element = {elements}[pair]"]
    for home, name in names.items():
        who = group.read(home, [], False)
        lines += [
            f"{name} = number if {who} == item else self.homes[{who}]",
            f"if {name} == heurx.REMOVED:",
            "    continue",
        ]
    value = Scope(group, lines, names)(group.first.formula)
    lines += [
        f"measure = {_measure_of_element(group)}",
        f"totals[measure] = {added(group, group.first.formula, 'totals[measure]', f'sign * {value}')}",
        f"price += self.prices[measure] * {value}",
    ]
    return [f"for pair in range({starts}[item], {starts}[item + 1]):", *indented(lines)]


def derive(groups: Sequence[Group]) -> list[str]:
    body: list[str] = []
    for group in (group for group in groups if group.first.over == "measures"):
        lines: list[str] = []
        value, field = Scope(group, lines, {})(group.first.formula), group.tables.field
        ends = field(np.cumsum([0, *(measure.elements for measure in group.measures)]))
        indices = field(np.array([measure.index for measure in group.measures]))
        lines.append(f"total = max(total, {value})" if group.first.largest else f"total += {value}")
        body += [
            f"for member in range(len({indices})):",
            f"    total = {'-np.inf' if group.first.largest else '0.0'}",
            f"    for element in range({ends}[member], {ends}[member + 1]):",
            *indented(lines, 2),
            f"    totals[{indices}[member]] = total",
            f"    price += self.prices[{indices}[member]] * total",
        ]
    head = ["def derive(self, number, totals):", "    price = 0.0"]
    return [*head, *indented(body), "    return price"] if body else []


def _measure_of_element(group: Group) -> str:
    return f"{group.tables.field(group.for_each_element([m.index for m in group.measures]))}[element]"
