"""Starts the lab."""

import errno
import signal
import socket
import threading
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles
from nicegui import app, ui

from learnscope import lessons
from learnscope.app.controls.files import is_lesson, is_saved_run
from learnscope.app.frames.feed import feed_frames
from learnscope.app.hosting.admission import Admission
from learnscope.app.hosting.classroom import hosting
from learnscope.app.hosting.guard import Guard, is_loopback
from learnscope.app.page import PATHS, add_pages
from learnscope.app.state.keeping import forget_old_tabs
from learnscope.app.state.setups import LoadedFile, Setup, first_setups
from learnscope.app.state.workspace import Workspaces, bench_of
from learnscope.app.warming import compiling_ahead, warm_up
from learnscope.core import limits
from learnscope.core.errors import InputError
from learnscope.data.reading import parse_table, read_bytes
from learnscope.lab import storage
from learnscope.lab.experiments.workers import dismiss_processes
from learnscope.lab.storage import Opened
from learnscope.stage.script import painter_script, stage_style

USUAL_PORT = 8765
EVERY_ADDRESS = ("0.0.0.0", "::", "")
KEEPING_SECONDS = 2
STATIC = Path(__file__).with_name("static")


def serve(file: Path | None, host: str, port: int | None, open_browser: bool, classroom: bool, tabs: int) -> None:
    if tabs < 1:
        raise InputError(f"--tabs must be 1 or more, not {tabs}.")
    if admission := admission_for(host, classroom):
        limits.lower_for_a_class()
    setups, first_run, lesson, path = _first_experiments(file)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # to tidy up as after Ctrl-C
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.callback(dismiss_processes)
        listener = stack.enter_context(_listen(host, port))
        address = f"http://{name_of(host)}:{listener.getsockname()[1]}{path}"
        if admission:
            address += f"?token={admission.token}"
            server = _application(stack.enter_context(hosting(setups, first_run, tabs)), lesson)
            warm_up()
        else:
            forget_old_tabs()
            server = _application(Workspaces(setups, first_run), lesson)
            stack.enter_context(compiling_ahead())
        print(f"learnscope is at {address} (Ctrl-C stops it)", flush=True)
        if admission:
            print("Whoever has this link can use the lab, so give it to your class alone.", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        # Frames are mostly pixels: compressing them would cost more time than drawing them.
        config = uvicorn.Config(
            Guard(server, admission), log_level="warning", ws_per_message_deflate=False, timeout_graceful_shutdown=1
        )
        uvicorn.Server(config).run([listener])


def admission_for(host: str, classroom: bool) -> Admission | None:
    """Whatever other machines can reach needs a token."""
    return Admission() if classroom or not is_loopback(host) else None


def name_of(host: str) -> str:
    """What a link calls this machine."""
    return socket.gethostname() if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host


def _first_experiments(file: Path | None) -> tuple[dict[str, Setup], Opened | None, lessons.Lesson | None, str]:
    """Also returns the path of the bench to begin on."""
    if file is None:
        return first_setups(), None, None, "/"
    if is_lesson(file.name, content := read_bytes(file)):
        return first_setups(), None, lessons.parse(content), "/"
    if is_saved_run(file.name, content):
        opened = storage.from_bytes(content)
        return first_setups(), opened, None, PATHS[bench_of(opened.run)]
    return first_setups(LoadedFile(file.name, parse_table(content))), None, None, "/"


def _listen(host: str, port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise InputError(f"--host must be an address of this machine, not {host!r}.") from None
        raise InputError(f"Cannot listen on port {port}, so choose another: {error.strerror}.") from None


def _application(workspaces: Workspaces, lesson: lessons.Lesson | None) -> FastAPI:
    server = FastAPI(openapi_url=None)
    server.mount("/static", StaticFiles(directory=STATIC))
    server.get("/painter.js")(lambda: Response(painter_script(), media_type="text/javascript"))
    server.get("/stage.css")(lambda: Response(stage_style(), media_type="text/css"))
    server.state.workspaces = workspaces
    server.websocket("/frames/{token}")(feed_frames)
    add_pages(workspaces, lesson)
    app.timer(KEEPING_SECONDS, workspaces.keep)
    app.on_shutdown(workspaces.close)
    app.config.quasar_config["loadingBar"]["skipHijack"] = True  # a nameless progress bar at each upload
    ui.run_with(
        server,
        title="learnscope",
        favicon=STATIC / "icon.svg",
        dark=None,
        language="en-US",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=15,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    return server
