"""Values as Python source that gives them back exactly. Users' text only ever goes through `repr`."""

import base64
import textwrap
import zlib
from typing import Any

import numpy as np

from learnscope.core.arrays import Array

WIDTH = 116
MOST_CELLS = 20_000  # of a table in plain digits; Python takes a kilobyte to compile each
UNPACK = """def unpacked(shape, text):
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), "<f8").reshape(shape)"""


def literal(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return "np.nan" if value != value else repr(value)


def call(function: str, *arguments: str, **settings: Any) -> str:
    """`arguments` are source already."""
    return f"{function}({', '.join([*arguments, *(f'{name}={literal(value)}' for name, value in settings.items())])})"


class Appendix:
    """The long tables of a script, which stand at its end under names."""

    def __init__(self) -> None:
        self.tables: dict[str, str] = {}
        self.is_packed = False

    def mention(self, name: str, value: Array | list[Any]) -> str:
        """The source for a value: itself if it is short, and otherwise its name."""
        if isinstance(value, np.ndarray) and value.size > MOST_CELLS and value.dtype == np.float64:
            source, self.is_packed = _packed(value), True
        elif len(source := literal(value)) <= 60:
            return source
        else:
            source = _listing([literal(row) for row in value], in_rows=np.ndim(value[0]) > 0)
        return self.tables.setdefault(source, self._unused(name))

    def _unused(self, name: str) -> str:
        taken = sum(own.rstrip("_0123456789") == name for own in self.tables.values())
        return f"{name}_{taken + 1}" if taken else name


def _listing(items: list[str], in_rows: bool) -> str:
    lines = ["   "]
    for item in items:
        if lines[-1].strip() and (in_rows or len(lines[-1]) + len(item) > WIDTH):
            lines.append("   ")
        lines[-1] += f" {item},"
    return "\n".join(["[", *lines, "]"])


def _packed(array: Array) -> str:
    text = base64.encodebytes(zlib.compress(array.astype("<f8").tobytes(), 1)).decode()
    return f'unpacked({array.shape}, """\n{textwrap.indent(text, "    ")}""")'
