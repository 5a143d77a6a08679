"""Kernels as plain Python, for a model whose own functions are not compiled."""

from collections.abc import Callable
from dis import get_instructions
from functools import cache
from types import FunctionType
from typing import Any


@cache
def interpreted(kernel: Callable[..., Any]) -> Callable[..., Any]:
    """The function that a kernel was compiled from, calling its helpers in the same form."""
    source = getattr(kernel, "py_func", kernel)
    names = (step.argval for step in get_instructions(source) if step.opname == "LOAD_GLOBAL")
    used = {name: source.__globals__.get(name) for name in names}
    helpers = {name: interpreted(value) for name, value in used.items() if _is_helper(value)}
    return FunctionType(source.__code__, source.__globals__ | helpers)


def _is_helper(value: object) -> bool:
    """A dispatched function is none: it finds the body for a Python model by itself."""
    return hasattr(value, "py_func") or (isinstance(value, FunctionType) and not hasattr(value, "dispatch"))
