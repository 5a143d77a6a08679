"""Frames go to the page one at a time, each when the last is being painted, so that nothing queues up."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from time import monotonic

from fastapi import WebSocket, WebSocketDisconnect

from learnscope.app.frames.pointer import Pointer
from learnscope.app.hosting.guard import student_of
from learnscope.app.state.bench import Bench
from learnscope.app.state.workspace import Viewer, Workspace, Workspaces
from learnscope.app.teaching.lesson_pictures import lesson_pictures
from learnscope.core.scene import Panel, Scene
from learnscope.lab.player import Snapshot
from learnscope.lessons.advice import can_follow
from learnscope.stage.frames import FrameWriter
from learnscope.views.look import Look
from learnscope.views.panels import PANELS
from learnscope.views.thumbnails import THUMBNAILS

SIDE_INTERVAL = 0.06  # seconds
_ASIDE = ThreadPoolExecutor(1)


@cache
def _thumbnail(name: str) -> Future[Scene]:
    """Drawn aside, since the real data sets take a second to import and frames must not wait."""
    return _ASIDE.submit(THUMBNAILS[name])


def _interval(name: str, look: Look) -> float:
    """On a busy server, all but the big pictures are drawn less often."""
    if look.detail == 1 or name in ("picture", "rival"):
        return PANELS[name].interval
    return max(PANELS[name].interval, SIDE_INTERVAL) / look.detail


async def feed_frames(socket: WebSocket, token: str) -> None:
    workspaces = socket.app.state.workspaces
    workspace = workspaces.with_token(token)
    if workspace is None or workspace.student != student_of(socket):
        await socket.close()
        return
    await socket.accept()
    workspace.viewers.append(viewer := Viewer())
    workspace.awaited_until = 0.0
    workspace.note_change()
    try:
        await Feed(socket, viewer, workspace, workspaces).serve()
    finally:
        workspace.viewers.remove(viewer)
        workspace.last_seen = monotonic()
        if not workspace.viewers:
            await workspace.pause()


class Feed:
    def __init__(self, socket: WebSocket, viewer: Viewer, workspace: Workspace, workspaces: Workspaces):
        self._socket, self._viewer, self._workspace, self._workspaces = socket, viewer, workspace, workspaces
        self._pacer = workspaces.pacer()
        self._writer, self._pointer = FrameWriter(), Pointer()
        self._page_is_ready = asyncio.Event()
        self._sizes: dict[str, list[float]] = {}
        self._sent_at: dict[str, float] = {}
        self._awaited: set[str] = set()

    async def serve(self) -> None:
        with suppress(WebSocketDisconnect):
            tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._send())]
            try:
                await asyncio.gather(*tasks)
            finally:
                self._pointer.let_go()
                for task in tasks:
                    task.cancel()

    async def _listen(self) -> None:
        workspace = self._workspace
        while True:
            message = await self._socket.receive_json()
            if gesture := message.get("gesture"):
                await (
                    self._pointer.handle(gesture, workspace.shown)
                    if workspace.shown
                    else workspace.board.handle(gesture)
                )
                self._viewer.wake.set()
            if message.get("sizes", self._sizes) != self._sizes:
                self._sizes = message["sizes"]
                workspace.note_change()
            if "hidden" in message:
                await self._workspaces.set_hidden(workspace, bool(message["hidden"]))
            if message.get("ready"):
                self._page_is_ready.set()

    async def _send(self) -> None:
        workspace = self._workspace
        while True:
            await self._page_is_ready.wait()
            await self._viewer.wake.wait()
            await self._pacer.turn(self._viewer.asked)
            self._viewer.wake.clear()
            self._page_is_ready.clear()
            await self._socket.send_bytes(
                await (self._next_frame(bench) if (bench := workspace.shown) else self._board_frame())
            )
            workspace.on_frame()

    async def _board_frame(self) -> bytes:
        board, changed, self._viewer.changed = self._workspace.board, self._viewer.changed, False
        covers = partial(lesson_pictures, self._sizes, self._workspace.note_change)
        return await self._pacer.draw(
            lambda: self._writer.frame((board.panels() | covers() if changed else {}) | {"tip": board.tip()})
        )

    async def _next_frame(self, bench: Bench) -> bytes:
        """If only the pointer has moved, only its tip is new."""
        changed, self._viewer.changed = self._viewer.changed, False
        seen = await bench.player.do(lambda: (bench.player.snapshot(), bench.look)) if changed else None

        def write() -> bytes:
            panels = self._panels(bench, *seen) if seen else {}
            return self._writer.frame(panels | {"tip": self._pointer.tip(bench)})

        return await self._pacer.draw(write)

    def _panels(self, bench: Bench, snapshot: Snapshot, look: Look) -> dict[str, Panel]:
        moment, now = snapshot.moment, monotonic()
        still = not (snapshot.playing or self._pointer.is_dragging or bench.player.errands.goal is not None)
        look = replace(look, still=still, steps=snapshot.steps, speed=snapshot.steps_per_second, past=snapshot.past)
        look = replace(look, chronicle=snapshot.chronicle, ghosts=snapshot.ghosts, rival=snapshot.rival)
        look = replace(look, detail=self._pacer.detail)
        if part := bench.setup.part:
            look = replace(look, can_follow=partial(can_follow, part.stage, moment.learner.name))
        if snapshot.rival:
            look = replace(look, rival_views=bench.switches.views_of(snapshot.rival))
        panels: dict[str, Panel] = {}
        for name, (width, height) in self._sizes.items():
            kind, age = PANELS.get(name), now - self._sent_at.get(name, 0)
            if name in THUMBNAILS and name not in self._sent_at:
                if (thumbnail := _thumbnail(name)).done():
                    panels[name] = thumbnail.result()
                elif name not in self._awaited:
                    self._awaited.add(name)
                    thumbnail.add_done_callback(lambda _: self._workspace.note_change())
            elif kind and (not snapshot.playing or look.steps or age >= _interval(name, look)) and kind.applies(moment):
                panels[name] = kind.show(moment, replace(look, width=width, height=height))
        self._sent_at |= dict.fromkeys(panels, now)
        self._pointer.show({name: panel for name, panel in panels.items() if isinstance(panel, Scene)})
        return panels
