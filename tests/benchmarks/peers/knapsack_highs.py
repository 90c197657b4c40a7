"""HiGHS on one thread, with no gap tolerance. Only solving is timed."""

import json
import sys

import highspy

task = json.load(sys.stdin)
solver = highspy.Highs()
settings = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "time_limit": float(task["seconds"])}
for name, value in settings.items():
    solver.setOptionValue(name, value)
items = list(range(len(task["profits"])))
for profit in task["profits"]:
    solver.addCol(-profit, 0, 1, 0, [], [])
solver.changeColsIntegrality(len(items), items, [highspy.HighsVarType.kInteger] * len(items))
for weights, capacity in zip(task["weights"], task["capacities"], strict=True):
    solver.addRow(-highspy.kHighsInf, capacity, len(items), items, weights)
solver.run()
print(
    json.dumps({"packed": [item for item, share in enumerate(solver.getSolution().col_value) if share > 0.5]})
)
