from heurx import compiled, state

from ..table import Table


@compiled
class Expiries:
    """When each key stops being tabu. Clearing only moves the zero past all that is stored."""

    table: Table
    zero: int = state(0)
    highest: int = state(0)

    def get(self, key: int) -> int:
        return max(0, self.table.get(key) - self.zero)

    def put(self, key: int, expiry: int) -> None:
        self.table.put(key, self.zero + expiry)
        self.highest = max(self.highest, self.zero + expiry)

    def clear(self) -> None:
        self.zero = self.highest
