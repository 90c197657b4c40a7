"""PyVRP with its defaults. Only solving is timed."""

import json
import sys

import pyvrp
from pyvrp.stop import MaxRuntime

task = json.load(sys.stdin)
data = pyvrp.read(task["path"], round_func="dimacs" if task["timed"] else "round")
best = pyvrp.solve(data, MaxRuntime(task["seconds"]), seed=1, collect_stats=False, display=False).best
print(json.dumps({"routes": [[a.idx + 1 for a in route if a.is_client()] for route in best.routes()]}))
