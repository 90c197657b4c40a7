"""Each routine becomes unoptimised LLVM code; only the whole program is optimised and made executable.

numba would optimise and emit every function, and again inside each of its callers, which takes far longer.
"""

# mypy: disable-error-code="misc"

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler, cpu_options, errors
from numba.core.registry import cpu_target

from heurx.compiler.backend.diagnostics import located, refuse_bad_assignments
from heurx.compiler.routines import Routine

# Forcing every function inline multiplies compile time for no gain; LLVM decides on the longer ones.
_ALWAYS_INLINE_BYTECODE = 700
_fragments: dict[Any, Any] = {}


class _Unoptimised(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _Fragment(_Unoptimised):
    def finalize(self) -> None:
        self._finalized = True


class Program(_Unoptimised):
    """An entry point, linked with every fragment that it reaches."""

    def finalize(self) -> None:
        self._exported = {f.name for f in self._final_module.functions if not f.is_declaration}
        reached: list[Any] = self._linking_libraries
        for library in reached:
            if isinstance(library, _Fragment):
                reached += [new for new in dict.fromkeys(library._linking_libraries) if new not in reached]
        # Linking drops a function that nothing calls yet, so callers must come before their callees.
        reached.sort(key=_height, reverse=True)
        super().finalize()

    def _optimize_final_module(self) -> None:
        # Private names cannot be confused with those of another cached program.
        for function in self._final_module.functions:
            if function.name.startswith("_ZN") and not (
                function.is_declaration or function.name in self._exported
            ):
                function.linkage = binding.Linkage.internal
        self._inline_and_prune()
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def _inline_and_prune(self) -> None:
        """Reference counts must be gone, and loops not yet unrolled, for the full round to vectorise."""
        tuning = binding.create_pipeline_tuning_options(speed_level=1)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


def compile_into(library_class: type, function: Any, argument_types: Any, **switches: Any) -> Any:
    flags = compiler.Flags()
    for name, value in {"nrt": True, "no_cfunc_wrapper": True, "error_model": "numpy", **switches}.items():
        setattr(flags, name, value)
    context = cpu_target.target_context
    library = library_class(context.codegen(), function.__qualname__)
    library.enable_object_caching()
    return compiler.compile_extra(
        cpu_target.typing_context, context, function, argument_types, None, flags, {}, library=library
    )


def fragment(routine: Routine, argument_types: Any) -> Any:
    """numba's result for one routine and these argument types."""
    key = (routine, routine.fingerprint.digest(), argument_types)
    if key not in _fragments:
        _fragments[key] = errors.TypingError(f"{routine.py_func.__qualname__} calls itself; write a loop")
        try:
            _fragments[key] = _compile(routine, argument_types)
        except (errors.NumbaError, errors.UnsupportedBytecodeError, NotImplementedError) as error:
            _fragments[key] = located(error, routine.py_func, argument_types)
        except BaseException:
            del _fragments[key]
            raise
    if isinstance(_fragments[key], Exception):
        raise errors.TypingError(str(_fragments[key]))
    return _fragments[key]


def _compile(routine: Routine, argument_types: Any) -> Any:
    result = compile_into(
        _Fragment,
        routine.py_func,
        argument_types,
        no_compile=True,
        no_cpython_wrapper=True,
        boundscheck=not routine.unchecked,
        fastmath=cpu_options.FastMathOptions(routine.fastmath),
    )
    refuse_bad_assignments(result.type_annotation)
    short = len(routine.py_func.__code__.co_code) <= _ALWAYS_INLINE_BYTECODE
    if routine.inline is not None or short:
        attribute = "noinline" if routine.inline is False else "alwaysinline"
        result.library.get_function(result.fndesc.llvm_func_name).add_function_attribute(attribute)
    result.library.height = 1 + max(map(_height, result.library._linking_libraries), default=0)
    return result


def _height(library: Any) -> int:
    return getattr(library, "height", 0)
