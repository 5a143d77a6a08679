"""A student without a browser: it speaks NiceGUI's protocol for the controls, and the lab's own for the frames."""

import asyncio
import json
import re
import struct
import uuid
from time import perf_counter
from urllib.parse import urlencode

import aiohttp
import socketio

PAINT_SECONDS = 1 / 60


class Pupil:
    def __init__(self, link, sizes):
        """`sizes` are those of the panels that it pretends to show."""
        self.link, self.sizes = link, sizes
        self.elements, self.pictures, self.received = {}, 0, 0
        self._news, self._token, self._next_message = asyncio.Event(), None, 0

    async def join(self, tab=None):
        fresh = aiohttp.TCPConnector(force_close=True)  # as in a browser, a WebSocket gets a connection of its own
        self._http = aiohttp.ClientSession(connector=fresh, cookie_jar=aiohttp.CookieJar(unsafe=True))
        async with self._http.get(self.link) as page:
            self._id = re.search(r"client_id\W+([\w-]{36})", await page.text())[1]
            home = page.url.origin()
        self._controls = socketio.AsyncClient(http_session=self._http, reconnection=False, handle_sigint=False)
        self._controls.on("*", self._hear)
        query = {"client_id": self._id, "tab_id": tab or uuid.uuid4(), "document_id": uuid.uuid4()}
        await self._controls.connect(
            f"{home}?{urlencode(query)}&implicit_handshake=true&next_message_id=0",
            socketio_path="/_nicegui_ws/socket.io",
            transports=["websocket"],
            wait_timeout=60,
        )
        await self.until(lambda: self._token and self.find("Play"))
        self._frames = await self._http.ws_connect(f"{home}/frames/{self._token}", max_msg_size=0)
        self._watching = asyncio.create_task(self._watch())
        return self

    async def leave(self):
        self._watching.cancel()
        await self._frames.close()
        await self._controls.disconnect()
        await self._http.close()

    def find(self, label):
        """The number of the control with this label."""
        return next(
            (n for n, element in self.elements.items() if element.get("props", {}).get("aria-label") == label), None
        )

    async def emit(self, label, kind, *arguments):
        number = self.find(label)
        for listener in self.elements[number]["events"]:
            if listener["type"] == kind:
                event = {"id": int(number), "client_id": self._id, "listener_id": listener["listener_id"]}
                await self._controls.emit("event", event | {"args": [json.dumps(value) for value in arguments]})
        await self._controls.emit("ack", {"client_id": self._id, "next_message_id": self._next_message})

    async def type(self, label, text):
        await self.emit(label, "update:value", text)
        await self.emit(label, "focusout")

    async def play_or_pause(self):
        """Returns the seconds until the button has changed."""
        pressed, other = ("Play", "Pause") if self.find("Play") else ("Pause", "Play")
        began = perf_counter()
        await self.emit(pressed, "click")
        await self.until(lambda: self.find(other))
        return perf_counter() - began

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                self._news.clear()
                await self._news.wait()

    async def _hear(self, kind, message):
        self._next_message = message.pop("_id", self._next_message) + 1
        if kind == "update":
            self.elements = {n: element for n, element in (self.elements | message).items() if element}
        elif kind == "run_javascript":
            if found := re.search(r"connect\('(.+?)'", message["code"]):
                self._token = found[1]
            if "request_id" in message:
                answer = {"request_id": message["request_id"], "client_id": self._id, "result": ""}
                await self._controls.emit("javascript_response", answer)
        self._news.set()

    async def _watch(self):
        while True:
            await self._frames.send_json({"ready": True, "sizes": self.sizes})
            frame = await self._frames.receive_bytes()
            self.received += len(frame)
            self.pictures += b'"picture": {' in frame[4 : 4 + struct.unpack_from("<I", frame)[0]]
            await asyncio.sleep(PAINT_SECONDS)
