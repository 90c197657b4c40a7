"""The gallery's models with `auto` and no settings, beside a solver that suits each problem.

HEURX_SECONDS and HEURX_SEEDS shorten it. With HEURX_FEW=1, only the first instances of each family run.
"""

import os
import time

import numpy as np

import hand_written
import heurx
import model_instances
import new_models
from harness import peer, table
from heurx_model import Model

SECONDS = float(os.environ.get("HEURX_SECONDS", 10))
SEEDS = range(1, 1 + int(os.environ.get("HEURX_SEEDS", 3)))
_REQUIREMENTS = ["ortools==9.15.*", "dwave-samplers", "scipy"]
# The folder, the peer, the instances that are always run, and the others.
FAMILIES = {
    "roster": ("roster", "CP-SAT", "Instance2 Instance5 Instance7 Instance8 Instance12", ""),
    "large_roster": ("roster", None, "Instance15", "Instance19 Instance20"),
    "assignment": ("assignment", "HiGHS", "d20200 e20400", "c10200 d05100 d10200 e10200"),
    "max_cut": ("maxcut", "dwave-samplers", "G22 G70", "G1 G14 G32 G35 G43 G55"),
    "flow_shop": ("flowshop", None, "ta041 ta101", "ta011 ta021 ta051 ta081 ta111"),
    "job_shop": ("jobshop", "CP-SAT", "ta11 ta41", "ta01 ta21 ta31 ta51 ta61 ta71"),
    "colouring": (
        "colouring",
        "CP-SAT",
        "DSJC500.5 le450_25c",
        "DSJC125.5 DSJC250.5 DSJC500.1 DSJC1000.1 le450_15c flat300_28_0",
    ),
}


def _built(problem, data):
    """The model, and a function from its result to a solution for the checker."""
    made = model_instances.from_the_gallery(problem)(**data)
    model = made[0] if isinstance(made, tuple) else made

    def solution_of(result):
        if problem != "job_shop":
            return next(iter(result.solution.values()))
        job, end = (model.evaluate(each, result) for each in made[1:])
        return end[np.argsort(job, kind="stable")].reshape(data["duration"].shape) - data["duration"]

    return model, solution_of


def _quality(family):
    problem, (folder, rival, always, others) = family.removeprefix("large_"), FAMILIES[family]
    names, best = (
        always.split() + ([] if os.environ.get("HEURX_FEW") else others.split()),
        model_instances.best_known(folder),
    )

    def figure(name, value):
        """Colours, or the gap in per cent."""
        if value is None:
            return np.nan
        return (
            value
            if problem == "colouring"
            else 100 * (value / best[name] - 1) * (-1 if problem == "max_cut" else 1)
        )

    def shown(number):
        return (
            "infeasible"
            if np.isnan(number)
            else f"{number:.1f}"
            if problem == "colouring"
            else f"{number:.2f}"
        )

    def rows():
        found = []
        for name in names:
            data, value_of = getattr(model_instances, problem)(name)
            own = []
            for seed in SEEDS:
                model, solution_of = _built(problem, data)
                own.append(figure(name, value_of(solution_of(model.solve(time_limit=SECONDS, seed=seed)))))
            theirs = (
                rival
                and peer("model_solvers", _REQUIREMENTS, problem=problem, data=data, seconds=SECONDS)[
                    "solution"
                ]
            )
            found.append(
                [np.mean(own), np.max(own), figure(name, theirs and value_of(theirs))][: 2 + bool(rival)]
            )
            yield name, best[name], *map(shown, found[-1])
        yield "Mean", "", *map(shown, np.mean(found, axis=0))

    unit = "colours" if problem == "colouring" else "gap in %"
    header = ["Instance", "Best known", "heurx, mean", "heurx, worst", *[rival] * bool(rival)]
    table(f"{family}: {unit}, in {SECONDS:g} s", header, rows())


