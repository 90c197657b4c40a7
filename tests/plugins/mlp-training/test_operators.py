from types import SimpleNamespace

import numpy as np
import pytest

import heurx
from heurx_mlp_training import AllWeights, MlpTraining, OneNeuron, OneWeight, RandomWeights

EXAMPLES = "spirals:24,arms=2"


@pytest.fixture(autouse=True)
def uncompiled():
    with heurx.interpreted():
        yield


def scene_for(**options):
    instance = MlpTraining(**{"hidden": (2,), "validation": 0, "test": 0, **options}).load(EXAMPLES)
    scene = SimpleNamespace(instance=instance, solution=instance.solution(), rng=heurx.Rng(np.uint64(1)))
    RandomWeights().build(scene).construct(scene.solution.values, scene.rng)
    scene.solution.cost = scene.solution.evaluate()
    return scene


def steps_of(moves, scene):
    before, move = scene.solution.values.copy(), moves.random_move(scene.rng)
    moves.apply(move)
    return move, scene.solution.values - before


def test_the_textbook_move_adds_a_uniform_draw_to_each_of_nine_weights():
    scene = scene_for()
    moves = AllWeights(step=0.2).build(scene)
    steps = np.array([steps_of(moves, scene)[1] for _ in range(60)])
    assert steps.shape == (60, 9)
    assert steps.all()
    assert np.quantile(steps, [0, 0.25, 0.5, 0.75, 1]) == pytest.approx([-0.2, -0.1, 0, 0.1, 0.2], abs=0.02)


def test_a_neuron_move_changes_the_weights_of_one_neuron():
    scene = scene_for()
    moves = OneNeuron().build(scene)
    changed = {tuple(np.flatnonzero(steps_of(moves, scene)[1])) for _ in range(20)}
    assert changed == {(0, 1, 2), (3, 4, 5), (6, 7, 8)}


def test_one_weight_lists_a_ladder_of_steps():
    moves = OneWeight(step=2, rungs=2).build(scene_for())
    assert moves.sites() == 9
    assert [moves.move_at(4, index) for index in range(moves.moves_at(4))] == [
        (4, 2),
        (4, -2),
        (4, 0.5),
        (4, -0.5),
    ]


@pytest.mark.parametrize("component", [OneWeight, OneNeuron, AllWeights])
def test_attributes_are_the_direction_of_the_longest_step_and_its_opposite(component):
    scene, out = scene_for(), np.zeros(2, np.int64)
    moves = component().build(scene)
    for _ in range(10):
        move, steps = steps_of(moves, scene)
        weight = np.abs(steps).argmax()
        assert moves.added(move, out) == moves.dropped(move, out[1:]) == 1
        assert out.tolist() == [2 * weight + (steps[weight] > 0), 2 * weight + (steps[weight] < 0)]
        assert out.max() < moves.attributes()


@pytest.mark.parametrize("component", [OneWeight, OneNeuron, AllWeights])
def test_mutating_a_row_is_the_same_as_making_the_move(component):
    first, second = scene_for(), scene_for()
    row = first.solution.values.copy()
    component().build(first).mutate(row, first.rng)
    steps_of(component().build(second), second)
    assert (row == second.solution.values).all()
    assert (row != first.solution.values).any()


@pytest.mark.parametrize("rate", [0.15, 0.35])
def test_the_step_adapts_until_moves_succeed_at_the_rate_asked_for(rate):
    scene = scene_for(hidden=(), loss="squared-error")
    moves = AllWeights(success_rate=rate).build(scene)
    successes = [moves.delta(moves.random_move(scene.rng)) <= 0 for _ in range(800)]
    assert np.mean(successes[300:]) == pytest.approx(rate, abs=0.05)


def test_a_mix_of_all_moves_passes_the_check_of_deltas():
    problem = MlpTraining(hidden=(2, 2), early_stopping=False)
    composition = heurx.compose(problem, "sa", EXAMPLES, neighbourhood="one-weight,one-neuron,all-weights")
    result = composition.run(max_evaluations=60, seed=1, check=True)
    assert result.objective == pytest.approx(result.trace["best"][-1], rel=1e-5)


@pytest.mark.parametrize("hidden", [(3,), (2, 3)])
def test_each_greedy_neuron_lowers_the_squared_error_by_about_its_score(hidden):
    scene = scene_for(hidden=hidden, loss="squared-error", weight_decay=0)
    greedy, row = scene.instance.greedy_scores(scene), scene.instance.encoding.row()
    elements, scores, promised = np.zeros(len(row), np.int64), np.zeros(len(row)), []
    greedy.begin(row, scene.rng)
    while count := greedy.candidates(row, elements, scores):
        promised.append(-scores[:count].min())
        greedy.add(row, elements[scores[:count].argmin()])
    gained = 24 * 0.25 - scene.instance.assess(row, scene.solution).objective
    assert len(promised) == 3
    assert 0 < sum(promised) <= gained <= 2 * sum(promised)


def test_a_network_without_hidden_units_has_nothing_to_add():
    scene = scene_for(hidden=())
    greedy, row = scene.instance.greedy_scores(scene), scene.instance.encoding.row()
    greedy.begin(row, scene.rng)
    assert greedy.candidates(row, np.zeros(3, np.int64), np.zeros(3)) == 0
