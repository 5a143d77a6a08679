"""What does not change from frame to frame is computed once."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Result = TypeVar("Result")


def remembered(function: Callable[..., Result]) -> Callable[..., Result]:
    """Keep the last few results for as long as the first argument lives."""
    memory: WeakKeyDictionary[Any, dict[Any, Result]] = WeakKeyDictionary()

    @wraps(function)
    def recall(owner: Any, *arguments: Any) -> Result:
        results = memory.setdefault(owner, {})
        with suppress(KeyError):
            return results[arguments]
        if len(results) >= 6:
            results.clear()
        return results.setdefault(arguments, function(owner, *arguments))

    return recall