def speed():
    def rate(instance):
        result = heurx.compose(instance, "sa").run(time_limit=SECONDS / 10, seed=1)
        return result.evaluations / result.seconds.search / 1e6

    def rows():
        for problem, name in (("assignment", "d10200"), ("max_cut", "G22"), ("flow_shop", "ta051")):
            data, _ = getattr(model_instances, problem)(name)
            generated, by_hand = rate(_built(problem, data)[0]), rate(getattr(hand_written, problem)(**data))
            yield name, f"{generated:.2f}", f"{by_hand:.2f}", f"{generated / by_hand:.0%}"

    table(
        "Millions of moves a second, under annealing",
        ["Instance", "Generated", "Hand-written", "Share"],
        rows(),
    )


def _roster_with_rules(name, rules, novelty):
    """`novelty` sets the form of one term, so that no earlier run has cached this model."""
    model, x = model_instances.from_the_gallery("roster")(**model_instances.roster(name)[0])
    for number in range(rules):
        model.require(f"rule {number}", (x[number % 14, number % 5 : 7 + number % 7] == 1).sum() <= 6)
    term = x[0]
    for digit in f"{novelty:x}":
        term = [np.add, np.maximum, np.minimum, np.subtract][int(digit, 16) % 4](term, 1)
    model.require("novel", term <= 100)
    return model


def compiling():
    first = Model()
    first.minimize("ones", first.integers("x", 9, 3).sum())
    first.solve(max_evaluations=10)

    def rows():
        for rules in (0, 200):
            novelty = time.time_ns() % 16**10
            models = [_roster_with_rules(name, rules, novelty) for name in ("Instance2", "Instance8")]
            yield rules, *(f"{model.solve(max_evaluations=10).seconds.compile:.2f}" for model in models)

    table(
        "Seconds of compiling, with the search cached",
        ["Further rules", "A new roster model", "Another instance"],
        rows(),
    )


def size():
    """Instance 15, of 45 people and 6 weeks, repeated."""
    data, _ = model_instances.roster("Instance15")

    def rows():
        for staff, days in ((45, 42), (150, 364)):
            people, dates = np.arange(staff) % 45, np.arange(days) % 42
            larger = data | {name: data[name][dates] for name in ("under", "over")}
            larger |= {name: data[name][people][:, dates] for name in ("wish", "off")}
            larger |= {"need": data["need"][dates] * staff // 45, "most": data["most"][people] * days // 42}
            longer = {"most minutes": days / 42, "least minutes": days / 42, "weekends": days / 42}
            larger["limits"] = {
                k: (v[people] * longer.get(k, 1)).astype(int) for k, v in data["limits"].items()
            }
            began = time.perf_counter()
            model, _ = _built("roster", larger)
            state = model.solution().state
            built = time.perf_counter() - began
            result = model.solve(time_limit=SECONDS / 5, seed=1)
            megabytes = sum(getattr(state, name).nbytes for name in ("whole", "data", "numbers")) / 1e6
            rate = result.evaluations / result.seconds.search / 1e6
            yield f"{staff} x {days}", f"{built:.2f}", f"{megabytes:.1f}", f"{rate:.2f}"

    header = [
        "Staff x days",
        "Seconds to build",
        "MB of state and records",
        "Million moves a second",
    ]
    table("A roster at two sizes", header, rows())


def new_kinds():
    def rows():
        for make in (new_models.car_sequencing, new_models.tournament, new_models.lot_sizing):
            model, optimum = make()
            results = [model.solve(max_evaluations=10**7, seed=seed) for seed in (1, 2, 3)]
            yield (
                model.name,
                optimum,
                ", ".join(str(r.objective) if r.feasible else "infeasible" for r in results),
            )

    table("New kinds of problem, in 10 million evaluations", ["Problem", "Optimum", "Seeds 1 to 3"], rows())


PARTS = {
    **{family: lambda family=family: _quality(family) for family in FAMILIES},
    "speed": speed,
    "compiling": compiling,
    "size": size,
    "new_kinds": new_kinds,
}
