"""The greedy randomised adaptive search procedure (Feo and Resende 1995)."""

from collections.abc import Mapping
from typing import ClassVar

import heurx
from heurx import Array, Construction, Descent, Run, Scene, Search, compiled, component, descent, in_python


@component
class Grasp:
    """An iteration constructs a solution and descends from it to a local optimum.

    With any construction but `grasp`, this is plain multi-start descent.
    """

    method = "multi-start descent"

    kind: ClassVar[str] = "grasp"
    roles: ClassVar[Mapping[str, str | None]] = {"construction": "grasp", "neighbourhood": None}

    samples: int = heurx.samples_option()

    def build(self, scene: Scene) -> Search:
        climb, row = descent(scene, samples=self.samples), scene.instance.encoding.row()
        return _Restarts(scene.run, scene.part("construction"), climb, row)


@compiled
class _Restarts:
    run: Run
    construction: Construction
    descent: Descent
    row: Array

    def search(self) -> None:
        run, constructed = self.run, True
        while run.next_iteration():
            if not constructed:
                self.construction.construct(self.row, run.rng)
                run.evaluate(self.row)
            if run.recording():
                self._note_construction()
            self.descent.wake_all()
            self.descent.descend()
            constructed = False

    @in_python
    def _note_construction(self) -> None:
        log = self.run.log
        built = {"solution": log.solution(), "objective": log.objective(self.run.solution.objective())}
        log.append("constructed", built)
