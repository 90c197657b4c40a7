"""One solver, at its defaults, on a list of runs: (function, dimension, instance, budget, seed).

It prints how far above the optimum each run ends. With noise, that is the true value of the solver's answer.
If the task is `timed`, it prints the solver's own seconds for a call instead.
"""

import contextlib
import json
import site
import sys
import time
import warnings

import black_box_problems
import numpy as np
from black_box_problems import Spent


def pycma(problem, seed):
    import cma

    rng = np.random.default_rng(seed)
    options = {"bounds": [-5, 5], "seed": seed, "verbose": -9}
    cma.fmin2(problem, lambda: rng.uniform(-4, 4, len(problem.low)), 2, options, restarts=20)


def dual_annealing(problem, seed):
    from scipy.optimize import dual_annealing

    dual_annealing(problem, list(zip(problem.low, problem.high, strict=True)), maxiter=10**9, rng=seed)


def differential_evolution(problem, seed):
    """It starts again whenever it ends early. Its answer is the point with the least value that it saw."""
    from scipy.optimize import differential_evolution

    kinds, rng, seen = np.array(problem.kinds), np.random.default_rng(seed), []
    logs, bounds = kinds == "log", np.array([problem.low, problem.high])
    bounds[:, logs] = np.log(bounds[:, logs])
    whole = np.isin(kinds, ["integer", "choice"])

    def cost(point):
        x = np.where(logs, np.exp(point), point)
        seen.append((problem(x), x))
        return seen[-1][0]

    with contextlib.suppress(Spent):
        while True:
            differential_evolution(cost, bounds.T, rng=rng, integrality=whole if whole.any() else None)
    return min(seen, key=lambda call: call[0])[1]


def optuna(problem, seed):
    import optuna

    def suggest(trial, name, kind, low, high):
        if kind == "choice":
            return trial.suggest_categorical(name, range(int(high) + 1))
        if kind == "integer":
            return trial.suggest_int(name, int(low), int(high))
        return trial.suggest_float(name, low, high, log=kind == "log")

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study, members = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed)), members_of(problem)
    study.optimize(lambda trial: problem([suggest(trial, *member) for member in members]), problem.budget)
    return list(study.best_params.values())


def heurx(problem, seed):
    import heurx

    def member(kind, low, high):
        if kind == "choice":
            return heurx.Choice(*range(int(high) + 1))
        if kind == "integer":
            return heurx.Integer(int(low), int(high))
        return heurx.Real(low, high, log=kind == "log")

    if set(problem.kinds) == {"real"}:
        encoding = heurx.Reals(low=problem.low, high=problem.high)
    else:
        encoding = heurx.Space(**{name: member(*rest) for name, *rest in members_of(problem)})
    settings = task.get("settings", {}) | ({"noisy": True} if problem.noise else {})
    return heurx.minimize(problem, encoding, max_evaluations=problem.budget, seed=seed, **settings).x


def members_of(problem):
    names = (f"x{index}" for index in range(len(problem.kinds)))
    return list(zip(names, problem.kinds, problem.low, problem.high, strict=True))


def own_seconds(*run, seed):
    """For a call, less what the function itself takes."""
    seconds = []
    for solver in (globals()[task["solver"]], calls_alone):
        problem, began = getattr(black_box_problems, task["suite"])(*run), time.process_time()
        with contextlib.suppress(Spent):
            solver(problem, seed)
        seconds.append((time.process_time() - began) / problem.calls)
    return seconds[0] - seconds[1]


def calls_alone(problem, seed):
    while True:
        problem(problem.high)


def excess(*run, seed):
    problem = getattr(black_box_problems, task["suite"])(*run)
    with contextlib.suppress(Spent):
        answer = globals()[task["solver"]](problem, seed)
    return float(problem.function(answer) if problem.noise else problem.best)


task = json.load(sys.stdin)
for folder in task.get("heurx_from", ()):
    site.addsitedir(folder)
warnings.simplefilter("ignore")
print(
    json.dumps(
        [(own_seconds if task.get("timed") else excess)(*run[:4], seed=run[4]) for run in task["runs"]]
    )
)
