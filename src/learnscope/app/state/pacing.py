"""When a page's next frame is drawn, on which thread, and how finely."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from time import monotonic, thread_time

from learnscope.lab.turns import Crowd, bearable

FRAMES_A_SECOND = 210  # for the whole class
FEWEST_FRAMES, MOST_FRAMES = 7, 30  # a second, for one page with ordinary pictures
FINE_PAGES = 8  # so many get pictures in full detail
DRAWING_CORES = 0.9  # a page whose frames take more than its share of these gets fewer
PATIENCE = 0.02  # seconds that a frame keeps the next one waiting
MOST_THREADS = 16
ADVANCE = 0.4  # seconds by which the answer to a control may come before its turn


class Pacer:
    """For a user who has the machine alone: at once, and in full."""

    detail = 1.0

    async def turn(self, asked: asyncio.Event) -> None:
        """Wait until a frame may be drawn. `asked` is set when the user does something."""

    async def draw(self, write: Callable[[], bytes]) -> bytes:
        return await asyncio.to_thread(write)


class Easel:
    """What a class's pages share. Frames are drawn two at a time, since more would only vie for the GIL."""

    def __init__(self) -> None:
        self.crowd = Crowd()
        self._line, self._threads = asyncio.Semaphore(2), ThreadPoolExecutor(MOST_THREADS)

    async def draw(self, write: Callable[[], bytes], at_once: bool) -> bytes:
        """A heavy frame goes on beside the next ones, so that nobody waits for it."""
        async with nullcontext() if at_once else self._line:
            frame = asyncio.get_running_loop().run_in_executor(self._threads, write)
            await asyncio.wait([frame], timeout=PATIENCE)
        return await frame


class SharedPacer(Pacer):
    def __init__(self, easel: Easel):
        self._easel = easel
        self._due, self._is_asked = 0.0, False
        self._costs = deque([0.0], maxlen=8)  # the last frames' processor time

    async def turn(self, asked: asyncio.Event) -> None:
        await asyncio.sleep(max(0.0, self._due - ADVANCE - monotonic()))
        with suppress(TimeoutError):
            async with asyncio.timeout(self._due - monotonic()):
                await asked.wait()
        self._is_asked = asked.is_set()
        asked.clear()

    async def draw(self, write: Callable[[], bytes]) -> bytes:
        pages = self._easel.crowd.size_with(self)
        self.detail = min(1.0, FINE_PAGES / pages)
        rate = min(max(FRAMES_A_SECOND / pages, FEWEST_FRAMES), MOST_FRAMES)
        start = max(self._due, monotonic() - 1 / rate)  # a frame that came late is made up for

        def timed() -> bytes:
            began = thread_time()
            frame = write()
            spent = thread_time() - began
            charged = min(spent, max(self._costs))  # one slow frame alone may have met the garbage collector
            self._costs.append(spent)
            self._due = start + bearable(max(1 / rate, charged * pages / DRAWING_CORES), charged)
            return frame

        return await self._easel.draw(timed, at_once=self._is_asked)
