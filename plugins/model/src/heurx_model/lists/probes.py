"""Writes the method of a kernel that prices insertions, in stages from the cheapest.

What depends only on the item is priced once for a list, and sums over neighbours in constant time for each
place. Only where a place could still be the cheapest do scans run, until they rejoin their cached values.
"""

from collections.abc import Collection, Sequence
from typing import Any

from ..generation import indented
from .formulas import Formula
from .groups import BY_ITEM, BY_LINK, BY_WALK, Group, Scope, typed
from .measures import Measure
from .updates import Columns, added


class Probes:
    """Other measures read those in `read`; those in `curved` have a curve."""

    def __init__(
        self, columns: Columns, groups: Sequence[Group], curved: Collection[Measure], has_end: bool
    ) -> None:
        self.columns, self.curved, self.has_end = columns, curved, has_end
        self.read = {source for group in groups for measure in group.measures for source in measure.sources}
        self.relates = any(group.first.over == "items" for group in groups)

    def method(self) -> list[str]:
        stages: list[list[str]] = [[], [], []]
        for group in self.columns.groups:
            price = (self._by_item, self._by_link, self._by_walk)[group.stage](group)
            if group.stage == BY_WALK:
                price = ["if price + floor < least:", *indented(price), "else:", "    price = np.inf"]
            stages[group.stage] += self.columns.for_each(group, price)
        if self.relates:
            stages[BY_ITEM][:0] = ["heurx.copy_into(self.trial, self.totals)"] * bool(self.read)
            stages[BY_ITEM].append("price += self.relate(item, number, self.trial, 1.0)")
        if self.read:
            stages[BY_WALK] += [
                "if price < np.inf:",
                "    price += self.derive(number, self.trial) - self.derived",
            ]
        return [
            "def probe(self, item, number, node, stop, blink, rng):",
            "    size, label = self.sizes[number] + 1, np.int64(self.labels[item])",
            "    price, harm, least, floor = 0.0, 0.0, self.least, self.floor_after_links",
            *indented(stages[BY_ITEM]),
            "    if price + self.floor_after_items >= least:",
            "        return",
            "    price_of_item, harm_of_item = price, harm",
            "    previous = np.int64(self.labels[node])",
            "    while node != stop:",
            "        after, price, harm = np.int64(self.following[node]), price_of_item, harm_of_item",
            "        next_label, is_last = np.int64(self.labels[after]), np.int64(after >= self.items)",
            *indented(stages[BY_LINK], 2),
            "        if price + floor < least:",
            "            price_with_links = price",
            *indented(stages[BY_WALK], 3),
            "            self.floor_after_items = min(self.floor_after_items, price - price_of_item)",
            "            self.floor_after_links = min(self.floor_after_links, price - price_with_links)",
            "            if price < least and (self.place < 0 or rng.unit() >= blink):",
            "                self.least, self.place, self.harm, least = price, node, harm, price",
            "        node, previous = after, next_label",
        ]

    def _by_item(self, group: Group) -> list[str]:
        lines: list[str] = []
        entering = self._entering(group, lines, {})
        known = {total: f"{self._sum(group, total)} + {entering(total.args[0])}" for total in group.sums}
        for state in group.states:
            known[state] = f"max({self._final(group, state)}, {entering(state.detail.args[1])})"
        return self._priced(group, lines, known)

    def _by_link(self, group: Group) -> list[str]:
        lines: list[str] = []
        entering = self._entering(group, lines, {})
        leaves = {"item": "next_label", "previous": "label", "is_end": "is_last", "list": "number"}
        leaving, known = Scope(group, lines, leaves), {}
        for total in group.sums:
            onward = leaving(total.args[0])
            onward = onward if self.has_end else f"(0 if is_last else {onward})"
            change = (
                f"{entering(total.args[0])} + {onward} - self.shares[after, {self.columns.of(group, total)}]"
            )
            if total is group.first.formula and not self._needs_value(group):
                return self._charged(group, lines, change)
            known[total] = added(group, total, self._sum(group, total), change)
        return self._priced(group, lines, known)

    def _by_walk(self, group: Group) -> list[str]:
        columns, tag = self.columns, self.columns.groups.index(group)
        states = {state: f"state{tag}_{place}" for place, state in enumerate(group.states)}
        changes = {total: f"change{tag}_{place}" for place, total in enumerate(group.sums)}
        lines = [
            f"{name} = {typed(s, f'self.states[node, {columns.of(group, s)}]')}" for s, name in states.items()
        ]
        entering = self._entering(group, lines, states)
        lines += [f"{name} = float({entering(total.args[0])})" for total, name in changes.items()]
        lines += self._carried(entering, states)
        step = ["now, is_end = np.int64(self.labels[here]), np.int64(here >= self.items)"]
        going = Scope(
            group, step, {"item": "now", "previous": "then", "is_end": "is_end", "list": "number"} | states
        )
        for total, name in changes.items():
            step.append(f"{name} += {going(total.args[0])} - self.shares[here, {columns.of(group, total)}]")
        step += self._carried(going, states)
        same = " and ".join(
            f"{name} == self.states[here, {columns.of(group, s)}]" for s, name in states.items()
        )
        step += [
            f"rejoined = {same}",
            "if is_end or rejoined:",
            "    break",
            "then, here = now, np.int64(self.following[here])",
        ]
        if plain := changes.get(group.first.formula):
            dear = f"price + self.prices[{columns.measure(group)}] * {plain} + floor >= least"
            step = [f"if {dear}:", "    price = np.inf", "    break", *step]
        lines += [
            "here, then, rejoined = after, label, False",
            f"while {'True' if self.has_end else 'here < self.items'}:",
        ]
        lines += indented(step)
        known = {total: added(group, total, self._sum(group, total), name) for total, name in changes.items()}
        known |= {s: f"{self._final(group, s)} if rejoined else {name}" for s, name in states.items()}
        return self._priced(group, lines, known)

    def _carried(self, scope: Scope, states: dict[Formula, str]) -> list[str]:
        values = [
            f"{'float' if state.kind == 'real' else 'np.int64'}({scope(state.detail)})" for state in states
        ]
        return [f"{', '.join(states.values())} = {', '.join(values)}"]

    def _entering(self, group: Group, lines: list[str], states: dict[Any, str]) -> Scope:
        leaves = {"item": "label", "previous": "previous", "is_end": "0", "list": "number"}
        return Scope(group, lines, leaves | states, entering=True)

    def _sum(self, group: Group, total: Formula) -> str:
        return f"self.sums[number, {self.columns.of(group, total)}]"

    def _final(self, group: Group, state: Formula) -> str:
        return f"self.states[self.items + self.count + number, {self.columns.of(group, state)}]"

    def _needs_value(self, group: Group) -> bool:
        return any(measure in self.read for measure in group.measures)

    def _priced(self, group: Group, lines: list[str], known: dict[Formula, str]) -> list[str]:
        """`known` has the list's sums and final states as they would be."""
        channels = {
            p: typed(p, known[p if p.op == "total" else p.args[0]])
            for p in group.parts
            if p.op in ("total", "final")
        }
        value = Scope(group, lines, {"list": "number", "size": "size", **channels})(group.first.formula)
        measure = self.columns.measure(group)
        kept = f"self.values[number, {measure}]"
        lines.append(f"value = float({value})")
        total = f"self.totals[{measure}] + value - {kept}"
        if self._needs_value(group):
            lines.append(f"self.fresh[{measure}], self.trial[{measure}] = value, {total}")
        if any(member in self.curved for member in group.measures):
            lines.append(f"price += self.curve({measure}, value) - self.curve({measure}, {kept})")
        return self._charged(group, lines, f"value - {kept}")

    def _charged(self, group: Group, lines: list[str], change: str) -> list[str]:
        lines += [f"change = {change}", f"price += self.prices[{self.columns.measure(group)}] * change"]
        return lines + ["harm += max(change, 0.0)"] * group.is_rule
