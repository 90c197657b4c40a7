"""OR-Tools CP-SAT with one worker. Only solving is timed."""

import json
import sys

from ortools.sat.python import cp_model

task = json.load(sys.stdin)
model = cp_model.CpModel()
chosen = [model.new_bool_var(f"item {item}") for item in range(len(task["profits"]))]
for weights, capacity in zip(task["weights"], task["capacities"], strict=True):
    model.add(cp_model.LinearExpr.weighted_sum(chosen, weights) <= capacity)
model.maximize(cp_model.LinearExpr.weighted_sum(chosen, task["profits"]))
solver = cp_model.CpSolver()
solver.parameters.num_workers = 1
solver.parameters.max_time_in_seconds = task["seconds"]
found = solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
print(json.dumps({"packed": [item for item, flag in enumerate(chosen) if found and solver.value(flag)]}))
