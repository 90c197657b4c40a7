"""From a runner to its result, which is kept even if an error ends the run."""

from contextlib import suppress

from heurx.compiler import overhead
from heurx.composition.description import counts, describe, replay_data
from heurx.composition.loading import Loaded
from heurx.engine.final_evaluation import FinalEvaluation, evaluate_finally, gap_of
from heurx.engine.provenance import environment
from heurx.engine.result import Gap, Result, Seconds
from heurx.engine.runner import Runner
from heurx.plugins import Registry


def outcome_of(runner: Runner, loaded: Loaded, preset: str, registry: Registry, before: float) -> Result:
    """Run it. Overhead beyond `before` seconds is reported as this run's compiling."""
    final = None
    try:
        runner.run()
        final = evaluate_finally(runner, failed=False)
        if final.fault:
            raise final.fault
        reference = gap_of(final.assessment, runner.instance)
        return _result(runner, final, reference, loaded, preset, registry, before)
    except BaseException as error:
        # Nothing that goes wrong in keeping the solution may hide the error itself.
        with suppress(Exception):
            final = final or evaluate_finally(runner, failed=True)
            _attach(_result(runner, final, None, loaded, preset, registry, before), error)
        raise


def _result(
    runner: Runner,
    final: FinalEvaluation,
    reference: Gap | None,
    loaded: Loaded,
    preset: str,
    registry: Registry,
    before: float,
) -> Result:
    instance, settings = runner.instance, runner.settings
    finished, compiling = runner.seconds(), overhead.seconds() - before
    return Result(
        objective=final.assessment.objective,
        sense="maximize" if instance.maximize else "minimize",
        feasible=bool(final.assessment.feasible),
        solution=instance.export(final.row),
        argument=instance.encoding.argument(final.row) if instance.assessing_evaluates else None,
        reference=reference,
        metrics=dict(final.assessment.metrics),
        seed=settings.seed,
        iterations=sum(worker.run.iterations for worker in runner.workers),
        evaluations=final.evaluations,
        stop_reason=final.stop_reason,
        seconds=Seconds(
            compile=compiling,
            load=loaded.seconds,
            construct=runner.constructed - loaded.seconds,
            search=runner.searched - runner.constructed,
            to_best=final.seconds_to_best,
            total=finished + compiling,
        ),
        counts=counts(runner),
        steps=runner.workers[0].run.log.steps,
        composition=describe(loaded, preset, runner),
        environment=environment(registry),
        trace=final.trace,
        replay=replay_data(loaded, runner),
    )


def _attach(result: Result, error: BaseException) -> None:
    vars(error)["heurx_result"] = result
    error.add_note(
        f"The best solution before this error, with the objective {result.objective}, is kept as the "
        "exception's `heurx_result`. In a notebook, that is sys.last_value.heurx_result."
    )
