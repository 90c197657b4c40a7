"""The sections of a report, in order. Each turns an experiment into blocks; one that has none is left out."""

from heurx_report.analysis.experiment import Experiment
from heurx_report.page.blocks import Block
from heurx_report.page.sections import (
    convergence,
    effort,
    failures,
    findings,
    paper,
    parameters,
    quality,
    reproduction,
    significance,
    targets,
    verdict,
)


def sections_of(experiment: Experiment) -> dict[str, list[Block]]:
    of_results = {
        "Tests": significance,
        "Quality": quality,
        "Effort": effort,
        "Targets and profiles": targets,
        "Convergence": convergence,
    }
    modules = {
        "Verdict": verdict,
        "Findings": findings,
        **(of_results if experiment.shown else {}),
        "Parameters": parameters,
        "For a paper": paper,
        "Failures": failures,
        "Reproduction": reproduction,
    }
    return {title: blocks for title, module in modules.items() if (blocks := list(module.blocks(experiment)))}
