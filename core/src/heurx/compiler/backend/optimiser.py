"""Links fragments of LLVM code, optimises them together, and makes an object file.

It imports nothing of heurx, since `parallel` also runs it as a script, which must start quickly.
"""

import pickle
import sys
from collections.abc import Collection, Sequence
from typing import Any

from llvmlite import binding

ObjectFile = tuple[bytes, tuple[str, ...]]
"""Machine code, and the names of the symbols that it takes from elsewhere."""


def object_file(texts: Sequence[str], exports: Collection[str], target: dict[str, Any]) -> ObjectFile:
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(**target)
    # A context keeps every type and constant that it has seen, so each object file gets its own.
    with binding.create_context() as context, binding.parse_assembly(texts[0], context) as module:
        for text in texts[1:]:
            module.link_in(binding.parse_assembly(text, context))
        for symbol in (*module.functions, *module.global_variables):
            if not (symbol.is_declaration or symbol.name in exports):
                symbol.linkage = binding.Linkage.internal
        module.verify()
        # Loops must be simple, and not yet unrolled, for the full round to vectorise them. Without the first
        # round, even a Lin-Kernighan search is a twentieth slower.
        _optimise(module, machine, level=1, widen_loops=False)
        _optimise(module, machine, level=target["opt"], widen_loops=True)
        symbols = (*module.functions, *module.global_variables)
        imports = tuple(s.name for s in symbols if s.is_declaration and not s.name.startswith("llvm."))
        return machine.emit_object(module), imports


def _optimise(module: Any, machine: Any, level: int, widen_loops: bool) -> None:
    tuning = binding.create_pipeline_tuning_options(speed_level=level)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = widen_loops
    tuning.slp_vectorization = False
    builder = binding.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, builder)
    # llvmlite's own `close` misses this method, and so never frees a pass manager.
    binding.NewPassManager._dispose(passes)
    passes.detach()


def _serve() -> None:
    """Say that it is ready, and then answer each job of its parent."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    answer = None
    while True:
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        answer = object_file(*pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    _serve()
