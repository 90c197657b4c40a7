"""The working solution of a model of lists. Items are taken and put, and the changes then kept or undone."""

from heurx import LEFT_OUT, REMOVED, Array, Constrained, compiled, copy_into, helper, signed, state

from .kernel import Kernel

LONG_LIST = 60
# Running totals of reals drift, and adding up every list again is too slow to do each time.
_KEEPS_BETWEEN_SUMS = 100


@compiled(unchecked=True)
class Vacancies:
    """Which lists have items: `ranked[:used]`. Lists of one kind are alike in all the model's data."""

    ranked: Array
    ranks: Array
    kinds: Array
    next_alike: Array
    vacant: Array
    hints: Array
    """For each kind, how many of its lists are empty, and where to start looking for one."""
    used: int = state(0)

    @helper(inline=False, unchecked=True)
    def note(self, number: int, used: bool) -> None:
        rank = self.ranks[number]
        if used != (rank < self.used):
            border = self.used if used else self.used - 1
            other = self.ranked[border]
            self.ranked[rank], self.ranks[other] = other, rank
            self.ranked[border], self.ranks[number] = number, border
            self.used += 1 if used else -1
            self.vacant[self.kinds[number]] -= 1 if used else -1
            self.hints[self.kinds[number]] = number

    def an_empty_list(self, kind: int) -> int:
        """-1 if the kind has none."""
        if not self.vacant[kind]:
            return -1
        while self.ranks[self.hints[kind]] < self.used:
            self.hints[kind] = self.next_alike[self.hints[kind]]
        return int(self.hints[kind])


