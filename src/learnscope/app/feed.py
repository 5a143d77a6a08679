"""Frames go to the page one at a time, each when the last is being painted, so that nothing queues up."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from time import monotonic

from fastapi import WebSocket, WebSocketDisconnect

from learnscope.app.player import Snapshot
from learnscope.app.workspace import Workspace
from learnscope.core.scene import Panel
from learnscope.stage.frames import FrameWriter
from learnscope.views.look import Look
from learnscope.views.panels import PANELS
from learnscope.views.thumbnails import THUMBNAILS


async def feed_frames(socket: WebSocket, token: str) -> None:
    workspace = socket.app.state.workspaces.with_token(token)
    if workspace is None:
        await socket.close()
        return
    await socket.accept()
    workspace.viewers += 1
    workspace.changed.set()
    try:
        await Feed(socket, workspace).serve()
    finally:
        workspace.viewers -= 1
        workspace.last_seen = monotonic()
        if not workspace.viewers:
            await workspace.pause()


class Feed:
    def __init__(self, socket: WebSocket, workspace: Workspace):
        self._socket, self._workspace = socket, workspace
        self._writer = FrameWriter()
        self._page_is_ready = asyncio.Event()
        self._sizes: dict[str, list[float]] = {}
        self._sent_at: dict[str, float] = {}

    async def serve(self) -> None:
        with suppress(WebSocketDisconnect):
            tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._send())]
            try:
                await asyncio.gather(*tasks)
            finally:
                for task in tasks:
                    task.cancel()

    async def _listen(self) -> None:
        while True:
            message = await self._socket.receive_json()
            if message["sizes"] != self._sizes:
                self._sizes = message["sizes"]
                self._workspace.changed.set()
            if message["ready"]:
                self._page_is_ready.set()

    async def _send(self) -> None:
        workspace = self._workspace
        while True:
            await self._page_is_ready.wait()
            await workspace.changed.wait()
            workspace.changed.clear()
            if bench := workspace.shown:
                self._page_is_ready.clear()
                snapshot, look = await bench.player.do(lambda: (bench.player.snapshot(), bench.look))
                await self._socket.send_bytes(await asyncio.to_thread(self._frame, snapshot, look))
                workspace.on_frame()

    def _frame(self, snapshot: Snapshot, look: Look) -> bytes:
        moment, now = snapshot.moment, monotonic()
        look = replace(look, still=not snapshot.playing, step=snapshot.last_step, speed=snapshot.steps_per_second)
        panels: dict[str, Panel] = {}
        for name, (width, height) in self._sizes.items():
            kind, age = PANELS.get(name), now - self._sent_at.get(name, 0)
            if name in THUMBNAILS and name not in self._sent_at:
                panels[name] = THUMBNAILS[name]()
            elif kind and kind.applies(moment) and (look.still or look.step or age >= kind.interval):
                panels[name] = kind.show(moment, replace(look, width=width, height=height))
        self._sent_at |= dict.fromkeys(panels, now)
        return self._writer.frame(panels)
