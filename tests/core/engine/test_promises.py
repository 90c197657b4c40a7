"""What every run promises, on a small assignment problem."""

import json
import os
import signal
import time

import numpy as np
import pytest

import heurx
from heurx import ContractError, InputError, Reference, compiled, component, in_python
from heurx.engine import pacing
from support import AssignmentInstance, Trade, Trades


def compose(search="sa", instance=None, **choices):
    return heurx.compose(instance or AssignmentInstance(), search, **choices)


def outcome(result):
    return result.objective, result.solution, result.iterations, result.evaluations


def test_annealing_finds_the_optimum_and_reports_a_recomputed_objective():
    instance = AssignmentInstance()
    result = compose(instance=instance).run(max_evaluations=200_000, seed=1)
    assert result.objective == instance.cost(result.solution) == instance.optimum


@pytest.mark.parametrize("limit", [1, 2, 7, 1000])
@pytest.mark.parametrize(("search", "workers"), [("sa", 1), ("sa:0.3,hill-climbing:0.7", 1), ("sa", 3)])
def test_the_evaluation_budget_is_spent_exactly(search, workers, limit):
    result = compose(search).run(max_evaluations=limit, seed=1, workers=workers)
    assert (result.evaluations, result.stop_reason) == (limit, "max-evaluations")


def test_each_other_limit_stops_the_run_and_is_named():
    composition, optimum = compose(), AssignmentInstance().optimum
    result = composition.run(max_iterations=500, seed=1)
    assert (result.iterations, result.stop_reason) == (500, "max-iterations")
    result = composition.run(target=optimum, seed=1)
    assert (result.objective, result.stop_reason) == (optimum, "target")
    result = composition.run(max_stall=300, seed=1)
    last_improvement = result.trace["iterations"][result.trace["best"].index(result.objective)]
    assert (result.iterations - last_improvement, result.stop_reason) == (300, "max-stall")
    assert result.composition["budget"]["time_limit"] is None


@pytest.mark.parametrize("workers", [1, 2])
def test_a_seed_fixes_the_result_whatever_the_chunking(monkeypatch, workers):
    composition = compose(instance=AssignmentInstance(200))
    usual = composition.run(max_evaluations=10**6, seed=5, workers=workers)
    monkeypatch.setattr(pacing, "_LONGEST_CHUNK", 1e-5)
    assert outcome(composition.run(max_evaluations=10**6, seed=5, workers=workers)) == outcome(usual)
    assert composition.run(max_evaluations=10**6, seed=6, workers=workers).solution != usual.solution


def test_the_uncompiled_source_takes_the_same_walk():
    compiled_run = compose().run(max_evaluations=3000, seed=2)
    with heurx.interpreted():
        assert outcome(compose().run(max_evaluations=3000, seed=2)) == outcome(compiled_run)


def test_a_drawn_seed_is_reported_and_a_second_run_compiles_nothing():
    first, compilations = compose().run(max_evaluations=500), heurx.overhead.compilations
    assert outcome(compose().run(max_evaluations=500, seed=first.seed)) == outcome(first)
    assert heurx.overhead.compilations == compilations


@pytest.mark.parametrize(("search", "workers"), [("sa", 1), ("hill-climbing:0.3,sa:0.7", 2)])
def test_a_timed_run_replays_from_its_file(tmp_path, search, workers):
    instance = AssignmentInstance(200)
    result = compose(search, instance).run(time_limit=0.2, workers=workers)
    result.save(tmp_path / "run.json")
    again = heurx.replay(tmp_path / "run.json", problem=instance)
    assert outcome(again) == outcome(result)
    assert again.stop_reason == result.stop_reason == "time-limit"


def test_replay_notices_a_changed_instance_and_a_changed_outcome(tmp_path):
    stored = compose().run(max_evaluations=100, seed=1).to_dict(stored=True)
    with pytest.raises(InputError, match="has changed"):
        heurx.replay(heurx.Result.from_dict(stored), problem=AssignmentInstance(seed=1))
    with pytest.raises(heurx.HeurxError, match="the replay differs"):
        heurx.replay(heurx.Result.from_dict(stored | {"seed": 2}), problem=AssignmentInstance())


