"""The views' way to `core.memory`."""

from learnscope.core.memory import remembered

__all__ = ["remembered"]
