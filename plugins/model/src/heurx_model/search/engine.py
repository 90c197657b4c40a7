"""The general engine, which prices any model."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from heurx import Array, Budget, ContractError, linked

from ..decisions import Decision, Integers
from ..deltas.gains import new_gains
from ..deltas.program import Program
from ..deltas.propagation import Propagation
from ..deltas.state import new_state
from ..generation import part_class
from ..lists.decision import Lists
from ..lists.dense import densify
from ..terms import Term
from . import shapes
from .edits import Edits
from .penalties import HEAVY
from .pricing import pricing
from .scales import Scales, measure
from .solution import JOURNAL, Cells, Priced

if TYPE_CHECKING:
    from ..model import Model

_ROUNDING = 1e-9
_HEAT, _COOLING_RANGE = 0.3, 300.0


class GeneralEngine:
    def __init__(self, model: "Model") -> None:
        self._model = model
        self._decisions: list[Any] = [
            each.tokens.detail if isinstance(each, Lists) else each for each in model.decisions.values()
        ]
        self._pins = [_held(each) for each in model.decisions.values() if _has_pinned_items(each)]
        stated = [*model.objectives, *model.rules, *self._pins]
        dense = densify([term.expression for term in stated])
        terms = [attrs.evolve(term, expression=each) for term, each in zip(stated, dense, strict=True)]
        objectives, rules = terms[: len(model.objectives)], terms[len(model.objectives) :]
        self.program = Program(self._decisions, objectives, rules)
        self.operators, self.places = shapes.operators(self._decisions, [rule.expression for rule in rules])
        if len(self.program.cost_pairs.others) and not rules and self._is_separable():
            # A single change is priced at once, and nothing stands in its way: larger moves only cost time.
            self.operators = self.operators[self.operators[:, shapes.BASIC] > 0]
        place_of = np.full(self.program.cells + 1, -1, np.int32)
        place_of[self.places] = np.arange(len(self.places))
        self.suspects = place_of[self.program.origins]
        self.most_values = max(each.count for each in self._decisions)
        sizes = np.array([len(each.free) for each in self._decisions])
        moves = [each.count - 1 if isinstance(each, Integers) else len(each.free) for each in self._decisions]
        swaps = [len(each.free) / 2 * bool(rules) * isinstance(each, Integers) for each in self._decisions]
        self.moves_per_cell = max(
            1.0, float(sizes @ np.add(moves, np.minimum(swaps, 100)) / max(1, sizes.sum()))
        )

    @cached_property
    def scales(self) -> Scales:
        """Measured once, with a fixed seed, so they are facts about the model and the same in every run."""
        row, generator = self._model.encoding.row().astype(np.int32), np.random.default_rng(0)
        for each, segment in zip(self._decisions, self._model.joint.segments(row), strict=True):
            labels = isinstance(each, Integers)
            segment[:] = (
                generator.integers(each.count, size=len(segment))
                if labels
                else generator.permutation(segment)
            )
        return measure(self.edits(self._solution(1.0)), row, self.program.groups)

    def solution(self) -> Priced:
        solution = self._solution(self.scales.objective)
        solution.state.real[solution.rules + 1] = HEAVY * self.scales.weights
        return solution

    def edits(self, solution: Priced) -> Edits:
        return Edits(solution, self.operators, self.places, np.zeros(len(self.suspects), np.int32))

    def defaults(self, kind: str, budget: Budget) -> Mapping[str, Any]:
        size, evaluations = self._model.encoding.size, budget.evaluations()
        draws = max(50, round(min(size * self.moves_per_cell / 2, evaluations / 50)))
        own: dict[str, Any] = {"neighbourhood": "derived"}
        if kind == "sa":
            own["acceptance"], own["search.cooling_range"] = "early-metropolis", _COOLING_RANGE
            own["search.initial_temperature"] = _HEAT * self.scales.objective
        elif kind == "tabu":
            own["search.samples"] = max(10, round(min(draws, math.sqrt(evaluations) / 2)))
        elif kind in ("ils", "grasp"):
            own["search.samples"] = draws
        return own

    def recommendations(self, budget: Budget) -> Sequence[str]:
        return ["sa"]

    def pricing(self) -> Mapping[str, str]:
        return pricing([*self._model.objectives, *self._model.rules], self.program.paired)

    def _is_separable(self) -> bool:
        """Whether, pairs aside, the objective is a sum of functions of single labels."""
        labels = all(isinstance(each, Integers) for each in self._decisions)
        return labels and self.program.stages.is_separable

    def _solution(self, scale: float) -> Priced:
        program, stages, state = self.program, self.program.stages, new_state(self.program)
        penalties, ends = np.zeros(len(stages.table) + 1), np.zeros(len(stages.table) + 2, np.int64)
        generated = part_class(stages.source(), "Generated", Propagation=Propagation)
        propagation = generated(state, stages.table, stages.starts, stages.readers, penalties, ends)
        return Priced(
            values=self._model.encoding.row().astype(np.int32),
            state=state,
            propagate=linked(propagation.propagate, float, float, bool),
            cost_gains=new_gains(state, program.cost_pairs),
            rule_gains=new_gains(state, program.rule_pairs),
            cells=self._cells,
            costs=program.costs,
            rules=program.rules,
            stage_of_group=stages.of_group,
            penalties=penalties,
            journal=np.zeros(JOURNAL, np.uint32),
            offset=program.offset,
            scale=scale,
            judge=self._judge,
        )

    @cached_property
    def _cells(self) -> Cells:
        of_slot, bases, first = [], [], 0
        labels, ranks = np.zeros((2, self.program.cells), np.int32)
        for each in self._decisions:
            renumbered = not isinstance(each, Integers) and len(each.free) < len(each.pins)
            of_slot.append(first + each.free)
            bases.append(np.full(len(each.free), first if renumbered else -1, np.int32))
            if renumbered:
                labels[first : first + len(each.free)] = each.labels
                ranks[first + each.labels] = np.arange(len(each.free))
            first += len(each.pins)
        cells, slot_of = np.concatenate(of_slot).astype(np.uint32), np.full(first, -1, np.int32)
        slot_of[cells] = np.arange(len(cells))
        return Cells(cells, slot_of, np.concatenate(bases), labels, ranks)

    def _judge(self, solution: Priced, compare: bool) -> None:
        """The plain evaluation of the cells raises the user's mistake, if there is one, at its line."""
        cells = self._cells
        values = solution.state.whole[cells.of_slot]
        row: Array = np.where(
            cells.bases < 0, values, cells.ranks[(cells.bases + values) * (cells.bases >= 0)]
        )
        found = self._model.assess(row)
        expected = (
            -found.objective if self._model.maximize else found.objective,
            sum(found.metrics["violations"].values()),
        )
        kept, slack = (solution.own_cost, solution.violation), _ROUNDING * max(1.0, solution.scale)
        if compare and not self._pins and not np.allclose(kept, expected, _ROUNDING, slack):
            raise ContractError(
                f"the deltas give the cost and violation {kept}, but the expressions give {expected}",
                "unless rounding decides a comparison of real numbers, report this fault in heurx",
            )


def _has_pinned_items(decision: Decision) -> bool:
    return isinstance(decision, Lists) and bool((decision.pins >= 0).any())


def _held(lists: Any) -> Term:
    """A rule keeps pinned items in their lists. Should one stray all the same, the result puts it back."""
    pinned = np.flatnonzero(lists.pins >= 0)
    return Term(lists.name, lists.expression.list_of[pinned] != lists.pins[pinned], 1, lists.expression.place)
