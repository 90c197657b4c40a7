import itertools
import math

import numpy as np
import pytest

import heurx
from heurx_mlp_training import MlpTraining, Network

LOSSES = ["cross-entropy", "squared-error", "classification-error"]


def instance_of(classes=3, rows=70, **options):
    rng = np.random.default_rng(rows)
    return MlpTraining(**options).load((rng.normal(size=(rows, 6)), np.arange(rows) % classes))


def started(instance, weights):
    solution = instance.solution()
    solution.load(np.asarray(weights, float))
    solution.cost = solution.evaluate()
    return solution


def test_the_network_matches_a_pass_worked_by_hand():
    network, weights = Network((2, 2, 1), "sigmoid", "linear", "squared-error"), np.arange(9) / 10
    first, second = (1 / (1 + math.exp(-z)) for z in (0 * 1 + 0.1 * 2 + 0.2, 0.3 * 1 + 0.4 * 2 + 0.5))
    assert network.weight_count == 9
    assert network.outputs(weights, np.array([[1.0, 2.0]]))[0, 0] == pytest.approx(
        0.6 * first + 0.7 * second + 0.8
    )


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
def test_the_network_matches_scikit_learn(activation):
    learn, metrics = (pytest.importorskip(f"sklearn.{name}") for name in ("neural_network", "metrics"))
    rng = np.random.default_rng(0)
    inputs, labels = rng.normal(size=(30, 4)), np.arange(30) % 3
    peer = learn.MLPClassifier((5, 3), activation.replace("sigmoid", "logistic"), random_state=0)
    peer.partial_fit(inputs, labels, classes=[0, 1, 2])
    layers = [np.column_stack([w.T, b]).ravel() for w, b in zip(peer.coefs_, peer.intercepts_, strict=True)]
    network = Network((4, 5, 3, 3), activation, "linear", "cross-entropy")
    outputs = network.outputs(np.concatenate(layers), inputs)
    assert network.probabilities(outputs) == pytest.approx(peer.predict_proba(inputs))
    expected = metrics.log_loss(labels, peer.predict_proba(inputs), normalize=False)
    assert network.total_loss(outputs, np.eye(3)[labels]) == pytest.approx(expected)


@pytest.mark.parametrize(("classes", "biases"), [(2, [-1000]), (3, [1000, 0, 0])])
def test_a_logit_of_1000_for_the_wrong_class_costs_1000(classes, biases):
    instance = instance_of(classes, rows=classes, task="classification", hidden=(), weight_decay=0)
    weights = np.column_stack([np.zeros((len(biases), 6)), biases]).ravel()
    solution = started(instance, weights)
    assert solution.cost == pytest.approx(1000 * (classes - 1))
    assert instance.assess(weights, solution).objective == pytest.approx(1000 * (classes - 1))


@pytest.mark.parametrize(
    "options",
    [
        *(
            {"activation": activation, "loss": loss, "classes": classes}
            for activation, loss, classes in itertools.product(
                ["relu", "tanh", "sigmoid", "step"], LOSSES, [2, 4]
            )
        ),
        *({"hidden": hidden} for hidden in [(), (1,), (4, 3), (3, 1, 5, 2)]),
        *({"output": output, "loss": loss} for output in ["sigmoid", "step"] for loss in LOSSES[1:]),
        {"output": "sigmoid", "loss": "classification-error", "classes": 2},
        {"task": "regression"},
        {"rows": 4001, "classes": 2},
        {"rows": 4001, "classes": 17},
    ],
    ids=str,
)
def test_every_delta_and_cost_matches_recomputation(options):
    instance, rng = instance_of(**{"hidden": (5,), "weight_decay": 0.03, **options}), np.random.default_rng(1)
    weights = rng.normal(size=instance.encoding.size)
    solution, earlier = started(instance, weights), (0, np.array([0.5]))

    def cost_after(first, steps):
        moved = weights.copy()
        moved[first : first + len(steps)] += steps
        return moved, instance.assess(moved, solution).objective

    for count in [1, 1, 2, 3, 7, len(weights)] * 3:
        first = int(rng.integers(len(weights) - count + 1))
        latest = first, rng.normal(size=count)
        expected = cost_after(*latest)[1] - solution.cost
        assert solution.price(*latest) == pytest.approx(expected, abs=1e-5 * solution.cost)
        # Tabu search makes a move that was not priced last.
        made, earlier = (latest if rng.random() < 0.6 else earlier), latest
        weights, cost = cost_after(*made)
        solution.change(*made)
        assert solution.cost == pytest.approx(cost, rel=1e-5)
    assert (solution.values == weights).all()


def test_loading_other_weights_discards_the_caches():
    instance = instance_of()
    first, second = np.random.default_rng(0).normal(size=(2, instance.encoding.size))
    solution, steps = started(instance, first), np.array([0.5])
    solution.price(3, steps)
    solution.load(second)
    solution.change(3, steps)
    second[3] += 0.5
    assert solution.cost == pytest.approx(instance.assess(second, solution).objective, rel=1e-5)


def test_equal_outputs_count_as_the_first_class():
    instance = instance_of(rows=7, loss="classification-error")
    assert started(instance, np.zeros(instance.encoding.size)).cost == pytest.approx(100 * 4 / 7)


def test_decay_is_by_the_number_of_inputs_and_spares_step_units():
    assert instance_of(2, hidden=(2,), weight_decay=1).decay.tolist() == [*[6] * 6, 1] * 2 + [2, 2, 1]
    assert instance_of(2, hidden=(2,), weight_decay=1, activation="step").decay.tolist() == [0] * 14 + [
        2,
        2,
        1,
    ]


@pytest.mark.parametrize(("first", "count"), [(-1, 1), (0, 0), (20, 2)])
def test_steps_outside_the_weights_are_an_index_error(first, count):
    with pytest.raises(IndexError):
        started(instance_of(hidden=()), np.zeros(21)).price(first, np.ones(count))


def test_the_same_source_runs_uncompiled():
    instance = instance_of(2, rows=500, hidden=(2,))
    weights, steps = np.linspace(-1, 1, instance.encoding.size), np.array([0.5, -0.25])
    expected = started(instance, weights).price(1, steps)
    with heurx.interpreted():
        assert started(instance, weights).price(1, steps) == pytest.approx(expected, abs=1e-4)
