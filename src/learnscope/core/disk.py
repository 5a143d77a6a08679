"""Writing a file so that nothing is lost."""

import os
import shutil
import tempfile
from pathlib import Path

from learnscope.core.errors import InputError, quoted


def writable(path: str | os.PathLike[str]) -> Path:
    """The file that a name stands for, behind any symbolic link. A folder or a device is never replaced."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"A file's name is needed, not {quoted(path)}.")
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():
            raise _unwritable(path, "it is a folder" if target.is_dir() else "it is not an ordinary file")
        if not target.parent.is_dir():
            raise _unwritable(path, "its folder does not exist")
        if not all(os.access(place, os.W_OK) for place in (target.parent, target) if place.exists()):
            raise _unwritable(path, "permission denied")
    except OSError as error:
        raise _unwritable(path, error.strerror) from None
    return target


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """A failure or a crash leaves the old file as it was."""
    target = writable(path)
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".learnscope-") as folder:
            draft = Path(folder) / "run"
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error.strerror) from None


def _unwritable(path: str | os.PathLike[str], cause: str | None) -> InputError:
    return InputError(f"Cannot write {str(path)!r}: {(cause or 'unknown cause').lower()}.")
