"""The decorators that compile the rules.

Compiled code here never allocates: it works in the arrays that it is given. That lets Numba drop
its reference counting, which would otherwise cost more than the arithmetic of a small network.
"""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import singledispatch
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

import numba
from numba.extending import overload, register_jitable
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# No `fastmath`: it assumes that NaN never occurs, and divergence is found by NaN.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def _cache_folder() -> str:
    """A folder named after all kernel sources, since Numba overlooks a changed helper."""
    digest = hashlib.sha256(f"boundscheck={numba.config.BOUNDSCHECK}".encode())
    for package in ("core", "data", "networks", "evolution", "views"):
        for source in sorted((Path(__file__).parents[1] / package).glob("*.py")):
            if re.search(rb"core\.jit import|\.register\b|numba", text := source.read_bytes()):
                digest.update(text)
    root = Path(numba.config.CACHE_DIR or user_cache_path("learnscope"))
    return str(root / f"kernels-{digest.hexdigest()[:16]}")


CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, CACHE_FOLDER
    with suppress(RuntimeError):  # raised when no folder is writable; then each process compiles
        compiled.enable_caching()
    numba.config.CACHE_DIR = usual_folder
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a function into the kernels that call it. From Python it stays a Python function."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def pasted(function: Function) -> Function:
    """Like `inline`, but its source is pasted into the caller and never compiled by itself.

    A function that returns a view needs that. One that calls a large kernel saves compiling that once more.
    """
    return cast(Function, numba.njit(inline="always")(function))


class Dispatched(Protocol):
    def __call__(self, *arguments: Any) -> Any: ...

    def register(self, body: Function) -> Function: ...


def dispatched(function: Callable[..., Any]) -> Dispatched:
    """`functools.singledispatch` for kernels: the first argument's NamedTuple class picks the body.

    This is how one loop serves every learner. Passing it a function would miss the disk cache.
    """
    generic = singledispatch(function)

    def choose(*arguments: Any) -> Any:
        return generic.dispatch(arguments[0].instance_class)

    overload(generic, jit_options={"forceinline": True, **_OPTIONS}, strict=False)(choose)
    return cast(Dispatched, generic)
