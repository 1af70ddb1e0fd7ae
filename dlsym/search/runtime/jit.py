"""Three ways to compile a function. Only entry points can be called from Python, and only they are cached."""

import hashlib
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

from llvmlite import binding
from numba import njit, types
from numba.core import caching, codegen, compiler, registry, serialize

F = TypeVar("F", bound=Callable[..., Any])

_INNER = {"nopython": True, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_DEFAULT_FLAGS = compiler.Flags().values()
_COMPILED_SOURCES = ("runtime/jit.py", "literals.py", "simd/*.py", "*/compiled/*.py")


def entry_point(function: F) -> F:
    """For functions that Python calls. They release the interpreter's lock."""
    # numba notices edits only in the function's own file, so the cache is named after all compiled code.
    function.__qualname__ += "_" + _digest_of_sources()
    dispatcher = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, pipeline_class=_Compiler)(
        function
    )
    with suppress(RuntimeError):  # No folder is writable, so each process compiles for itself.
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


def allocating(function: F) -> F:
    """For functions that only compiled code calls, and that create arrays."""
    return cast(F, _Inner(function, targetoptions=_INNER, pipeline_class=_ForLinking))


def in_place(function: F) -> F:
    """For those that create no array. They skip reference counting, which is atomic and slow."""
    return cast(F, _Inner(function, targetoptions=_INNER | {"_nrt": False}, pipeline_class=_ForLinking))


class _Inner(registry.CPUDispatcher):  # type: ignore[misc]
    """numba gives each constant a type of its own, and would compile a function again for each."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class _Flags(compiler.Flags):  # type: ignore[misc]
    """numba compares its options whenever it types an operator, and lists them slowly."""

    def values(self) -> dict[str, Any]:
        return {**_DEFAULT_FLAGS, **self._values}


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Each function is only tidied, and the whole is optimised once. More would only take longer."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes = binding.create_new_function_pass_manager()
                passes.add_sroa_pass()
                passes.add_instruction_combine_pass()
                passes.add_simplify_cfg_pass()
                passes.add_refprune_pass()
                passes.run(function, self._codegen._pass_builder(opt=1))

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager(opt=2)
        passes.run(self._final_module, builder)


class _Unoptimised(_Library):
    """Code that runs only as a part of an entry point, and is optimised and turned into machine code there.

    numba would do both for each function with all that it calls, and so again at every level of calls.
    """

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    library: type[_Library] = _Library

    def define_pipelines(self) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        return super().define_pipelines()

    def compile_extra(self, function: Any) -> Any:
        self.state.flags = _Flags(self.state.flags)
        return super().compile_extra(function)


class _ForLinking(_Compiler):
    library = _Unoptimised


class _Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code would crash the process. zlib's checksum turns that into an exception."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """numba's cache, but a file that cannot be read or written costs only the time to compile again."""

    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except MemoryError:
            raise
        except Exception:  # Unpickling a damaged file can raise anything.
            try:
                self.flush()
            except OSError:
                self.disable()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


@cache
def _digest_of_sources() -> str:
    paths = (path for pattern in _COMPILED_SOURCES for path in Path(__file__).parents[1].glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()[:8]
