"""The container of saved runs: a zip archive of one JSON document and NumPy arrays, with no pickle."""

import io
import json
import math
import threading
from functools import lru_cache
from typing import Any
from zipfile import ZIP_STORED, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy

from learnscope.core import limits
from learnscope.core.arrays import Array, aligned_copy

DOCUMENT = "run.json"
HEADER_AT, LONGEST_HEADER = 12, 10_000  # in a .npy file, after its magic, version and length
_PARSING = threading.Lock()  # Python 3.11's `ast` fails if two threads parse at once


def is_archive(content: bytes) -> bool:
    """Told by its first member, so that a truncated one is still known for what it was."""
    return content.startswith(b"PK") and content[30 : 30 + len(DOCUMENT)] == DOCUMENT.encode()


def pack(document: dict[str, Any]) -> bytes:
    """Each array goes into a member of its own, and leaves {"array": NAME} in the document."""
    arrays: dict[int, tuple[str, Array]] = {}

    def stand_in(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"array": arrays.setdefault(id(value), (f"{len(arrays)}.npy", value))[0]}
        return value.item()

    text, content = json.dumps(document, default=stand_in, allow_nan=False), io.BytesIO()
    with ZipFile(content, "w", ZIP_STORED) as archive:
        archive.writestr(ZipInfo(DOCUMENT), text)
        for name, array in arrays.values():
            with archive.open(ZipInfo(name), "w") as member:
                npy.write_array(member, array, version=(2, 0), allow_pickle=False)
    return content.getvalue()


def unpack(content: bytes) -> Any:
    limits.check("The file", len(content), "bytes", limits.FILE_BYTES)
    with ZipFile(io.BytesIO(content)) as archive:
        limits.check(
            "Unpacked, the file", sum(member.file_size for member in archive.infolist()), "bytes", limits.FILE_BYTES
        )
        arrays: dict[str, Array] = {}

        def put_back(value: dict[str, Any]) -> Any:
            if list(value) != ["array"]:
                return value
            if value["array"] not in arrays:
                arrays[value["array"]] = _array(archive.read(value["array"]))
            return arrays[value["array"]]

        return json.loads(archive.read(DOCUMENT), object_hook=put_back)


def _array(content: bytes) -> Array:
    """Its shape is believed only as far as the bytes are there."""
    start = HEADER_AT + int.from_bytes(content[HEADER_AT - 4 : HEADER_AT], "little")
    shape, fortran, dtype = _header(content[: min(start, LONGEST_HEADER)])
    if dtype.hasobject or min(shape, default=0) < 0 or max(shape, default=0) > limits.CELLS:
        raise ValueError("not an array of numbers")
    flat = np.frombuffer(content, dtype, math.prod(shape), start)
    return aligned_copy(flat.reshape(shape, order="F" if fortran else "C"))


@lru_cache(maxsize=256)
def _header(content: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """Checkpoints repeat a few headers thousands of times, and parsing one is most of the work."""
    stream = io.BytesIO(content)
    npy.read_magic(stream)
    with _PARSING:
        return npy.read_array_header_2_0(stream)
