"""Removal and insertion for large neighbourhood search."""

import math

from heurx import (
    LEFT_OUT,
    NO_ELEMENT,
    REMOVED,
    Array,
    PartialSolution,
    Rng,
    Run,
    compiled,
    copy_into,
    helper,
    in_python,
    signed,
    state,
)

from .kernel import Kernel
from .prices import Prices
from .solution import LONG_LIST, ListsSolution
from .surroundings import Surroundings

# An item is tried in the lists of its nearest items; in a long list, only beside them and at the ends.
_NEAREST = 20
_FEW_LISTS, _MOST_FAR_LISTS, _MOST_LISTS, _MOST_KINDS = 3, 50, 1000, 16
_WHOLE, _DIVIDED, _JOINED, _TAILS, _WAYS = range(5)
_MOST_REFITS = 4
# One optional item seldom pays for a detour that several would, so some trials insist on the first few.
_INSISTING, _MOST_INSISTED = 0.3, 4


@compiled(unchecked=True)
class ListsPartial(PartialSolution):
    run: Run
    solution: ListsSolution
    kernel: Kernel
    surroundings: Surroundings
    prices: Prices
    priorities: Array
    companions: Array
    seen: Array
    optional: bool
    visit: int = state(0)
    chosen: int = state(REMOVED)
    insisting: int = state(0)
    begun: bool = state(False)
    broke: bool = state(False)

    def elements(self) -> int:
        return self.kernel.items

    def list_of(self, element: int) -> int:
        return int(self.kernel.homes[element])

    def before(self, element: int) -> int:
        return self._element(self.kernel.preceding[element])

    def after(self, element: int) -> int:
        return self._element(self.kernel.following[element])

    def length(self, number: int) -> int:
        return int(self.kernel.sizes[number])

    def lists_in_use(self) -> int:
        return self.solution.vacancies.used

    def related(self, element: int, rank: int, rng: Rng) -> int:
        return self.surroundings.related(element, rank, rng)

    def companion(self, element: int) -> int:
        return int(self.companions[element])

    def orders(self) -> int:
        return len(self.priorities)

    def priority(self, order: int, element: int) -> float:
        return float(self.priorities[order, element])

    @helper(inline=False, unchecked=True)
    def exchange_tails(self, element: int, rng: Rng) -> None:
        """Unlike lists may also be joined, divided or exchanged whole, and take the kinds that suit."""
        kernel, surroundings, number = self.kernel, self.surroundings, self.list_of(element)
        mixed = len(self.solution.vacancies.vacant) > 1
        way = rng.below(_WAYS) if mixed else _TAILS
        first, second = element, kernel.items + surroundings.any_list(rng)
        for _ in range(_NEAREST if way >= _JOINED else 0):
            other = self.related(element, rng.below(_NEAREST), rng)
            if other != NO_ELEMENT and self.list_of(other) >= 0 and self.list_of(other) != number:
                second = (
                    kernel.items + self.list_of(other) if way == _JOINED else signed(kernel.preceding[other])
                )
                break
        if number >= 0 and surroundings.home(second) != number:
            first = (
                kernel.items + number
                if way == _WHOLE
                else self.solution.last(number)
                if way == _JOINED
                else first
            )
            surroundings.exchange_tails(first, second)
            if mixed and way != _WHOLE:
                self._refit(number, rng)
                self._refit(surroundings.home(second), rng)

    def cost_per_element(self) -> float:
        return self.prices.per_item

    def begin(self, rng: Rng) -> float:
        self.run.keep_best()
        self.prices.tick(rng)
        if self.optional:
            some = 1 + rng.below(_MOST_INSISTED) if rng.unit() < _INSISTING else 0
            self.insisting, self.begun = some if self.begun else self.kernel.items, True
        return self.solution.cost

    def remove(self, element: int) -> None:
        self.solution.take(element)

    def cheapest(self, element: int, blink: float, rng: Rng) -> tuple[float, int, int]:
        self.chosen = self._find(element, REMOVED, blink, rng)
        return self.kernel.least, self.chosen, self._element(self.kernel.place)

    def runner_up(self, element: int, rng: Rng) -> float:
        self._find(element, self.chosen, 0.0, rng)
        return self.kernel.least

    def insert(self, element: int, number: int, predecessor: int) -> None:
        self.insisting -= 1
        self.solution.put(element, number, self.kernel.items + number if predecessor < 0 else predecessor)

    @helper(inline=False, unchecked=True)
    def delta(self) -> float:
        kernel, solution = self.kernel, self.solution
        solution.catch_up()
        kernel.derive(-1, kernel.totals)
        delta, unguided, self.broke = 0.0, 0.0, False
        for measure in range(len(kernel.totals)):
            change = kernel.totals[measure] - solution.kept_totals[measure]
            delta += kernel.prices[measure] * change
            unguided += solution.factors[measure] * change
            self.broke |= solution.accounts[measure] > 0 and change != 0 and self.prices.has_objective
            for touch in range(solution.touches if kernel.curves[measure] else 0):
                delta += kernel.curve(measure, kernel.values[solution.touched[touch], measure])
                delta -= kernel.curve(measure, solution.kept_values[touch, measure])
        # No guide may hide a new best solution.
        if not (self.broke or solution.violation) and solution.cost + unguided < self.run.best_cost:
            delta = min(delta, unguided) if self.prices.has_objective else delta
        return delta if delta < math.inf and not solution.strays else math.inf

    def violation_changed(self) -> bool:
        return self.broke

    def keep(self) -> None:
        self.run.commit(self.solution.keep())

    def undo(self) -> None:
        self.solution.undo()

    @in_python
    def inserts_quickly(self) -> bool:
        return True

    @helper(inline=False, unchecked=True)
    def _refit(self, number: int, rng: Rng) -> None:
        """Move all that a list holds to an empty list of another kind, if that is cheaper."""
        solution, items = self.solution, self.kernel.items
        kinds, edits = len(solution.vacancies.vacant), solution.edits
        least, best, first = self.delta(), -1, rng.below(kinds)
        for kind in range(first, first + min(kinds, _MOST_REFITS) if self.length(number) else 0):
            empty = solution.vacancies.an_empty_list(kind % kinds)
            if empty >= 0 and kind % kinds != solution.vacancies.kinds[number] and self.run.spend():
                self.surroundings.exchange_tails(items + number, items + empty)
                delta = self.delta()
                least, best = min(delta, least), empty if delta < least else best
                solution.rewind(edits)
        if best >= 0:
            self.surroundings.exchange_tails(items + number, items + best)

    def _element(self, node: int) -> int:
        return node if node < self.kernel.items else NO_ELEMENT

    @helper(inline=False, unchecked=True)
    def _find(self, item: int, avoided: int, blink: float, rng: Rng) -> int:
        """The list of the cheapest place, which the kernel then holds."""
        kernel, pin = self.kernel, self.solution.pins[item]
        self.solution.catch_up()
        kernel.least, kernel.place, kernel.derived = math.inf, -1, kernel.derive(-1, kernel.totals)
        self.visit += 1
        if avoided >= 0:
            self.seen[avoided] = self.visit
        if pin < 0:
            self._try_lists(item, blink, rng)
        elif avoided != pin:
            self._probe(item, pin, -1, blink, rng)
        number = self.surroundings.home(kernel.place) if kernel.place >= 0 else REMOVED
        if self.optional and pin < 0 and avoided != LEFT_OUT and self.run.spend():
            copy_into(kernel.trial, kernel.totals)
            price = kernel.relate(item, LEFT_OUT, kernel.trial, 1.0)
            price += kernel.derive(-1, kernel.trial) - kernel.derived
            if price < kernel.least and (self.insisting <= 0 or number < 0 or kernel.harm > 0):
                kernel.least, number = price, LEFT_OUT
        return number if self.run.going() else REMOVED

    def _try_lists(self, item: int, blink: float, rng: Rng) -> None:
        """Empty lists come first, as a bound for the rest. Far lists are tried if no near one will do."""
        kernel, vacancies = self.kernel, self.solution.vacancies
        kinds, used = len(vacancies.vacant), vacancies.used
        first = rng.below(kinds) if kinds > _MOST_KINDS else 0
        for kind in range(first, first + min(kinds, _MOST_KINDS)):
            number = vacancies.an_empty_list(kind if kind < kinds else kind - kinds)
            if number >= 0 and self.seen[number] != self.visit:
                self._probe(item, number, -1, blink, rng)
        alone, nearest = kernel.place, min(_NEAREST, self.surroundings.nearest.shape[1])
        for rank in range(nearest):
            other = self.surroundings.near(item, rank)
            number = kernel.homes[other]
            if number >= 0 and self.seen[number] != self.visit:
                self._probe(item, number, other if kernel.sizes[number] > LONG_LIST else -1, blink, rng)
        unserved = kernel.place == alone or kernel.harm > 0
        if unserved or used <= _FEW_LISTS:
            first = rng.below(used)
            for rank in range(first - min(used, _MOST_FAR_LISTS if nearest else _MOST_LISTS), first):
                number = vacancies.ranked[rank if rank >= 0 else rank + used]
                ends_only = (
                    kernel.sizes[number] > LONG_LIST
                    and not (unserved and kernel.states.shape[1])
                    and nearest > 0
                )
                if self.seen[number] != self.visit:
                    self._probe(item, number, kernel.items + number if ends_only else -1, blink, rng)

    @helper(inline=False, unchecked=True)
    def _probe(self, item: int, number: int, beside: int, blink: float, rng: Rng) -> None:
        """Every place of a list if `beside` is -1; else those beside an item, or for the head, the ends."""
        kernel = self.kernel
        node, stop, places = (
            kernel.items + number,
            kernel.items + kernel.count + number,
            kernel.sizes[number] + 1,
        )
        if beside >= 0:
            node, places = signed(kernel.preceding[beside]) if beside < kernel.items else beside, 2
            stop = signed(kernel.following[beside])
        else:
            self.seen[number] = self.visit
        if not self.surroundings.ordered:
            node, places = self.solution.last(number), 1
        for _ in range(2 if beside >= kernel.items else 1):
            if self.run.spend(places if beside < kernel.items else 1):
                kernel.probe(item, number, node, stop, blink, rng)
            node, stop = self.solution.last(number), kernel.items + kernel.count + number
