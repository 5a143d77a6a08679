"""When a page's next frame is drawn, on which thread, and how finely."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic, thread_time

from learnscope.lab.turns import Crowd

FRAMES_A_SECOND = 210  # for the whole class
FEWEST_FRAMES, MOST_FRAMES = 7, 30  # a second, for one page with ordinary pictures
FINE_PAGES = 8  # so many get pictures in full detail
ORDINARY_SECONDS = 0.008  # of processor time; a frame that takes longer counts as several
HEAVY_SECONDS = 0.025
LONGEST_WAIT = 3.0
ADVANCE = 0.4  # seconds by which the answer to a control may come before its turn


class Pacer:
    """For a user who has the machine alone: at once, and in full."""

    detail = 1.0

    async def turn(self, asked: asyncio.Event) -> None:
        """Wait until a frame may be drawn. `asked` is set when the user does something."""

    async def draw(self, write: Callable[[], bytes]) -> bytes:
        return await asyncio.to_thread(write)


class Easels:
    """What a class's pages share. Heavy frames queue for a thread of their own, so that no other waits behind one."""

    def __init__(self) -> None:
        self.crowd, self.light, self.heavy = Crowd(), ThreadPoolExecutor(2), ThreadPoolExecutor(1)


class SharedPacer(Pacer):
    def __init__(self, easels: Easels):
        self._easels = easels
        self._due = 0.0
        self._spent = 0.0  # on the last frame

    async def turn(self, asked: asyncio.Event) -> None:
        await asyncio.sleep(max(0.0, self._due - ADVANCE - monotonic()))
        with suppress(TimeoutError):
            async with asyncio.timeout(self._due - monotonic()):
                await asked.wait()
        asked.clear()

    async def draw(self, write: Callable[[], bytes]) -> bytes:
        def timed() -> bytes:
            began = thread_time()
            frame = write()
            self._spent = thread_time() - began
            return frame

        easels, start = self._easels, max(self._due, monotonic())
        pages = easels.crowd.size_with(self)
        self.detail = min(1.0, FINE_PAGES / pages)
        lane = easels.heavy if self._spent > HEAVY_SECONDS else easels.light
        frame = await asyncio.get_running_loop().run_in_executor(lane, timed)
        rate = min(max(FRAMES_A_SECOND / pages, FEWEST_FRAMES), MOST_FRAMES)
        self._due = start + min(max(1.0, self._spent / ORDINARY_SECONDS) / rate, LONGEST_WAIT)
        return frame