@compiled(unchecked=True)
class ListsSolution(Constrained):
    """The kernel holds the solution; `values` is only where a row is loaded.

    `factors` times each measure goes to one of the `amounts`: the objective, then each rule's violation.
    """

    kernel: Kernel
    vacancies: Vacancies
    pins: Array
    accounts: Array
    factors: Array
    constants: Array
    amounts: Array
    has_reals: bool

    journal: Array
    """For each edit: the item, and the list and the node that it was taken from, or `REMOVED`."""
    touched: Array
    is_touched: Array
    is_stale: Array
    """A short list with scans is walked once after several edits, by `catch_up`."""
    kept_sums: Array
    kept_values: Array
    kept_totals: Array
    edits: int = state(0)
    keeps: int = state(0)
    touches: int = state(0)
    strays: int = state(0)
    """How many pinned items are in a wrong list."""
    just_loaded: bool = state(False)

    @helper(inline=False, unchecked=True)
    def refresh(self) -> None:
        kernel, number = self.kernel, 0
        for empty in range(kernel.count):
            self._join(kernel.items + empty, kernel.items + kernel.count + empty)
            kernel.sizes[empty] = 0
        for item in range(kernel.items):
            kernel.homes[item] = LEFT_OUT
        for token in self.values:
            if token >= kernel.items:
                number += 1
            elif number < kernel.count and (self.pins[token] < 0 or self.pins[token] == number):
                self._link(token, number, self.last(number))
        for item in range(kernel.items):
            if kernel.homes[item] == LEFT_OUT and self.pins[item] >= 0:
                self._link(item, self.pins[item], self.last(self.pins[item]))
        self._measure_afresh()
        self.just_loaded = True

    @helper(inline=False, unchecked=True)
    def store(self, row: Array) -> None:
        kernel, position = self.kernel, 0
        for number in range(kernel.count):
            node = signed(kernel.following[kernel.items + number])
            while node < kernel.items:
                row[position], position, node = node, position + 1, signed(kernel.following[node])
            if position < len(row):
                row[position], position = kernel.items + number, position + 1
        for item in range(kernel.items if position < len(row) else 0):
            if kernel.homes[item] < 0:
                row[position], position = item, position + 1

    def measure(self) -> float:
        if not self.just_loaded:
            self._measure_afresh()
        self.just_loaded = False
        for rule in range(self.rules):
            self.violations[rule] = self.amounts[1 + rule]
        return float(self.amounts[0])

    def last(self, number: int) -> int:
        """The last item of a list, or its head."""
        return signed(self.kernel.preceding[self.kernel.items + self.kernel.count + number])

    def take(self, item: int) -> None:
        self._log(item, self.kernel.homes[item], self.kernel.preceding[item])
        self._edit(item, REMOVED, 0, True)

    def put(self, item: int, number: int, node: int) -> None:
        """Put a removed item behind a node of a list, or leave it out."""
        self._log(item, REMOVED, number)
        self._edit(item, number, node, False)

    def catch_up(self) -> None:
        """Bring the measures over lists and items up to date with the edits."""
        for touch in range(self.touches if self.kernel.states.shape[1] else 0):
            if self.is_stale[self.touched[touch]]:
                self._walk_afresh(self.touched[touch])

    @helper(inline=False, unchecked=True)
    def rewind(self, edits: int) -> None:
        """Take back all edits but this many."""
        while self.edits > edits:
            self.edits -= 1
            edit = self.edits
            self._edit(self.journal[edit, 0], self.journal[edit, 1], self.journal[edit, 2], True)
        self.catch_up()

    @helper(inline=False, unchecked=True)
    def undo(self) -> None:
        kernel = self.kernel
        self.rewind(0)
        # Sums of reals do not come back exactly.
        for touch in range(self.touches):
            number = self.touched[touch]
            self.is_touched[number] = False
            for column in range(kernel.sums.shape[1]):
                kernel.sums[number, column] = self.kept_sums[touch, column]
            for column in range(kernel.values.shape[1]):
                kernel.values[number, column] = self.kept_values[touch, column]
        self.touches = 0
        copy_into(kernel.totals, self.kept_totals)

    @helper(inline=False, unchecked=True)
    def keep(self) -> float:
        """Return the new cost."""
        for touch in range(self.touches):
            self.is_touched[self.touched[touch]] = False
            if self.has_reals or self.is_stale[self.touched[touch]]:
                self._walk_afresh(self.touched[touch])
        self.edits, self.touches, self.just_loaded = 0, 0, False
        self.keeps += 1
        self._add_up(self.has_reals and (self.keeps % _KEEPS_BETWEEN_SUMS == 0 or self.violation > 0))
        cost, self.violation = self.amounts[0], 0.0
        for rule in range(self.rules):
            cost += self.weights[rule] * self.amounts[1 + rule]
            self.violation += self.amounts[1 + rule]
        return float(cost)

    @helper(inline=False)
    def _log(self, item: int, number: int, node: int) -> None:
        kernel, edit = self.kernel, self.edits
        self.journal[edit, 0], self.journal[edit, 1], self.journal[edit, 2] = item, number, node
        self.edits += 1
        changed = node if number == REMOVED else number
        if changed >= 0 and not self.is_touched[changed]:
            self.is_touched[changed], self.touched[self.touches] = True, changed
            for column in range(kernel.sums.shape[1]):
                self.kept_sums[self.touches, column] = kernel.sums[changed, column]
            for column in range(kernel.values.shape[1]):
                self.kept_values[self.touches, column] = kernel.values[changed, column]
            self.touches += 1

    @helper(inline=False, unchecked=True)
    def _edit(self, item: int, target: int, node: int, may_wait: bool) -> None:
        kernel, taking = self.kernel, target == REMOVED
        number, sign = (kernel.homes[item], -1) if taking else (target, 1)
        kernel.relate(item, number, kernel.totals, float(sign))
        kernel.homes[item] = target
        self.strays += sign * (self.pins[item] >= 0 and self.pins[item] != number)
        if number < 0:
            return
        if taking:
            node, after = signed(kernel.preceding[item]), signed(kernel.following[item])
            self._join(node, after)
            kernel.sizes[number] -= 1
            # The next node answers for the item's shares, until the walk replaces them.
            for column in range(kernel.shares.shape[1]):
                kernel.shares[after, column] += kernel.shares[item, column]
                kernel.shares[item, column] = 0.0
        else:
            after = signed(kernel.following[node])
            self._link(item, number, node)
        if self.is_stale[number] or (
            may_wait and kernel.states.shape[1] and kernel.sizes[number] <= LONG_LIST
        ):
            self.is_stale[number] = True
        else:
            kernel.rewalk(number, node, after)
        if kernel.sizes[number] <= 1:
            self.vacancies.note(number, kernel.sizes[number] > 0)

    def _link(self, item: int, number: int, node: int) -> None:
        self._join(item, self.kernel.following[node])
        self._join(node, item)
        self.kernel.homes[item] = number
        self.kernel.sizes[number] += 1

    def _join(self, node: int, after: int) -> None:
        self.kernel.following[node], self.kernel.preceding[after] = after, node

    @helper(inline=False, unchecked=True)
    def _walk_afresh(self, number: int) -> None:
        kernel = self.kernel
        head, tail = kernel.items + number, kernel.items + kernel.count + number
        node, self.is_stale[number] = head, False
        while node != tail:
            node = signed(kernel.following[node])
            for column in range(kernel.shares.shape[1]):
                kernel.shares[node, column] = kernel.sums[number, column] = 0.0
        kernel.rewalk(number, head, tail)

    @helper(inline=False, unchecked=True)
    def _measure_afresh(self) -> None:
        kernel = self.kernel
        for number in range(kernel.count):
            self._walk_afresh(number)
            self.vacancies.note(number, kernel.sizes[number] > 0)
        for measure in range(len(kernel.totals)):
            kernel.totals[measure] = 0.0
        # Each element counts when the last of its items is put back. The journal is free to hold their lists.
        for item in range(kernel.items):
            self.journal[item, 0], kernel.homes[item] = kernel.homes[item], REMOVED
            for column in range(kernel.shares.shape[1] if self.journal[item, 0] < 0 else 0):
                kernel.shares[item, column] = 0.0
        for item in range(kernel.items):
            kernel.relate(item, self.journal[item, 0], kernel.totals, 1.0)
            kernel.homes[item] = self.journal[item, 0]
        self._add_up(True)

    @helper(inline=False, unchecked=True)
    def _add_up(self, afresh: bool) -> None:
        kernel = self.kernel
        for measure in range(kernel.values.shape[1] if afresh else 0):
            total = 0.0
            for number in range(kernel.count):
                total += kernel.values[number, measure]
            kernel.totals[measure] = total
        kernel.derive(-1, kernel.totals)
        copy_into(self.kept_totals, kernel.totals)
        copy_into(self.amounts, self.constants)
        for measure in range(len(kernel.totals)):
            if self.accounts[measure] >= 0:
                self.amounts[self.accounts[measure]] += self.factors[measure] * kernel.totals[measure]
