"""What heurx-mlp-training registers."""

from heurx.plugins import Entry, hookimpl

PROBLEM = "mlp-training"
_OPERATORS = "heurx_mlp_training.operators"


@hookimpl
def heurx_problems() -> list[Entry]:
    summary = "Trains a multilayer perceptron, for classification or regression."
    return [Entry(PROBLEM, "heurx_mlp_training.problem:MlpTraining", summary)]


@hookimpl
def heurx_neighbourhoods() -> list[Entry]:
    return [
        Entry("one-weight", f"{_OPERATORS}.one_weight:OneWeight", "Steps one weight.", PROBLEM),
        Entry(
            "one-neuron", f"{_OPERATORS}.many_weights:OneNeuron", "Steps the weights into a neuron.", PROBLEM
        ),
        Entry(
            "all-weights", f"{_OPERATORS}.many_weights:AllWeights", "Adds U[-n, +n] to every weight.", PROBLEM
        ),
    ]


@hookimpl
def heurx_constructions() -> list[Entry]:
    return [Entry("random", f"{_OPERATORS}.random_weights:RandomWeights", "Small random weights.", PROBLEM)]


@hookimpl
def heurx_plots() -> list[Entry]:
    summary = "Training and validation loss against evaluations."
    return [Entry("learning-curve", "heurx_mlp_training.plots:learning_curve", summary, PROBLEM)]


@hookimpl
def heurx_commands() -> list[Entry]:
    return [Entry("predict", "heurx_mlp_training.command:predict", "Predict new rows with a saved network.")]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx_mlp_training.presets:default", "What suits each search.", PROBLEM),
        Entry(
            "textbook",
            "heurx_mlp_training.presets:textbook",
            "Plain moves.",
            PROBLEM,
        ),
    ]
