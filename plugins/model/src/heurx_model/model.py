"""The model: decisions, rules and objectives, which together are a heurx instance."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

import heurx
from heurx import Array, Assessment, Budget, Encoding, InputError, Result, Solution
from heurx.errors import suggest

from .decisions import Decision, Integers, Permutation, shape_of, whole
from .engine import Engine
from .errors import ModelError, users_line
from .graph.description import described
from .graph.elementwise import constant, expression_of
from .graph.evaluation import Evaluation
from .graph.expression import Expression
from .graph.node import ordered, spelled
from .graph.violations import violation
from .joint import Joint
from .lists.decision import Lists, ListsExpression
from .lists.engine import ListsEngine, engine_for
from .search.engine import GeneralEngine
from .terms import Term, assessed


class Model(heurx.Instance):
    """State decisions, then rules and objectives as numpy expressions of them, and call `solve`."""

    kind = "model"

    def __init__(self, name: str = "model") -> None:
        self.name = name
        self.decisions: dict[str, Decision] = {}
        self.objectives: list[Term] = []
        self.rules: list[Term] = []

    def integers(self, name: str, shape: Any, count: int) -> Expression:
        """An array of whole numbers, each from 0 to `count` - 1."""
        return self._decide(Integers(name, shape_of(shape), whole(count, "the count of values", 1)))

    def bits(self, name: str, shape: Any) -> Expression:
        """An array of zeros and ones, which also serve as conditions."""
        return self._decide(Integers(name, shape_of(shape), 2, true_or_false=True))

    def permutation(self, name: str, n: int) -> Expression:
        """An order of 0 to `n` - 1."""
        return self._decide(Permutation(name, (whole(n, "the length of a permutation", 1),), int(n)))

    def lists(
        self, name: str, items: Any, count: int, start: Any = None, end: Any = None, optional: bool = False
    ) -> ListsExpression:
        """`count` ordered lists. Each item is in exactly one, or in at most one if items are optional."""
        expression = self._decide(Lists(name, items, count, start, end, optional))
        assert isinstance(expression, ListsExpression)
        return expression

    def table(self, array: Any) -> Expression:
        """Data that expressions can index."""
        return array if isinstance(array, Expression) else constant(array)

    def require(self, name: str, condition: Any) -> None:
        """Every element of the condition must hold. Rules that share a name are reported together."""
        stated = self._own(name, condition)
        if stated.kind != "bool":
            raise ModelError(
                f"the rule {name!r} is numbers, not a condition", "compare them, as in load <= 10"
            )
        self.rules.append(Term(name, violation(stated), 1, users_line()))

    def minimize(self, name: str, value: Any) -> None:
        """Add a term to the objective."""
        self._aim(name, value, 1)

    @property
    def maximize(self) -> "_Maximize":  # type: ignore[override]
        """`maximize(name, value)` adds a term to the objective. Beside terms to minimise, it subtracts."""
        return _Maximize(self)

    def pin(self, decision: Expression, values: Any, where: Any = True) -> None:
        """Fix elements of a decision, so that no search or start changes them."""
        self._decision_of(decision).pin(values, where)
        self._changed()

    def changed(self, decision: Expression, earlier: Any) -> Expression:
        """Which elements differ from an earlier result, solution or value; for lists, which items moved."""
        found = self._decision_of(decision)
        plan = earlier.solution if isinstance(earlier, Result) else earlier
        try:
            return found.changed(plan[found.name] if isinstance(plan, Mapping) else plan)
        except (InputError, KeyError) as error:
            problem = f"the earlier plan does not suit {found.name!r}: {error}"
            raise ModelError(problem, "give a result of a model with the same decision") from None

    def solve(self, search: Any = "auto", **settings: Any) -> Result:
        """Takes the arguments of `heurx.compose` and its `run`, such as `time_limit`, `seed` and `start`."""
        of_run = inspect.signature(heurx.Composition.run).parameters
        limits = {name: settings.pop(name) for name in list(settings) if name in of_run}
        return heurx.compose(self, search, **settings).run(**limits)

    def evaluate(self, expression: Any, solution: Any) -> Any:
        """An expression's value in a result or a solution: an array, or for lists an array for each."""
        evaluation = self.evaluation(
            self.parse(solution.solution if isinstance(solution, Result) else solution)
        )
        asked = self._own("evaluate", expression, changes=False)
        value = evaluation(asked).astype(bool if asked.kind == "bool" else asked.dtype)
        if not asked.ragged:
            return value[()]
        return np.split(value, np.searchsorted(evaluation.owners(asked), np.arange(1, asked.shape[0])))

    def pricing(self) -> dict[str, str]:
        """For each objective and rule by name, how a move's effect on it is found."""
        return dict(self.engine.pricing())

    @cached_property
    def engine(self) -> Engine:
        if [type(decision) for decision in self.decisions.values()] == [Lists] and (
            found := engine_for(self)
        ):
            return found
        return GeneralEngine(self)

    @cached_property
    def joint(self) -> Joint:
        if not self.decisions:
            raise InputError("the model has no decision", "add one, as with m.integers or m.permutation")
        return Joint({name: decision.encoding for name, decision in self.decisions.items()})

    @property
    def encoding(self) -> Encoding:  # type: ignore[override]
        first, *others = self.joint.members.values()
        return self.joint if others else first

    def evaluation(self, row: Array) -> Evaluation:
        return Evaluation(
            {decision.name: decision.value(segment) for decision, segment in self._segments(row)}
        )

    def solution(self) -> Solution:
        return self.engine.solution()

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return self.engine.defaults(search, budget)

    def recommendations(self, budget: Budget) -> Sequence[str]:
        return self.engine.recommendations(budget)

    def partial(self, scene: heurx.Scene) -> heurx.PartialSolution | None:
        return self.engine.partial(scene) if isinstance(self.engine, ListsEngine) else None

    def assess(self, row: Array, worked_on: Solution | None = None) -> Assessment:
        return assessed(self.objectives, self.rules, self.evaluation(row), bool(self.maximize))

    def checksum(self) -> str:
        terms = [*self.objectives, *self.rules]
        decisions = [
            {name: value for name, value in vars(decision).items() if not isinstance(value, Expression)}
            for decision in self.decisions.values()
        ]
        roles = [len(self.objectives), *((term.name, term.sign) for term in terms)]
        return heurx.checksum_of(decisions, roles, described([term.expression for term in terms]))

    def export(self, row: Array) -> dict[str, Any]:
        return {decision.name: decision.export(segment) for decision, segment in self._segments(row)}

    def parse(self, exported: Any) -> Array:
        if not isinstance(exported, Mapping):
            raise InputError("a model's solution is a dict", f"give values for {', '.join(self.decisions)}")
        for name in exported.keys() - self.decisions.keys():
            raise InputError(f"the model has no decision {name!r}", suggest(str(name), self.decisions))
        for name in self.decisions.keys() - exported.keys():
            raise InputError(f"the solution has no {name!r}", "give a value for every decision")
        segments = [decision.parse(exported[name]) for name, decision in self.decisions.items()]
        return np.concatenate(segments).astype(self.encoding.dtype)

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Expression) and (
            hasattr(type(self), name) or name in ("name", "rules", "objectives")
        ):
            raise ModelError(f"a model uses the attribute {name!r} itself", "keep yours under another name")
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "engine"}

    def _segments(self, row: Array) -> list[tuple[Decision, Array]]:
        return list(zip(self.decisions.values(), self.joint.segments(np.asarray(row)), strict=True))

    def _decide(self, decision: Decision) -> Expression:
        if not isinstance(decision.name, str) or decision.name in self.decisions:
            raise ModelError(f"a decision cannot be called {decision.name!r}", "give each a name of its own")
        self.decisions[decision.name] = decision
        self._changed()
        return decision.expression

    def _aim(self, name: str, value: Any, sign: int) -> None:
        stated = self._own(name, value)
        if stated.shape:
            problem = f"the objective {name!r} has the shape {spelled(stated.shape)}, and must be one number"
            raise ModelError(problem, "add .sum() or .max()")
        self.objectives.append(Term(name, stated, sign, users_line()))

    def _own(self, name: Any, value: Any, changes: bool = True) -> Expression:
        if not isinstance(name, str):
            raise ModelError(f"{name!r:.60} is no name", 'give the name first, as in m.require("load", ...)')
        stated = expression_of(value)
        for node in ordered([stated]):
            if node.op == "decision":
                self._decision_of(node)
            elif node.op in ("parameter", "load"):
                raise ModelError("a step's values exist only inside it", "use what scan returns")
        if changes:
            self._changed()
        return stated

    def _decision_of(self, expression: Any) -> Decision:
        if getattr(expression, "op", None) != "decision":
            raise ModelError(
                "this is not a whole decision", "give the decision itself, and choose by `where`"
            )
        if all(own is not expression.detail for own in self.decisions.values()):
            raise ModelError(f"{expression.detail.name!r} is a decision of another model", "use this model's")
        return self.decisions[expression.detail.name]

    def _changed(self) -> None:
        for derived in ("engine", "joint"):
            vars(self).pop(derived, None)


class _Maximize:
    """A method to the user. As the `maximize` of an instance, it is true if every term is maximised."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def __call__(self, name: str, value: Any) -> None:
        self._model._aim(name, value, -1)

    def __bool__(self) -> bool:
        return {term.sign for term in self._model.objectives} == {-1}
