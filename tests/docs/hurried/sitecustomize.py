"""Cuts every run to a few evaluations. The processes that an example starts import this as they begin."""

import functools

from heurx import Composition

EVALUATIONS = 120


def hurried(run):
    @functools.wraps(run)
    def shortened(self, **arguments):
        evaluations = min(arguments.get("max_evaluations") or EVALUATIONS, EVALUATIONS)
        return run(self, **arguments | {"max_evaluations": evaluations})

    return shortened


if __name__ == "sitecustomize":
    Composition.run = hurried(Composition.run)
