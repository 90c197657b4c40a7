"""The construction of GRASP, which can start any search."""

import numpy as np

from heurx import (
    Array,
    Construction,
    GreedyScores,
    InputError,
    Rng,
    Run,
    Scene,
    Solution,
    compiled,
    component,
    helper,
    in_python,
    option,
)
from heurx_grasp.alphas import Alphas, new_alphas
from heurx_grasp.candidate_list import CandidateList
from heurx_grasp.trials import trial_scores

_REACTIVE_CHOICES = 8


@component
class GreedyRandomised:
    """Adds one element at a time, drawn evenly from a restricted list of the best-scored candidates.

    By value, the list holds those within `alpha` of the way from the best score to the worst: 0 is greedy
    and 1 is random. With `size`, it holds no more than that many. Given neither, alpha is reactive: each
    construction draws one, and those that have led to better solutions are drawn more often.

    Where the problem has no greedy rule, the values of each gene are tried, and scored by full evaluation.
    """

    @property
    def method(self) -> str:
        reactive = self.alpha is None and self.size is None
        whose = "reactive GRASP (Prais and Ribeiro 2000)" if reactive else "GRASP (Feo and Resende 1995)"
        return f"the greedy randomised construction of {whose}"

    alpha: float | None = option(None, "A fixed alpha.", minimum=0, maximum=1, tune=(0.0, 0.5))
    size: int | None = option(
        None, "The most candidates in the list.", minimum=1, maximum=2**31, tune=(1, 10)
    )
    max_alpha: float = option(0.5, "The largest alpha that is tried, if it is reactive.", above=0, maximum=1)
    trials: int = option(
        4, "Values tried for a gene, if the problem has no greedy rule.", minimum=2, maximum=1000
    )

    def build(self, scene: Scene) -> Construction:
        scores = scene.instance.greedy_scores(scene) or trial_scores(scene, self.trials)
        if scores is None:
            raise InputError(
                f"the construction 'grasp' cannot work on {scene.instance.name}: it has no greedy scores",
                "define greedy_scores on the instance, or choose another construction",
            )
        room = max(self.trials, scene.instance.encoding.size)
        candidates = CandidateList(np.zeros(room, np.int64), np.zeros(room), self.size or room)
        return _Builder(scene.run, scene.solution, scores, candidates, new_alphas(self._alphas()))

    def _alphas(self) -> Array:
        if self.alpha is None and self.size is None:
            # Closer together near 0, where a small change matters most.
            return self.max_alpha * np.linspace(0, 1, _REACTIVE_CHOICES + 1)[1:] ** 2
        return np.array([1.0 if self.alpha is None else self.alpha])


@compiled
class _Builder:
    run: Run
    solution: Solution
    scores: GreedyScores
    candidates: CandidateList
    alphas: Alphas

    @helper(inline=False)
    def construct(self, row: Array, rng: Rng) -> None:
        scores, candidates = self.scores, self.candidates
        # The current solution is what the search made of the last construction.
        self.alphas.reward(self.solution.cost)
        alpha = self.alphas.draw(rng)
        scores.begin(row, rng)
        while True:
            count = scores.candidates(row, candidates.elements, candidates.scores)
            if count == 0:
                break
            element = candidates.draw(count, alpha, rng)
            if self.run.recording():
                self._note_choice(element)
            scores.add(row, element)
        self.solution.repair(row, rng)

    @in_python
    def _note_choice(self, element: int) -> None:
        log, candidates = self.run.log, self.candidates
        if log.has_room("candidates"):
            name = getattr(self.scores, "describe", log.instance.label)
            scored = zip(candidates.scores[: candidates.kept], candidates.elements, strict=False)
            ranked = sorted(scored, key=lambda pair: (pair[0], pair[1] != element))[: candidates.size]
            listed = [f"{name(int(each))} ({score:.6g})" for score, each in ranked]
            log.append("candidates", {"chosen": name(element), "restricted_list": listed})
