"""Copies values between a Space's row and the row of one of its blocks."""

import math

from heurx.compiler import Array, compiled, helper


@compiled
class Window:
    cells: Array
    log_bounds: Array

    @helper(inline=False)
    def read(self, row: Array, own: Array) -> None:
        for index in range(len(own)):
            value = row[self.cells[index]]
            own[index] = math.log(value) if self.log_bounds[index, 0] else value

    @helper(inline=False)
    def write(self, own: Array, row: Array) -> None:
        for index in range(len(own)):
            cell, low, high = self.cells[index], self.log_bounds[index, 0], self.log_bounds[index, 1]
            if not low:
                row[cell] = own[index]
            # exp(log(x)) is not quite x, and a value that was not moved must stay what it was.
            elif own[index] != math.log(row[cell]):
                row[cell] = min(max(math.exp(own[index]), low), high)
