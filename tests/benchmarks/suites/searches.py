"""The default searches on plain cost functions, and what their extras are worth."""

import json
import tempfile
from pathlib import Path
from statistics import mean, median

import numpy as np

import heurx
from harness import data_folder, table, timed_command

SEARCHES, SEEDS = ("hill-climbing", "sa", "tabu", "ils", "grasp", "ga", "auto"), range(1, 11)
TOURS = ("lin318", "fl417", "gr431", "pcb442", "d493", "att532", "ali535", "gr666", "rat783", "pr1002")
CHAINS = {
    "neighbourhood": "lin-kernighan",
    "diversifier": "double-bridge",
    "options": {"search": {"return_after": 3, "window": 700, "jump_share": 1, "jump_length": 1}},
}
ABLATION = {
    "default": ("tabu", {}),
    "no tabu memory": ("tabu", {"tabu_memory": "none"}),
    "no kicks": ("tabu", {"options": {"search.diversification": 0, "search.jump_share": 0}}),
    "no returns, and so no kicks": ("tabu", {"options": {"search.return_after": 0}}),
    "no window": ("tabu", {"options": {"search.window": 0}}),
    "`ils` on 2-opt": ("ils", {"neighbourhood": "two-opt"}),
    "on chains": ("tabu", CHAINS),
    "on chains, no tabu memory": ("tabu", CHAINS | {"tabu_memory": "none"}),
}


def tour(name):
    return heurx.compose("tsp", "sa", data_folder() / f"tsplib/{name}.tsp").instance


def compared(results, control, other):
    """The p of `heurx compare`, and its winner. Results map a name to {(instance, seed): value}."""
    rows = [
        f"{i},{label},{s},{v}"
        for label, n in (("a", control), ("b", other))
        for (i, s), v in results[n].items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.csv")
        path.write_text("\n".join(["instance,algorithm,seed,objective", *rows]))
        verdict = json.loads(timed_command("compare", path, "--json")[1])
    return f"{verdict['pairs'][0]['p_value']:.3f}", {"a": "worse", "b": "better"}.get(
        verdict["winner"], "cannot tell"
    )


def small():
    target = np.random.default_rng(0).integers(1000, size=20)
    functions = {
        "Zeros among 100 bits": (lambda x: 100 - x.sum(), heurx.Bits(100), 50_000),
        "Distance from sorted": (lambda x: abs(x - np.arange(50)).sum(), heurx.Permutation(50), 200_000),
        "Distance from a target": (lambda x: abs(x - target).sum(), heurx.Integers(20, 1000), 20_000),
    }

    def row(search):
        for cost, encoding, budget in functions.values():
            limits = {"max_evaluations": budget, "target": 0}
            found = [heurx.minimize(cost, encoding, search, seed=seed, **limits).objective for seed in SEEDS]
            yield f"{mean(found):.3g} ({max(found):.0f})"

    table("Mean (worst) of ten seeds", ["Search", *functions], ([f"`{s}`", *row(s)] for s in SEARCHES))


def pseudo_boolean():
    import ioh

    def optima(search, variant, seed):
        problems = [ioh.get_problem(number, variant, 100, ioh.ProblemClass.PBO) for number in range(1, 26)]
        found = 0
        for problem in (problem for problem in problems if problem.optimum.y < np.inf):
            best = problem.optimum.y - 1e-9 * abs(problem.optimum.y)
            settings = {"max_evaluations": 50_000, "target": best, "seed": seed, "as_list": True}
            found += heurx.maximize(problem, heurx.Bits(100), search, **settings).objective >= best
        return found

    def row(search):
        counts = [[optima(search, variant, seed) for seed in seeds] for variant, seeds in variants.values()]
        return f"`{search}`", *(", ".join(map(str, each)) for each in counts)

    variants = {"As given": (1, range(11, 16)), "Bits inverted": (2, [11]), "Bits reordered": (51, [11])}
    table("Optima reached, for each seed", ["Search", *variants], map(row, ("tabu", "auto")))


def ablation():
    instances, gaps = {name: tour(name) for name in TOURS}, {}

    def row(label):
        search, choices = ABLATION[label]
        gaps[label] = {
            (name, seed): heurx.compose("tsp", search, instance, **choices)
            .run(max_evaluations=5000 * instance.encoding.size, seed=seed)
            .reference.gap
            for name, instance in instances.items()
            for seed in SEEDS
        }
        control = "on chains" if label.startswith("on chains,") else "default"
        judged = ("", "", "") if label == control else (control, *compared(gaps, control, label))
        return label, f"{mean(gaps[label].values()):.2f}", *judged

    table("Tabu search on tours", ["Variant", "Mean gap %", "Against", "p", "It is"], map(row, ABLATION))


def reheating():
    instance = tour("berlin52")

    def row(temperature, rate):
        search = {
            "initial_temperature": temperature,
            "final_temperature": 5,
            "iterations_per_temperature": 1040,
        }
        gaps = {}
        for after in (0, 10):
            options = {"search": search | {"reheat_after": after}, "cooling.rate": rate}
            annealing = heurx.compose("tsp", "sa", instance, preset="textbook", options=options)
            gaps[after] = [
                annealing.run(max_evaluations=10**6, seed=seed).reference.gap for seed in range(20)
            ]
        worse = sum(on > off for off, on in zip(gaps[0], gaps[10], strict=True))
        return temperature, rate, f"{mean(gaps[0]):.2f}", f"{mean(gaps[10]):.2f}", worse

    header = ["Initial temperature", "Rate", "Gap % without", "With", "Seeds that are worse with it"]
    table("Reheating on berlin52", header, (row(t, r) for t in (20, 100, 500) for r in (0.8, 0.95, 0.99)))


def equal_evaluations():
    instance, budgets = tour("pr1002"), (300_000, 15_000_000)

    def row(search):
        composition = heurx.compose("tsp", search, instance)
        for budget in budgets:
            runs = [composition.run(max_evaluations=budget, seed=seed) for seed in (1, 2, 3)]
            yield f"{1000 * median(run.seconds.search for run in runs):.0f}"
            yield f"{mean(run.reference.gap for run in runs):.2f}"

    header = [f"{budget:,}: {what}" for budget in budgets for what in ("ms", "gap %")]
    rows = ([f"`{search}`", *row(search)] for search in ("sa", "tabu", "ils", "grasp", "ga"))
    table("Equal evaluations on pr1002", ["Search", *header], rows)


def auto():
    def row(name):
        composition = heurx.compose("tsp", "auto", data_folder() / f"tsplib/{name}.tsp")
        return (
            name,
            f"{mean(composition.run(time_limit=1, seed=seed).reference.gap for seed in (1, 2, 3)):.3f}",
        )

    table(
        "`auto` in 1 s", ["Instance", "Gap %"], map(row, ("pr1002", "fl1577", "pcb3038", "fnl4461", "rl5915"))
    )


PARTS = {
    "small": small,
    "pseudo-boolean": pseudo_boolean,
    "ablation": ablation,
    "reheating": reheating,
    "equal-evaluations": equal_evaluations,
    "auto": auto,
}
