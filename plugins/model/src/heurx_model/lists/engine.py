"""The engine for models whose only decision is one of lists."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from heurx import Array, Budget, PartialSolution, Run, Scene

from ..engine import Engine
from ..generation import indented, part_class
from . import traits, updates
from .construction import CheapestInsertion
from .decision import Lists
from .formulas import parts
from .groups import BY_ITEM, BY_LINK, BY_WALK, Group, Scope, Tables, grouped
from .kernel import Kernel, settled
from .measures import OBJECTIVE, Measure, Measures
from .moves import ListMoves
from .partial import ListsPartial
from .positions import NotByListError
from .prices import TrialPenalty, prices
from .probes import Probes
from .solution import ListsSolution, Vacancies
from .surroundings import Surroundings, surroundings

if TYPE_CHECKING:
    from ..model import Model

_NEIGHBOURS, _EDITS_FOR_EACH_ITEM = 64, 12
# Without an order to get right, most worsenings are large steps, such as one more list in use.
_WITHOUT_ORDER = {"search.heat": 0.3, "search.final_heat": 0.005}
_PRICING = {
    BY_ITEM: "once for each list, in constant time",
    BY_LINK: "in constant time for each place",
    BY_WALK: "by a scan from the changed place, until it rejoins its earlier values",
    "items": "from the elements that name the item",
    "measures": "again from the values of all the lists that it reads",
}


def engine_for(model: "Model") -> Engine | None:
    """None leaves the model to the general engine."""
    (lists,) = model.decisions.values()
    assert isinstance(lists, Lists)
    if not len(lists.items):
        return None
    try:
        engine = ListsEngine(lists, Measures(model.objectives, model.rules, lists.count))
    except (NotByListError, RecursionError):
        return None
    # The kernel checks no index and no overflow, so a mistake that any solution shows is reported now.
    model.assess(np.random.default_rng(0).permutation(lists.encoding.size))
    return engine


class ListsEngine:
    def __init__(self, lists: Lists, measures: Measures) -> None:
        self.lists, self._stated = lists, measures
        guides = dict(traits.fill_guides(lists, measures.all))
        self._tables = Tables()
        self._groups = grouped([*measures.all, *guides], self._tables)
        self._measures = [measure for group in self._groups for measure in group.measures]
        self._columns = updates.Columns(self._groups)
        self._guides = np.array([guides.get(measure, 0.0) for measure in self._measures])
        self._peaks = {m.sources[0]: m for m in self._measures if _is_minimised_maximum(m)}
        self._ordered = any(group.stage != BY_ITEM for group in self._columns.groups)
        self._by_order = np.array(
            [
                m.account == OBJECTIVE and g.first.over == "lists" and g.stage != BY_ITEM
                for g in self._groups
                for m in g.measures
            ],
            bool,
        )
        self._link = traits.link_cost(measures.all)
        self._kinds = traits.kinds_of_lists(lists, measures.all)
        self.lists_are_alike = not self._kinds.any() and (lists.pins < 0).all()
        self._companions = traits.companions(lists, measures.all)
        self._priorities = traits.priorities(lists, measures.all)
        self.source = self._source()

    def solution(self) -> ListsSolution:
        kernel, measures = self._kernel(), self._measures
        rules, count = len(self._stated.rules), self.lists.count
        return ListsSolution(
            self.lists.encoding.row(),
            kernel,
            _vacancies(self._kinds),
            self.lists.pins.astype(np.int64),
            np.array([measure.account for measure in measures], np.int64),
            np.array([measure.factor for measure in measures], float),
            self._stated.constants,
            np.zeros(1 + rules),
            any(part.kind == "real" for m in self._stated.all for part in parts(m.formula)),
            np.zeros((_EDITS_FOR_EACH_ITEM * kernel.items, 3), np.int64),
            np.zeros(count, np.int64),
            *np.zeros((2, count), np.bool_),
            *(np.zeros_like(kept) for kept in (kernel.sums, kernel.values, kernel.totals)),
            rules=rules,
        )

    def defaults(self, kind: str, budget: Budget) -> Mapping[str, Any]:
        if kind != "lns":
            moves = dict.fromkeys(("neighbourhood", "local-search"), ListMoves())
            return {"construction": CheapestInsertion(), **moves}
        share = 0.3 if self._kinds.any() and self._ordered else 0.1
        exchanges = self.lists.count > 1 and (self._link or self._kinds.any())
        destroy = f"string:{1 - share:g},tails:{share:g}" if exchanges else "string"
        chosen = {"destroy": destroy, "penalty": TrialPenalty()}
        if self._ordered:
            return chosen
        # A little from many lists suits, unless the aim is to empty one.
        return chosen | _WITHOUT_ORDER | ({} if self._guides.any() else {"string.length": 3})

    def recommendations(self, budget: Budget) -> Sequence[str]:
        return ["lns", "sa"]

    def pricing(self) -> Mapping[str, str]:
        ways: dict[str, dict[str, None]] = {}
        stated = set(self._stated.all)
        for group in self._groups:
            way = _PRICING[group.stage if group.first.over == "lists" else group.first.over]
            for measure in (measure for measure in group.measures if measure in stated):
                ways.setdefault(measure.name, {})[way] = None
        return {name: ", then ".join(found) for name, found in ways.items()}

    def surroundings(self, solution: ListsSolution) -> Surroundings:
        return surroundings(solution, _NEIGHBOURS if self._link else 0, self._ordered)

    def partial(self, scene: Scene) -> PartialSolution:
        return self.partial_of(scene.solution, scene.run, scene.part("penalty"))

    def partial_of(self, solution: ListsSolution, run: Run, penalty: object) -> ListsPartial:
        near = self.surroundings(solution)
        peaks = np.array([self._peaks[m].index if m in self._peaks else -1 for m in self._measures], np.int64)
        return ListsPartial(
            run,
            solution,
            solution.kernel,
            near,
            prices(run, near, penalty, self._guides, peaks, self._by_order),
            self._priorities,
            self._companions,
            np.zeros(self.lists.count, np.int64),
            self.lists.optional,
        )

    def _source(self) -> str:
        has_end = self.lists.end is not None
        methods = [
            ["@heurx.helper(unchecked=True, inline=False)", *updates.rewalk(self._columns, has_end)],
            updates.relate(self._groups, len(self.lists.items)),
            updates.derive(self._groups),
            Probes(self._columns, self._groups, self._peaks, has_end).method(),
            self._distance(),
        ]
        fields = [f"{name}: heurx.Array" for name in self._tables.arrays]
        body = [*fields, *(line for method in methods for line in method)]
        return "\n".join(
            ["@heurx.compiled(unchecked=True)", "class ListsKernel(Kernel):", *indented(body), ""]
        )

    def _distance(self) -> list[str]:
        if self._link is None:
            return []
        formula, sign = self._link
        lines = ["previous, label = np.int64(self.labels[item]), np.int64(self.labels[other])"]
        leaves = {"item": "label", "previous": "previous", "is_end": "0", "list": "0"}
        value = Scope(Group([Measure("lists", formula, "")], self._tables), lines, leaves)(formula)
        return ["def distance(self, item, other):", *indented([*lines, f"return {sign} * {value}"])]

    def _kernel(self) -> Any:
        lists, (values, sums, states) = self.lists, self._columns.widths
        items, count, measures = len(lists.items), lists.count, len(self._measures)
        any_item = np.resize(lists.items[:1], count)
        labels = np.concatenate(
            [lists.items, *(any_item if e is None else e for e in (lists.start, lists.end))]
        )
        # Indices that cannot be negative spare compiled code a test for each.
        unsigned = labels.min() >= 0 and labels.max() < 2**32
        return part_class(self.source, "ListsKernel", Kernel=Kernel, settled=settled)(
            items,
            count,
            labels.astype(np.uint32 if unsigned else np.int64),
            *np.zeros((2, len(labels)), np.uint32),
            np.zeros(items, np.int64),
            np.zeros(count, np.int64),
            *(
                np.zeros(shape)
                for shape in [(len(labels), states), (len(labels), sums), (count, sums), (count, values)]
            ),
            np.zeros(measures),
            self._columns.layout,
            *np.zeros((5, measures)),
            *self._tables.arrays.values(),
        )


def _is_minimised_maximum(measure: Measure) -> bool:
    return (
        measure.largest
        and measure.account == OBJECTIVE
        and measure.factor > 0
        and measure.formula.op == "entry"
    )


def _vacancies(kinds: Array) -> Vacancies:
    by_kind = np.argsort(kinds, kind="stable")
    counts = np.bincount(kinds)
    firsts = by_kind[np.cumsum(counts) - counts]
    next_alike = np.empty_like(by_kind)
    next_alike[by_kind] = np.roll(by_kind, -1)
    next_alike[by_kind[np.cumsum(counts) - 1]] = firsts
    return Vacancies(np.arange(len(kinds)), np.arange(len(kinds)), kinds, next_alike, counts, firsts)
