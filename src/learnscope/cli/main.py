"""The `learnscope` command: how it begins, and how it ends."""

import atexit
import gc
import sys

from learnscope.cli.ending import CLOSED_PIPE, discard, ended_by_ctrl_c


def main() -> None:
    # The libraries make many lasting objects, and searching those for garbage would take a fifth of a start.
    gc.set_threshold(50_000, 3, 3)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # σ in a legacy code page
    with ended_by_ctrl_c():
        from learnscope.cli.commands import carry_out  # only now, since Ctrl-C can come during the import

        try:
            code = carry_out(sys.argv[1:])
            sys.stdout.flush()
        except BrokenPipeError:
            discard(sys.stdout, sys.stderr)
            code = CLOSED_PIPE
    sys.exit(code)
