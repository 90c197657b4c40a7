"""Turns fragments into machine code.

A large function that is never inlined is a unit: an object file of its own, with all that it inlines.
Units are optimised side by side, and programs share them through the cache.
"""

import contextlib
import pickle
from collections.abc import Callable, Collection

from numba.core import config, serialize
from numba.core.registry import cpu_target

from heurx.compiler import cache
from heurx.compiler.backend.drafts import Fragment, key_for, reference_counting, symbol
from heurx.compiler.backend.loader import ENTRY, LINK, MachineCode
from heurx.compiler.backend.optimiser import ObjectFile
from heurx.compiler.backend.parallel import Job, Processes
from heurx.compiler.fingerprint import is_transient

# Characters of LLVM code; below this, starting the optimiser costs more than sharing saves.
_SMALLEST_UNIT = 20_000
_COUNTING = ("@NRT_incref", "@NRT_decref", "@NRT_MemInfo_data_fast", "@nrt_")


class Units:
    """The object files of the programs that are compiled together."""

    def __init__(self) -> None:
        self._processes = Processes()
        self._units: dict[str, Job | ObjectFile] = {}
        self._roots: list[Job] = []
        self._is_unit: dict[str, bool] = {}

    def close(self) -> None:
        self._processes.close()

    def begin(self, fragment: Fragment) -> None:
        """Have the fragment optimised meanwhile, if it is a unit."""
        if self._stands_alone(fragment) and fragment.key not in self._units:
            if stored := cache.load(key_for("unit", fragment.key)):
                self._units[fragment.key] = pickle.loads(stored)
            else:
                self._units[fragment.key] = job = self._job(fragment, {symbol(fragment.key)})
                self._processes.offer(job)

    def program(self, root: Fragment, more_to_come: bool) -> Callable[[], MachineCode]:
        """Begin on a program, and return what finishes it and puts it in the cache."""
        fragments = _reached(root, lambda _: False)
        environments = {name: values for each in fragments for name, values in each.environments.items()}
        set_up = tuple({step: None for each in fragments for step in each.set_up})
        for fragment in fragments:
            self.begin(fragment)
        self._roots.append(job := self._job(root, {ENTRY, LINK, *environments}))
        if more_to_come:
            self._processes.offer(job)

        def finish() -> MachineCode:
            self._help()
            files = [job.result(), *(self._made(each.key) for each in fragments if each.key in self._units)]
            imports = {name for _, names in files for name in names if not name.startswith("heurx_")}
            code = MachineCode(tuple(file for file, _ in files), tuple(imports), environments, set_up)
            if not is_transient(root.key) and all(each.movable for each in fragments):
                with contextlib.suppress(pickle.PicklingError, TypeError):
                    cache.save(root.key, serialize.dumps(code))
            return code

        return finish

    def _help(self) -> None:
        """Do what no process has begun, the largest first, so that all end together."""
        jobs = [*self._roots, *(job for job in self._units.values() if isinstance(job, Job))]
        for job in sorted(jobs, key=lambda job: -sum(map(len, job.arguments[0]))):
            job.do_unless_claimed()

    def _made(self, key: str) -> ObjectFile:
        unit = self._units[key]
        if isinstance(unit, Job):
            unit = self._units[key] = unit.result()
            cache.save(key_for("unit", key), pickle.dumps(unit))
        return unit

    def _stands_alone(self, fragment: Fragment) -> bool:
        if fragment.key not in self._is_unit:
            self._is_unit[fragment.key] = fragment.separable and (
                sum(len(each.text) for each in _reached(fragment, self._stands_alone)) >= _SMALLEST_UNIT
            )
        return self._is_unit[fragment.key]

    def _job(self, root: Fragment, exports: Collection[str]) -> Job:
        texts = [each.text for each in _reached(root, self._stands_alone)]
        if any(name in text.replace('"', "") for text in texts if "NRT_" in text for name in _COUNTING):
            texts.append(reference_counting())
        target = {"opt": int(config.OPT)}
        cpu_target.target_context.codegen()._customize_tm_options(target)
        return Job(texts, exports, target)


def _reached(root: Fragment, left_out: Callable[[Fragment], bool]) -> list[Fragment]:
    reached, pending = {}, [root]
    while pending:
        if (each := pending.pop()).key not in reached:
            reached[each.key] = each
            pending += [callee for callee in each.callees if not left_out(callee)]
    return list(reached.values())
