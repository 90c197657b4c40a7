"""Dedicated TSP solvers on one thread, for EUC_2D points. Filling a distance matrix is not timed."""

import json
import sys
import time
from functools import partial

import numpy as np


def distance_rows(points):
    return (np.floor(np.hypot(*(points - point).T) + 0.5) for point in points)


def lkh(candidates, points, seconds, seed, optimum):
    """One run with unlimited trials. Its default candidates would use up these budgets by themselves."""
    from elkai import _elkai

    settings = {
        "PROBLEM_FILE": ":stdin:",
        "CANDIDATE_SET_TYPE": candidates,
        "INITIAL_PERIOD": 100,
        "RUNS": 1,
        "MAX_TRIALS": 10**8,
        "TOTAL_TIME_LIMIT": seconds,
        "SEED": seed,
        "TRACE_LEVEL": 0,
    } | ({"OPTIMUM": optimum} if optimum else {})
    lines = ["TYPE: TSP", f"DIMENSION: {len(points)}", "EDGE_WEIGHT_TYPE: EUC_2D", "NODE_COORD_SECTION"]
    lines += [f"{city} {x} {y}" for city, (x, y) in enumerate(points.tolist(), 1)]
    texts = "".join(f"{key} = {value}\n" for key, value in settings.items()), "\n".join([*lines, "EOF\n"])
    return lambda: [city - 1 for city in _elkai.solve_problem(*texts)]


def fast_tsp(points, seconds, seed, optimum):
    """It takes no seed, and distances of 16 bits, so longer ones are scaled down."""
    from fast_tsp import find_tour

    scale = min(1.0, 65535 / max(row.max() for row in distance_rows(points)))
    matrix = np.array([np.rint(row * scale).astype(np.int32) for row in distance_rows(points)])
    return lambda: find_tour(matrix, seconds, max_threads=1)


def or_tools(points, seconds, seed, optimum):
    """Guided local search from a Christofides tour; it has no randomness."""
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    nodes = pywrapcp.RoutingIndexManager(len(points), 1, 0)
    model = pywrapcp.RoutingModel(nodes)
    matrix = [row.astype(int).tolist() for row in distance_rows(points)]
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(matrix))
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.CHRISTOFIDES
    settings.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    settings.time_limit.FromMilliseconds(round(1000 * seconds))

    def solve():
        found, tour = model.SolveWithParameters(settings), [model.Start(0)]
        while found and len(tour) < len(points):
            tour.append(found.Value(model.NextVar(tour[-1])))
        return [nodes.IndexToNode(index) for index in tour] if found else []

    return solve


task = json.load(sys.stdin)
prepare = {"LKH": partial(lkh, task["variant"]), "fast-tsp": fast_tsp, "OR-Tools": or_tools}[task["peer"]]
solve = prepare(np.array(task["points"]), task["seconds"], task["seed"], task["optimum"])
began = time.perf_counter()
tour = solve()
print("\n" + json.dumps({"tour": tour, "seconds": time.perf_counter() - began}))
