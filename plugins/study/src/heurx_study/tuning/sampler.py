"""Optuna, asked for trials and told how they did. It is seeded, so a resumed tuning retraces itself."""

import contextlib
import random
import warnings
from collections.abc import Callable, Iterator

import optuna

from heurx.errors import HeurxError
from heurx_study.tuning.space import DEFAULT, Space

_OPENING_TRIALS = 12
_OPENING_CHANGE = 0.3


class _Script:
    """Answers a space's questions by a rule, and notes the answers. Numbers are left to Optuna."""

    def __init__(self, rule: Callable[[list[str]], str]) -> None:
        self.rule = rule
        self.answers: dict[str, str] = {}

    def suggest_categorical(self, name: str, choices: list[str]) -> str:
        return self.answers.setdefault(name, self.rule(choices))

    def suggest_int(self, name: str, low: int, high: int, *, log: bool) -> int:
        return low

    def suggest_float(self, name: str, low: float, high: float, *, log: bool) -> float:
        return low


def new_search(space: Space, seed: int, prune: float) -> optuna.Study:
    """It opens with the start, the defaults and small changes to those, as a random mix is seldom good."""
    sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=_OPENING_TRIALS)
    pruner = optuna.pruners.WilcoxonPruner(p_threshold=prune) if prune else optuna.pruners.NopPruner()
    search = optuna.create_study(sampler=sampler, pruner=pruner, direction="minimize")
    rng = random.Random(seed)

    def default(choices: list[str]) -> str:
        return DEFAULT if DEFAULT in choices else choices[0]

    def near_default(choices: list[str]) -> str:
        return rng.choice(choices) if DEFAULT not in choices or rng.random() < _OPENING_CHANGE else DEFAULT

    for rule in [lambda choices: choices[0], default, *[near_default] * (_OPENING_TRIALS - 2)]:
        script = _Script(rule)
        with contextlib.suppress(HeurxError):
            space.settings(script)
        search.enqueue_trial(dict(script.answers))
    return search


@contextlib.contextmanager
def hushed() -> Iterator[None]:
    """Optuna logs each trial, and its pruner warns of every tie."""
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module=r"optuna|scipy|heurx_study\.tuning")
            yield
    finally:
        optuna.logging.set_verbosity(verbosity)
