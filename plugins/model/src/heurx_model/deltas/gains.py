"""The table of gains, which prices a change to one cell at once, however many pairs the cell is in."""

from heurx import Array, compiled

from .state import State


@compiled(unchecked=True)
class Gains:
    """`table[rows[cell] + value]` is the weight of the cell's pairs whose other cell has that value.

    A cell's pairs are listed from `starts[cell]`: the other cell, its row, and where the pair is priced.
    """

    state: State
    table: Array
    rows: Array
    starts: Array
    others: Array
    other_rows: Array
    prices: Array

    def delta(self, cells: int) -> float:
        """The change in cost that the trial's first changes, which are those of cells, make to the pairs."""
        state, delta = self.state, 0.0
        if not len(self.others):
            return delta
        if cells == 1:
            cell = state.changed_at[0]
            row = self.rows[cell]
            if self.rows[cell + 1] > row:
                delta = self.table[row + state.whole[cell]] - self.table[row + state.earlier[0]]
            return delta
        for change in range(cells):
            cell = state.changed_at[change]
            for pair in range(self.starts[cell], self.starts[cell + 1]):
                other, price = self.others[pair], self.prices[pair]
                # A pair of two changed cells is met twice.
                share = 0.5 if state.noted[other] == state.stamp else 1.0
                delta += (
                    share
                    * state.real[price + 1]
                    * (int(state.whole[other] == state.whole[cell]) - state.real[price])
                )
        return delta

    def update(self, cells: int) -> None:
        """The trial is being kept: change the table, and list the pairs whose value changes."""
        state, priced = self.state, self.state.priced
        for change in range(cells):
            cell, old = state.changed_at[change], state.earlier[change]
            new = state.whole[cell]
            for pair in range(self.starts[cell], self.starts[cell + 1]):
                other, price, row = self.others[pair], self.prices[pair], self.other_rows[pair]
                self.table[row + old] -= state.real[price + 1]
                self.table[row + new] += state.real[price + 1]
                value = 1.0 if state.whole[other] == new else 0.0
                state.priced_at[priced], state.priced_values[priced] = price, value
                priced += (value != state.real[price]) & (
                    (other > cell) | (state.noted[other] != state.stamp)
                )
        state.priced = priced

    def rebuild(self) -> None:
        """After weights have changed."""
        state = self.state
        for entry in range(len(self.table)):
            self.table[entry] = 0.0
        for cell in range(len(self.starts) - 1 if len(self.others) else 0):
            for pair in range(self.starts[cell], self.starts[cell + 1]):
                self.table[self.other_rows[pair] + state.whole[cell]] += state.real[self.prices[pair] + 1]
