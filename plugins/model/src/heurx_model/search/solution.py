"""The working solution of a model."""

import math
from collections.abc import Callable

import heurx
from heurx import Array, Snapshot, Solution, compiled, copy_into, helper, in_python

from ..deltas.gains import Gains
from ..deltas.state import State

JOURNAL = 4096


@compiled
class Cells:
    """Translates between the row, which leaves out what is pinned, and the decisions' cells.

    `of_slot` and `slot_of` map places in the one to places in the other, with -1 for a pinned cell. Where
    `bases[slot]` is not -1, `labels` from there maps the row's values to the cell's, and `ranks` maps back.
    """

    of_slot: Array
    slot_of: Array
    bases: Array
    labels: Array
    ranks: Array

    def in_cell(self, slot: int, value: int) -> int:
        return int(value if self.bases[slot] < 0 else self.labels[self.bases[slot] + value])

    def in_row(self, slot: int, value: int) -> int:
        return int(value if self.bases[slot] < 0 else self.ranks[self.bases[slot] + value])


@compiled(unchecked=True)
class Priced(Solution):
    """Its cost is the objective, plus each rule element's violation times that element's weight.

    A trial is made by `set` and priced by `price`; then it is kept by `commit`, or dropped by `state.undo`.
    `bound` is a delta above which the next move will be refused anyway. `journal` has the slots last changed.
    """

    state: State
    propagate: Callable[[float, float, bool], float]
    cost_gains: Gains
    rule_gains: Gains
    cells: Cells
    costs: Array
    rules: Array
    stage_of_group: Array
    penalties: Array
    journal: Array
    offset: float
    scale: float
    judge: Callable[["Priced", bool], None]

    own_cost: float = heurx.state(0.0)
    penalty: float = heurx.state(0.0)
    excess: float = heurx.state(0.0)
    broken: int = heurx.state(0)
    was_feasible: bool = heurx.state(False)
    bound: float = heurx.state(math.inf)
    trial_cells: int = heurx.state(0)
    entries: int = heurx.state(0)
    stale: bool = heurx.state(True)
    audited: bool = heurx.state(False)

    def set(self, cell: int, value: int) -> None:
        self.state.changed = self.state.write(self.state.changed, cell, value)

    def price(self, bound: float) -> float:
        self.trial_cells = self.state.changed
        delta = self.cost_gains.delta(self.trial_cells) + self.rule_gains.delta(self.trial_cells)
        if not len(self.penalties) > 1:
            return delta
        slack = self.penalty - self.penalties[len(self.penalties) - 1]
        delta += self.propagate(bound - delta, slack, False)
        if self.state.faulty:
            self._explain_fault()
        return delta

    def commit(self) -> None:
        self.rule_gains.list_changes(self.trial_cells)
        self.settle()

    @helper(unchecked=True, inline=False)
    def settle(self) -> None:
        """The rest of `commit`, once all priced elements are listed."""
        state, cells = self.state, self.cells
        for change in range(self.trial_cells):
            slot = cells.slot_of[state.changed_at[change]]
            self.values[slot] = cells.in_row(slot, state.whole[state.changed_at[change]])
            self.journal[self.entries % JOURNAL] = slot
            self.entries += 1
        own_change = self.cost_gains.update(self.trial_cells)
        self.rule_gains.update(self.trial_cells)
        for change in range(state.priced):
            address, new = state.priced_at[change], state.priced_values[change]
            old, group = state.real[address], state.whole[address + 2]
            state.real[address] = new
            amount = state.real[address + 1] * (new - old)
            if group:
                self.penalties[self.stage_of_group[group]] += amount
                self.penalty += amount
                self.excess += new - old
                self.broken += int(new > 0) - int(old > 0)
                state.whole[address + 3] += int(new < old and new == 0)
            else:
                own_change += amount
        self.own_cost += own_change
        state.keep()
        self._conclude()

    @helper(unchecked=True, inline=False)
    def load(self, row: Array) -> None:
        """Only the cells that differ cost any work."""
        self.state.undo()
        for slot in range(len(row)):
            self.set(self.cells.of_slot[slot], self.cells.in_cell(slot, row[slot]))
        self.adopt_trial()

    @helper(inline=False)
    def adopt_trial(self) -> None:
        self.trial_cells = self.state.changed
        if self.propagate(math.inf, 0.0, self.stale) == math.inf or self.state.faulty:
            self._explain_fault()
        self.commit()
        if self.stale:
            self.add_up()
        self.stale = False

    def renew(self) -> None:
        """Take in new weights, and clear the marks if their stamp is running out."""
        if self.state.is_worn():
            self.state.clear_marks()
            self.stale = True
            self.adopt_trial()
        elif len(self.rules):
            self.add_up()

    def refresh(self) -> None:
        self.load(self.values)

    def evaluate(self) -> float:
        if self.stale:
            self.refresh()
        self.state.undo()
        self.add_up()
        if self.audited:
            self._audit()
        return self.cost

    @helper(unchecked=True, inline=False)
    def add_up(self) -> None:
        """Total the elements afresh, as weights may have changed and running sums drift."""
        real, whole = self.state.real, self.state.whole
        own_cost, penalty, violation, broken = self.offset + self.cost_gains.rebuild(), 0.0, 0.0, 0
        self.rule_gains.rebuild()
        for address in self.costs:
            own_cost += real[address + 1] * real[address]
        for stage in range(len(self.penalties)):
            self.penalties[stage] = 0.0
        for address in self.rules:
            if real[address] > 0:
                self.penalties[self.stage_of_group[whole[address + 2]]] += real[address + 1] * real[address]
                penalty += real[address + 1] * real[address]
                violation += real[address]
                broken += 1
        self.own_cost, self.penalty, self.excess, self.broken = own_cost, penalty, violation, broken
        self._conclude()

    def objective(self) -> float:
        return self.own_cost

    def may_violate(self) -> bool:
        return len(self.rules) > 0

    def tolerance(self) -> float:
        return 1e-14 * abs(self.own_cost) + 1e-13 * self.penalty + 1e-11 * self.scale

    @in_python
    def snapshot(self) -> Snapshot:
        return _Journalled(self, self.values.copy(), self)

    def _conclude(self) -> None:
        """Callers may assign `cost` and `violation`, so the running totals are kept apart from those."""
        if not self.broken:
            self.excess, self.penalty, self.was_feasible = 0.0, 0.0, True
        self.violation = max(self.excess, 1e-300) if self.broken else 0.0
        self.cost = self.own_cost + self.penalty

    @in_python
    def _explain_fault(self) -> None:
        self.state.faulty = False
        self.judge(self, False)

    @in_python
    def _audit(self) -> None:
        self.judge(self, True)


@compiled(unchecked=True)
class _Journalled(Snapshot):
    """Copies only the slots that have changed since it was last the same as the solution."""

    source: Priced
    entries: int = heurx.state(-2 * JOURNAL)

    def keep(self) -> None:
        solution = self.source
        if solution.entries - self.entries > min(JOURNAL, len(self.values)):
            copy_into(self.values, solution.values)
        else:
            for entry in range(self.entries, solution.entries):
                slot = solution.journal[entry % JOURNAL]
                self.values[slot] = solution.values[slot]
        self.entries = solution.entries

    def bring_back(self) -> None:
        self.source.load(self.values)
        self.entries = self.source.entries
