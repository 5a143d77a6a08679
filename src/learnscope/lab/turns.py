"""How many players share a few cores: each rests in proportion to the processor time that it has just used."""

import threading
from time import perf_counter

TURN_PER_CORE, LONGEST_TURN = 0.003, 0.02  # seconds; thirty players then have about ten turns a second each
LONG_REST, REST_PER_WORK = 2.0, 4  # a rest is longer than the former only after work that was itself long
LINGERING = 1.0  # seconds for which one who is due still counts as busy


def bearable(rest: float, spent: float) -> float:
    """A fair rest could last a minute, and the run would seem to hang."""
    return min(rest, max(LONG_REST, REST_PER_WORK * spent))


class Crowd:
    """Counts those who are busy. Any thread may ask."""

    def __init__(self) -> None:
        self._due: dict[int, float] = {}
        self._lock = threading.Lock()

    def size_with(self, member: object) -> int:
        now = perf_counter()
        with self._lock:
            self._due = {other: due for other, due in self._due.items() if due > now - LINGERING} | {id(member): now}
            return len(self._due)


class Turns:
    """Nobody holds a lock while learning, so a step that takes seconds keeps nobody else waiting."""

    def __init__(self, cores: float):
        self.seconds = min(TURN_PER_CORE * cores, LONGEST_TURN)  # of one turn
        self._cores, self._crowd = cores, Crowd()

    def rest_after(self, player: object, spent: float) -> float:
        """A short turn counts as a whole one, since it is mostly Python, which only one thread runs at a time."""
        round_trip = max(spent, self.seconds) * self._crowd.size_with(player) / self._cores
        return bearable(max(round_trip - spent, 0.0), spent)
