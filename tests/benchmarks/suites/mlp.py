"""Network training: speed beside mlrose-ky, errors beside Prechelt's, step units, and every search."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.neural_network import MLPClassifier

import heurx
from harness import data_folder, peer, table, timed_command
from heurx_mlp_training import MlpTraining

MLROSE = ["mlrose-ky==1.1.6"]
SEEDS = range(1, 11)
# Test error in percent, mean and deviation, of RPROP without shortcuts (L. Prechelt, PROBEN1, TR 21/94).
PRECHELT = {
    "cancer1": (1.38, 0.49),
    "card1": (14.05, 1.03),
    "diabetes1": (24.10, 1.91),
    "glass1": (32.70, 5.34),
    "thyroid1": (2.38, 0.35),
}
SETS = ("training", "validation", "test")
XOR = ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def errors(results, name):
    return np.array([result.metrics[f"{name}_error_percent"] for result in results], float)


def speed():
    inputs, labels = (values[:400] for values in load_breast_cancer(return_X_y=True))
    inputs = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    theirs = peer("mlrose", MLROSE, inputs=inputs, labels=labels, hidden=8, seconds=2)
    their_rate = theirs["evaluations"] / theirs["seconds"]
    options = {"problem.hidden": 8, "problem.validation": 0, "problem.test": 0}

    def rows(path):
        yield "mlrose-ky 1.1.6", f"{their_rate:,.0f}", "", ""
        for move in ("all-weights", "one-neuron", "one-weight"):
            composition = heurx.compose(
                "mlp-training", "sa", (inputs, labels), neighbourhood=move, options=options
            )
            result = composition.run(time_limit=1, seed=1)
            line = [
                "compose",
                "--problem",
                "mlp-training",
                "--search",
                "sa",
                "--neighbourhood",
                move,
                "--json",
            ]
            line += [f"--set={name}={value}" for name, value in options.items()]
            printed = json.loads(timed_command(*line, "--instance", path, "--time-limit", 1, "--seed", 1)[1])
            rate, by_command = (
                result.evaluations / result.seconds.search,
                printed["evaluations"] / printed["seconds"]["search"],
            )
            yield f"heurx `{move}`", f"{rate:,.0f}", f"{by_command:,.0f}", f"{rate / their_rate:,.0f}"

    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "rows.csv"), np.column_stack([inputs, labels]), delimiter=",")
        header = ["Annealing", "Python", "Command line", "Times mlrose-ky"]
        table("Evaluations a second, 30-8-1 on 400 rows", header, rows(path))


def proben1():
    def row(name):
        composition = heurx.compose("mlp-training", "sa", data_folder() / "mlp" / "proben1" / f"{name}.dt")
        results = [composition.run(time_limit=3, seed=seed) for seed in SEEDS]
        training, validation, test = (errors(results, name) for name in SETS)
        mean, deviation = PRECHELT[name]
        verdict = (
            "at or below"
            if test.mean() <= mean
            else "within one sd"
            if test.mean() <= mean + deviation
            else "above"
        )
        ours = (
            f"{training.mean():.2f}",
            f"{validation.mean():.2f}",
            f"{test.mean():.2f} ({test.std(ddof=1):.2f})",
        )
        return name, *ours, f"{mean:.2f} ({deviation:.2f})", verdict

    header = ["Set", "Training", "Validation", "Test (sd)", "Prechelt's test (sd)", "Against Prechelt"]
    table("Error in percent: default `sa`, 3 s, mean of ten seeds", header, map(row, PRECHELT))


def steps():
    def row(name, examples, hidden, output):
        composition = heurx.compose(
            MlpTraining(hidden=hidden, activation="step", output=output), "sa", examples
        )
        results = [composition.run(max_evaluations=500_000, seed=seed) for seed in SEEDS]
        means = [errors(results, name).mean() for name in SETS]
        return name, hidden, output, *("" if np.isnan(mean) else f"{mean:.1f}" for mean in means)

    cases = [("XOR", XOR, 2), ("iris", load_iris(return_X_y=True), 16)]
    rows = (row(*case, output) for case in cases for output in ("linear", "step"))
    header = ["Set", "Hidden", "Outputs", "Training", "Validation", "Test"]
    table("Error in percent with step units: 500,000 evaluations, mean of ten seeds", header, rows)


def searches():
    instance = MlpTraining(early_stopping=False).load(None)

    def rows():
        for search in ("hill-climbing", "sa", "tabu", "ga", "grasp", "ils"):
            result = heurx.compose("mlp-training", search, instance).run(time_limit=1, seed=1)
            rate, error = result.evaluations / result.seconds.search, result.metrics["test_error_percent"]
            yield f"`{search}`", "1", f"{rate:,.0f}", f"{result.objective:.2f}", f"{error:.1f}"
        training, test, began = instance.dataset.training, instance.dataset.test, time.perf_counter()
        gradient = MLPClassifier((16,), "tanh", solver="lbfgs", alpha=1, max_iter=2000, random_state=1)
        gradient.fit(training.inputs, training.targets.argmax(axis=1))
        seconds, accuracy = (
            time.perf_counter() - began,
            gradient.score(test.inputs, test.targets.argmax(axis=1)),
        )
        yield "scikit-learn L-BFGS", f"{seconds:.2f}", "", "", f"{100 * (1 - accuracy):.1f}"

    header = ["Method", "Seconds", "Evaluations a second", "Objective", "Test error %"]
    table("The built-in spirals, 2-16-3, without early stopping", header, rows())


PARTS = {"speed": speed, "proben1": proben1, "steps": steps, "searches": searches}