def test_a_start_is_never_made_worse():
    best = compose().run(max_evaluations=200_000, seed=1)
    scorching = compose(options={"search.initial_temperature": 1e9, "search.cooling_range": 1})
    assert scorching.run(max_evaluations=1000, seed=1, start=best).objective == best.objective
    with pytest.raises(InputError, match="12 values, not 3"):
        scorching.run(start=[0, 1, 2])


def test_beating_a_proven_optimum_is_an_error_but_a_best_known_value_may_fall():
    instance = AssignmentInstance()
    instance.reference = Reference(2 * instance.optimum, "best-known")
    assert compose(instance=instance).run(max_evaluations=200_000, seed=1).reference.gap == -50
    instance.reference = Reference(2 * instance.optimum, "optimum")
    with pytest.raises(ContractError, match="beats the proven optimum"):
        compose(instance=instance).run(max_evaluations=200_000, seed=1)


def test_ctrl_c_returns_the_best_so_far_which_replays():
    number = signal.SIGINT
    instance, handler, sent = AssignmentInstance(200), signal.getsignal(number), []

    def interrupt(progress):
        if progress.phase == "searching" and not sent:
            sent.append(os.kill(os.getpid(), number))

    result = compose("sa,hill-climbing", instance).run(time_limit=600, seed=1, observer=interrupt)
    assert (result.stop_reason, result.objective) == ("interrupted", instance.cost(result.solution))
    assert signal.getsignal(number) is handler
    assert outcome(heurx.replay(result, problem=instance)) == outcome(result)


@compiled
class _Dawdler:
    def construct(self, row, rng):
        self.wait()

    @in_python
    def wait(self) -> None:
        time.sleep(0.3)


@component
class Dawdling:
    def build(self, scene):
        return _Dawdler()


def test_construction_counts_against_the_time_limit():
    result = compose(construction=Dawdling()).run(time_limit=0.25, seed=1)
    assert (result.iterations, result.evaluations, result.stop_reason) == (0, 1, "time-limit")
    seconds = result.seconds
    assert seconds.construct >= 0.3
    assert seconds.total >= seconds.compile + seconds.load + seconds.construct + seconds.search


def test_the_trace_is_bounded_ordered_and_ends_at_the_result():
    result = compose(instance=AssignmentInstance(500)).run(max_evaluations=3 * 10**6, seed=1)
    trace = result.trace
    assert 100 < len(trace["best"]) < 1500
    assert all((np.diff(trace[column]) >= 0).all() for column in ("seconds", "iterations", "evaluations"))
    assert (np.diff(trace["best"]) <= 0).all()
    assert (trace["best"][-1], trace["evaluations"][-1]) == (result.objective, result.evaluations)


def test_a_plain_python_component_takes_the_same_walk_and_is_reported():
    class PlainTrades(Trades):
        def delta(self, move):
            return {"slow": Trades.delta(self, move)}["slow"]

    @component
    class PlainTrade:
        def build(self, scene):
            return PlainTrades(scene.solution)

    with pytest.warns(heurx.PythonSpeedWarning, match="PlainTrades") as warned:
        plain = compose(neighbourhood=PlainTrade()).run(max_evaluations=500, seed=1)
    assert len(warned) == 1
    assert outcome(plain) == outcome(compose(neighbourhood=Trade()).run(max_evaluations=500, seed=1))


@pytest.mark.parametrize("strategy", ["first", "best"])
def test_descent_ends_at_a_true_local_optimum(strategy):
    instance = AssignmentInstance(30)
    result = compose("hill-climbing", instance, options={"search.strategy": strategy}).run(seed=1)
    assert result.stop_reason == "finished"
    paid = instance.costs[:, result.solution]
    assert (paid + paid.T - paid.diagonal() - paid.diagonal()[:, None]).min() >= 0


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:200], "line 1"),
        (lambda text: "[1, 2]", "not a heurx run file"),
        (lambda text: json.dumps(json.loads(text) | {"format_version": 99}), "format version 99"),
        (lambda text: text.replace('"seconds"', '"second"'), "damaged"),
        (lambda text: text.replace('"chunks"', '"lumps"'), "damaged"),
    ],
)
def test_a_bad_run_file_is_refused_clearly(tmp_path, edit, message):
    (tmp_path / "run.json").write_text(edit(compose().run(max_evaluations=10).to_json(stored=True)))
    with pytest.raises(InputError, match=message):
        heurx.replay(tmp_path / "run.json", problem=AssignmentInstance())
