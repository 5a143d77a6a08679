"""The earlier moments of a run that trails are drawn from."""

from learnscope.core.learner import Moment

Past = tuple[Moment, ...]


def extended(past: Past, moment: Moment, room: int) -> Past:
    """Once the room is full, every second one is dropped."""
    kept = past if len(past) < room else past[::2][:room]
    return (*kept, moment)
