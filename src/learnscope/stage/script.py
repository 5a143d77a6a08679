"""The painter as one JavaScript module.

Its files have no imports and are joined here, because relative imports fail in a notebook and from a file.
"""

from functools import cache
from importlib.resources import files

PARTS = ("frames", "marks", "layers", "axes", "legend", "scene", "blocks", "gestures", "mount")


@cache
def painter_script() -> str:
    return "\n".join(files(__package__).joinpath(f"{part}.js").read_text(encoding="utf-8") for part in PARTS)
