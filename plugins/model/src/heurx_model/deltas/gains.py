"""The table of gains, which prices a change to one cell at once, however many pairs the cell is in."""

from typing import NamedTuple

import numpy as np

from heurx import Array, compiled

from .state import State


class Adjacency(NamedTuple):
    """A cell's pairs are listed from `starts[cell]`, and its row of the table begins at `rows[cell]`.

    Each pair has its other cell, that cell's row, and the address at which the pair is priced.
    """

    rows: Array
    starts: Array
    others: Array
    other_rows: Array
    prices: Array


def adjacency(first: Array, second: Array, prices: Array, counts: Array) -> Adjacency:
    """`counts` has the number of values of every cell."""
    cells, others = np.append(first, second), np.append(second, first)
    degrees, order = np.bincount(cells, minlength=len(counts)), np.argsort(cells, kind="stable")
    rows, starts = (np.append(0, np.cumsum(sizes)) for sizes in (counts * (degrees > 0), degrees))
    columns = rows, starts, others[order], rows[others[order]], np.tile(prices, 2)[order]
    return Adjacency(*(column.astype(np.uint32) for column in columns))


def new_gains(state: State, pairs: Adjacency) -> "Gains":
    return Gains(state, np.zeros(pairs.rows[-1]), np.zeros(len(pairs.prices)), *pairs)


@compiled(unchecked=True)
class Gains:
    """`table[rows[cell] + value]` is the weight of the cell's pairs whose other cell has that value.

    A pair costs its weight while its cells are equal. A trial's first `cells` changes are of cells.
    """

    state: State
    table: Array
    weights: Array
    rows: Array
    starts: Array
    others: Array
    other_rows: Array
    prices: Array

    def delta(self, cells: int) -> float:
        if not len(self.others):
            return 0.0
        if cells != 1:
            return self._delta_of_several(cells)
        state = self.state
        cell = state.changed_at[0]
        row = self.rows[cell]
        if self.rows[cell + 1] == row:
            return 0.0
        return float(self.table[row + state.whole[cell]] - self.table[row + state.earlier[0]])

    def work(self, cells: int) -> int:
        """About how many pairs `delta` looks at."""
        return 0 if cells == 1 else cells * len(self.others) // len(self.starts)

    def _delta_of_several(self, cells: int) -> float:
        """As if each changed alone, and then corrected for the pairs that have both cells changed."""
        state, delta = self.state, 0.0
        for change in range(cells):
            cell, old = state.changed_at[change], state.earlier[change]
            row, new = self.rows[cell], state.whole[cell]
            if self.rows[cell + 1] > row:
                delta += self.table[row + new] - self.table[row + old]
            for pair in range(self.starts[cell], self.starts[cell + 1]):
                other = self.others[pair]
                if state.noted[other] == state.stamp and other < cell:
                    now, was = state.whole[other], state.earlier[self._change_of(other)]
                    delta += self.weights[pair] * (
                        int(new == now) - int(new == was) - int(old == now) + int(old == was)
                    )
        return delta

    def _change_of(self, cell: int) -> int:
        change = 0
        while self.state.changed_at[change] != cell:
            change += 1
        return change

    def update(self, cells: int) -> float:
        """The trial is being kept. Returns the change in cost, one cell after another."""
        state, table, delta = self.state, self.table, 0.0
        for change in range(cells if len(self.others) else 0):
            cell, old = state.changed_at[change], np.uint32(state.earlier[change])
            row, new = self.rows[cell], np.uint32(state.whole[cell])
            if self.rows[cell + 1] > row:
                delta += table[row + new] - table[row + old]
            for pair in range(self.starts[cell], self.starts[cell + 1]):
                table[self.other_rows[pair] + old] -= self.weights[pair]
                table[self.other_rows[pair] + new] += self.weights[pair]
        return delta

    def list_changes(self, cells: int) -> None:
        """Add the pairs whose value changes to the trial's priced elements, each once."""
        state, priced = self.state, self.state.priced
        for change in range(cells if len(self.others) else 0):
            cell, old = state.changed_at[change], state.earlier[change]
            new = state.whole[cell]
            for pair in range(self.starts[cell], self.starts[cell + 1]):
                other = self.others[pair]
                alone = state.whole[other] == new or state.whole[other] == old
                if other > cell if cells > 1 and state.noted[other] == state.stamp else alone:
                    state.priced_at[priced] = self.prices[pair]
                    state.priced_values[priced] = 1.0 if state.whole[other] == new else 0.0
                    priced += 1
        state.priced = priced

    def rebuild(self) -> float:
        """Take in new weights. Returns the cost of all pairs."""
        state, total = self.state, 0.0
        for entry in range(len(self.table)):
            self.table[entry] = 0.0
        for cell in range(len(self.starts) - 1 if len(self.others) else 0):
            for pair in range(self.starts[cell], self.starts[cell + 1]):
                self.weights[pair] = state.real[self.prices[pair] + 1]
                self.table[self.rows[cell] + state.whole[self.others[pair]]] += self.weights[pair]
            if self.rows[cell + 1] > self.rows[cell]:
                total += self.table[self.rows[cell] + state.whole[cell]]
        return total / 2
