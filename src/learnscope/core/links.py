"""Bytes as text that can follow a # in an address."""

import base64
import zlib
from contextlib import suppress

from learnscope.core import limits
from learnscope.core.errors import InputError

DAMAGED = "The link is damaged, or was cut short; ask for it again, or for the file."


def pack(content: bytes, most_bytes: int) -> str | None:
    """None if `unpack` would refuse it for its size."""
    if len(content) > most_bytes:
        return None
    text = base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
    return text if len(text) <= limits.LINK_LENGTH else None


def unpack(text: str, most_bytes: int) -> bytes:
    limits.check("The link", len(text), "characters", limits.LINK_LENGTH)
    inflater, content = zlib.decompressobj(), b""
    with suppress(ValueError, zlib.error):
        content = inflater.decompress(base64.urlsafe_b64decode(text + "==="), most_bytes + 1)
    if len(content) > most_bytes:
        raise InputError(f"The link unpacks to too much; the limit is {most_bytes:,} bytes.")
    if not inflater.eof:
        raise InputError(DAMAGED)
    return content
