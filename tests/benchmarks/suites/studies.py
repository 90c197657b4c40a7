"""What a study costs beyond its runs, how it scales, and what tuning and the course protocol take."""

import json
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import tomli_w

import heurx
import heurx_study
from harness import table, timed_command

TINY = {"max_evaluations": 100}


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def study_file(folder, instances, seeds, budget, algorithms, **more):
    study = {"problem": "tsp", "instances": [instances], "seeds": seeds, "budget": budget, **more}
    (folder / "study.toml").write_text(tomli_w.dumps(study | {"algorithms": algorithms}))
    return folder / "study.toml"


def run(file, output, workers):
    return timed_command("study", "run", file, "--output", file.parent / output, "--workers", workers)[0]


def warm(search):
    composition = heurx.compose("tsp", search, "uniform:20")
    composition.run(**TINY, seed=0)
    return composition


def overhead():
    composition, runs = warm("hill-climbing"), 5_000
    began = time.perf_counter()
    for seed in range(runs):
        composition.run(**TINY, seed=seed)
    loop = time.perf_counter() - began
    with scratch() as folder:
        file = study_file(folder, "uniform:20,seed={1..10}", runs // 10, TINY, {"hill-climbing": {}})
        times = {"A Python loop that stores nothing": loop}
        times |= {f"`heurx study run --workers {n}`": run(file, f"out{n}", n) for n in (1, 2)}
    rows = [(name, f"{seconds:.1f}", f"{1000 * seconds / runs:.2f}") for name, seconds in times.items()]
    table("5,000 tiny runs", ["How", "Seconds", "Milliseconds a run"], rows)


def scaling():
    warm("sa")
    with scratch() as folder:
        file = study_file(folder, "uniform:200,seed={1..4}", 10, {"time_limit": 1}, {"sa": {}})
        seconds, rows = {n: run(file, f"out{n}", n) for n in (1, 2)}, []
        for workers, taken in seconds.items():
            with heurx_study.Study(folder / f"out{workers}") as study:
                mean = sum(record.evaluations for record in study.runs()) / study.planned()
            rows.append((workers, f"{taken:.1f}", f"{seconds[1] / taken:.2f}", f"{mean / 1e6:.1f}"))
    table("40 runs of 1 s", ["Workers", "Seconds", "Speed-up", "Million evaluations a run"], rows)


def large_store():
    warm("sa")
    annealing = {"sa": {"options": {"cooling.rate": [0.9 + step / 100 for step in range(10)]}}}
    with scratch() as folder:
        file = study_file(folder, "uniform:20,seed={1..100}", 100, TINY, annealing)
        out = folder / "out"
        rows = [("The runs, on 2 workers", run(file, "out", 2)), ("Resuming", run(file, "out", 2))]
        for command in (["study", "status"], ["study", "export"], ["compare"], ["report"]):
            rows.append((f"`heurx {' '.join(command)}`", timed_command(*command, out)[0]))
        title = f"A store of 100,000 runs, {(out / 'study.sqlite').stat().st_size / 1e6:.0f} MB"
    table(title, ["Step", "Seconds"], [(step, f"{seconds:.1f}") for step, seconds in rows])


def course():
    def row(problem):
        with scratch() as folder:
            arguments = "study", "course", "--problem", problem, "--output", folder, "--workers", 2
            seconds, _ = timed_command(*arguments, HEURX_CACHE=str(folder / "cache"))
            status = json.loads(timed_command("study", "status", folder, "--json")[1])
        return problem, f"{status['done']:,} of {status['planned']:,}", f"{seconds:.0f}"

    title = "The course protocol at its default size, on 2 workers, from an empty compile cache"
    table(title, ["Problem", "Runs done", "Seconds"], map(row, ["tsp", "knapsack"]))


def tuning():
    hot = {"search.initial_temperature": 1e9, "search.final_temperature": 1e7}
    tours = "{uniform,clustered}:{100,150,200,300},seed={1..2}"
    packings = "chu-beasley:{100,150,200,250},constraints={5,10},seed={1..2}"
    cases = [
        ("tsp", tours, "sa, far too hot", {"search": "sa", "construction": "random", "options": hot}),
        ("knapsack", packings, "sa with flips only", {"search": "sa", "neighbourhood": "flip"}),
    ]

    def row(problem, instances, start, algorithm):
        with scratch() as folder:
            budget = {"max_evaluations": 200_000}
            file = study_file(folder, instances, 3, budget, {"start": algorithm}, problem=problem)
            began = time.perf_counter()
            winner = heurx_study.tune(file, folder / "out", workers=2).winners["start"]
        figures = f"{winner.start_gap:.2f}", f"{winner.gap:.2f}", f"{winner.p_value:.2g}"
        return problem, start, *figures, f"{time.perf_counter() - began:.0f}"

    header = ["Problem", "Start", "Its gap, %", "Tuned gap, %", "p", "Seconds"]
    table("Tuning, judged on 11 unseen instances", header, (row(*case) for case in cases))


PARTS = {
    "overhead": overhead,
    "scaling": scaling,
    "large-store": large_store,
    "course": course,
    "tuning": tuning,
}
