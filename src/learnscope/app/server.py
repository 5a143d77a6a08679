"""Starts the lab."""

import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles
from nicegui import app, ui

from learnscope.app.feed import feed_frames
from learnscope.app.guard import Guard, is_loopback
from learnscope.app.keeping import forget_old_tabs
from learnscope.app.page import LAYOUTS, add_pages
from learnscope.app.setups import LoadedFile, first_setups
from learnscope.app.warming import compiling_ahead
from learnscope.app.workspace import Workspaces, bench_of
from learnscope.core.errors import InputError
from learnscope.data.reading import parse_table, read_bytes
from learnscope.lab import archive, storage
from learnscope.stage.script import painter_script, stage_style

USUAL_PORT = 8765
KEEPING_SECONDS = 2
STATIC = Path(__file__).with_name("static")


def serve(file: Path | None, host: str, port: int | None, open_browser: bool) -> None:
    workspaces, path = _first_experiments(file)
    listener = _listen(host, port)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}{path}"
    server = _application(workspaces)
    print(f"learnscope is at {address} (Ctrl-C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    # Frames are mostly pixels and go to this machine: compressing them would only cost time.
    config = uvicorn.Config(
        Guard(server), log_level="warning", ws_per_message_deflate=False, timeout_graceful_shutdown=1
    )
    with suppress(KeyboardInterrupt), compiling_ahead():
        uvicorn.Server(config).run([listener])


def _first_experiments(file: Path | None) -> tuple[Workspaces, str]:
    """Also returns the path of the bench to begin on."""
    if file is None:
        return Workspaces(first_setups()), "/"
    if archive.is_archive(content := read_bytes(file)) or file.suffix == ".learnscope":
        opened = storage.from_bytes(content)
        return Workspaces(first_setups(), opened), LAYOUTS[bench_of(opened.run)].path
    return Workspaces(first_setups(LoadedFile(file.name, parse_table(content)))), "/"


def _listen(host: str, port: int | None) -> socket.socket:
    if not is_loopback(host):
        raise InputError(f"The lab serves this machine only, so --host must be a loopback address, not {host!r}.")
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise InputError(f"Cannot listen on port {port}, so choose another: {error.strerror}.") from None


def _application(workspaces: Workspaces) -> FastAPI:
    server = FastAPI(openapi_url=None)
    server.mount("/static", StaticFiles(directory=STATIC))
    server.get("/painter.js")(lambda: Response(painter_script(), media_type="text/javascript"))
    server.get("/stage.css")(lambda: Response(stage_style(), media_type="text/css"))
    server.state.workspaces = workspaces
    server.websocket("/frames/{token}")(feed_frames)
    add_pages(workspaces)
    forget_old_tabs()
    app.timer(KEEPING_SECONDS, workspaces.keep)
    app.on_shutdown(workspaces.close)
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
