"""Links fragments of LLVM code, optimises them as a whole, and makes an object file."""

from collections.abc import Collection, Sequence
from typing import Any

from llvmlite import binding


def object_file(
    texts: Sequence[str], exports: Collection[str], target: dict[str, Any]
) -> tuple[bytes, tuple[str, ...]]:
    """The machine code, and the names of the symbols that it takes from the process."""
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(**target)
    # A context keeps every type and constant that it has seen, so each program gets its own.
    with binding.create_context() as context, binding.parse_assembly(texts[0], context) as module:
        for text in texts[1:]:
            module.link_in(binding.parse_assembly(text, context))
        for symbol in (*module.functions, *module.global_variables):
            if not (symbol.is_declaration or symbol.name in exports or symbol.name.startswith("NRT_")):
                symbol.linkage = binding.Linkage.internal
        module.verify()
        _simplify(module, machine)
        _optimise(module, machine, target["opt"])
        symbols = (*module.functions, *module.global_variables)
        imports = tuple(s.name for s in symbols if s.is_declaration and not s.name.startswith("llvm."))
        return machine.emit_object(module), imports


def _simplify(module: Any, machine: Any) -> None:
    """Reference counts must be gone, and loops not yet unrolled, for the full round to vectorise."""
    tuning = binding.create_pipeline_tuning_options(speed_level=1)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
    builder = binding.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, builder)


def _optimise(module: Any, machine: Any, level: int) -> None:
    tuning = binding.create_pipeline_tuning_options(speed_level=level)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    builder = binding.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, builder)
