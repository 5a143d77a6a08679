"""The painter as one JavaScript module, and its style as one sheet.

Its files have no imports and are joined here, because relative imports fail in a notebook and from a file.
"""

from functools import cache
from importlib.resources import files

PARTS = ("frames", "marks", "layers", "axes", "legend", "scene", "blocks", "gestures", "mount")
SHEETS = ("theme", "panels", "steps")


@cache
def painter_script() -> str:
    return joined(__package__, *(f"{part}.js" for part in PARTS))


@cache
def stage_style() -> str:
    return joined(__package__, *(f"{sheet}.css" for sheet in SHEETS))


def joined(package: str, *names: str) -> str:
    return "\n".join(files(package).joinpath(name).read_text(encoding="utf-8") for name in names)
