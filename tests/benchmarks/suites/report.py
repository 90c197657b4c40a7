"""How long reports and plots take, through the command line, start-up included."""

import tempfile
from pathlib import Path

import attrs

from harness import table, timed_command
from heurx_study import run_study
from heurx_study.store.blocks import Block, Cell
from heurx_study.store.packing import success
from heurx_study.store.writer import Writer

STUDY = {
    "problem": "tsp",
    "instances": [f"{kind}:{size}" for kind in ("uniform", "clustered") for size in range(50, 300, 5)],
    "seeds": 1,
    "budget": {"max_evaluations": 50_000},
    "algorithms": {
        "sa": {
            "search": "sa",
            "options": {"cooling.rate": [0.5, 0.9, 0.99], "search.initial_acceptance": [0.01, 0.05, 0.2]},
        },
        "climb": {"search": "hill-climbing"},
    },
}


def enlarged(study, folder, copies):
    """A store with each real run, trace and all, under `copies` seeds. Reading it is the same work."""
    runs, writer = study.runs(), Writer(folder)
    cells = [Cell(run.instance, run.variant, setup, 0) for setup, run in enumerate(runs)]
    about = attrs.asdict(study.launch, filter=attrs.filters.exclude("number"))
    writer.begin(
        about, study.instances.values(), Block("main", [*study.variants.values()], cells, range(copies))
    )
    outcomes = [success(setup, study.result(run)) for setup, run in enumerate(runs)]
    for seed in range(copies):
        writer.add_runs(attrs.evolve(outcome, seed=seed) for outcome in outcomes)
    writer.close()
    return folder


def page():
    def rows(study, folder):
        timed_command("report", study.folder)  # matplotlib lists the fonts once
        for copies in 1, 10, 100:
            store = enlarged(study, folder / str(copies), copies) if copies > 1 else study.folder
            seconds, _ = timed_command("report", store)
            sizes = (f"{(store / name).stat().st_size / 1e6:.1f}" for name in ("study.sqlite", "report.html"))
            yield f"{copies * study.planned():,}", *sizes, f"{seconds:.1f}"

    with tempfile.TemporaryDirectory() as folder, run_study(STUDY, Path(folder, "real")) as study:
        table("heurx report", ["Runs", "Store (MB)", "Page (MB)", "Seconds"], rows(study, Path(folder)))


def plots():
    def rows(folder):
        for cities in 100, 10_000, 100_000:
            command = ["compose", "--problem=tsp", f"--instance=uniform:{cities}", "--search=sa"]
            command += ["--max-evaluations=100000", "--seed=1"]
            timed_command(*command, "--plot", folder / "warm.png")
            plain, _ = timed_command(*command)
            drawn = (
                timed_command(*command, "--plot", folder / f"run.{form}")[0] for form in ("png", "svg", "pdf")
            )
            yield f"{cities:,}", *(f"{seconds - plain:.1f}" for seconds in drawn)

    with tempfile.TemporaryDirectory() as folder:
        table("Seconds that --plot adds to compose", ["Cities", "PNG", "SVG", "PDF"], rows(Path(folder)))


PARTS = {"page": page, "plots": plots}
