"""CP-SAT with one worker, HiGHS and dwave-samplers on the gallery's problems. Only solving is timed."""

import itertools
import json
import sys
import time

import numpy as np


def new_model():
    from ortools.sat.python import cp_model

    return cp_model.CpModel()


def solved(model, variables, local_search=False):
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, SECONDS
    solver.parameters.use_ls_only = local_search
    found = solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return np.vectorize(solver.value)(np.array(variables, object)) if found else None


def roster(need, under, over, wish, off, minutes, forbidden, most, limits):
    """Its local search mode does best on these, ahead of the default and of eight workers on one core."""
    model, (staff, days, shifts) = new_model(), wish.shape
    x = np.array([model.new_bool_var("") for _ in range(wish.size)], object).reshape(wish.shape)
    for person in range(staff):
        own, rests = {name: values[person] for name, values in limits.items()}, x[person, :, 0].tolist()
        for day in range(days):
            model.add_exactly_one(x[person, day].tolist())
            if off[person, day]:
                model.add(rests[day] == 1)
            for later in np.unique(forbidden[forbidden.any(1)], axis=0) if day else ():
                model.add_at_most_one(
                    [*x[person, day - 1, (forbidden == later).all(1)], *x[person, day, later]]
                )
            if day + own["longest run"] < days:
                model.add_bool_or(rests[day : day + own["longest run"] + 1])
            for outside, name in ((rests, "shortest run"), ([~rest for rest in rests], "shortest rest")):
                for after in range(day + 2, min(day + own[name] + 1, days)):
                    model.add_bool_or([~outside[day], *outside[day + 1 : after], ~outside[after]])
        for shift in range(1, shifts):
            model.add(x[person, :, shift].sum() <= int(most[person, shift]))
        model.add_linear_constraint((x[person] * minutes).sum(), own["least minutes"], own["most minutes"])
        weekends = [model.new_bool_var("") for _ in range(days // 7)]
        for week, worked in enumerate(weekends):
            model.add_max_equality(worked, [1 - rest for rest in rests[7 * week + 5 : 7 * week + 7]])
        model.add(sum(weekends) <= own["weekends"])
    costs = [(x * wish).sum()]
    for cell in itertools.product(range(days), range(1, shifts)):
        short, spare = model.new_int_var(0, int(need[cell]), ""), model.new_int_var(0, staff, "")
        model.add(x[(..., *cell)].sum() + short - spare == int(need[cell]))
        costs.append(int(under[cell]) * short + int(over[cell]) * spare)
    model.minimize(sum(costs))
    found = solved(model, x, local_search=True)
    return None if found is None else found.argmax(2)


def job_shop(machine, duration):
    model, horizon = new_model(), int(duration.sum())
    starts = np.array([model.new_int_var(0, horizon, "") for _ in duration.flat], object).reshape(
        duration.shape
    )
    span = model.new_int_var(0, horizon, "")
    for row, times in zip(starts, duration.tolist(), strict=True):
        for start, length, after in zip(row, times, [*row[1:], span], strict=True):
            model.add(start + length <= after)
    for each in np.unique(machine):
        operations = zip(starts[machine == each], duration[machine == each].tolist(), strict=True)
        model.add_no_overlap([model.new_fixed_size_interval_var(*operation, "") for operation in operations])
    model.minimize(span)
    return solved(model, starts)


def colouring(vertices, u, v):
    """Bounded and hinted by DSATUR, whose colouring stands if CP-SAT finds none."""
    adjacent, blocked = np.zeros((2, vertices, vertices), bool)
    adjacent[u, v] = adjacent[v, u] = True
    greedy, urgency = np.full(vertices, -1), adjacent.sum(1)
    for _ in range(vertices):
        vertex = np.where(greedy < 0, urgency, -1).argmax()
        greedy[vertex] = colour = blocked[vertex].argmin()
        urgency += vertices * (adjacent[vertex] & ~blocked[:, colour])
        blocked[:, colour] |= adjacent[vertex]
    model, top = new_model(), int(greedy.max())
    *colours, highest = variables = [model.new_int_var(0, top, "") for _ in range(vertices + 1)]
    for one, other in zip(u, v, strict=True):
        model.add(colours[one] != colours[other])
    for variable, hint in zip(variables, [*greedy.tolist(), top], strict=True):
        model.add(variable <= highest)
        model.add_hint(variable, hint)
    model.minimize(highest)
    found = solved(model, colours)
    return greedy if found is None else found


def assignment(cost, weight, capacity):
    from scipy import optimize, sparse

    agents, jobs = cost.shape
    rules = [
        optimize.LinearConstraint(sparse.hstack([sparse.eye(jobs)] * agents), 1, 1),
        optimize.LinearConstraint(sparse.block_diag([row[None] for row in weight]), 0, capacity),
    ]
    options = {"time_limit": SECONDS, "mip_rel_gap": 0}
    found = optimize.milp(cost.ravel(), constraints=rules, integrality=1, bounds=(0, 1), options=options).x
    return None if found is None else found.reshape(cost.shape).argmax(0)


def max_cut(vertices, u, v, weight):
    """A short anneal times a sweep, and longer ones fill the budget."""
    import dimod
    from dwave.samplers import SimulatedAnnealingSampler

    spins = dimod.BQM.from_numpy_vectors(np.zeros(vertices), (u, v, weight.astype(float)), 0, "SPIN")
    found, sweeps, deadline = [], 300, time.perf_counter() + SECONDS
    while sweeps >= 300:
        began = time.perf_counter()
        found.append(SimulatedAnnealingSampler().sample(spins, num_sweeps=sweeps, seed=len(found) + 1).first)
        now = time.perf_counter()
        sweeps = int(0.95 * sweeps * (deadline - now) / (now - began))
    best = min(found, key=lambda sample: sample.energy).sample
    return np.array([best[vertex] for vertex in range(vertices)])


task = json.load(sys.stdin)
SECONDS = task["seconds"]
data = {name: np.array(value) if isinstance(value, list) else value for name, value in task["data"].items()}
solution = globals()[task["problem"]](**data)
print(json.dumps({"solution": None if solution is None else solution.tolist()}))
