"""What the parts of a bench's page share: the bench, and keeping every control true to it."""

from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import ui

from learnscope.app.workspace import Bench
from learnscope.core.errors import InputError


class Desk:
    def __init__(self, bench: Bench):
        self.bench = bench
        self.unfolded = False  # "More settings"
        self._followers: list[tuple[ui.element, Callable[[], Any]]] = []
        self._complaint: ui.label | None = None
        self._under_way = 0

    def follow(self, owner: ui.element, update: Callable[[], Any]) -> None:
        """Call `update` now and after every action, for as long as its owner is on the page."""
        self._followers.append((owner, update))
        update()

    def rebuild(self, key: Callable[[], Any], build: Callable[[], Any], classes: str = "stack") -> None:
        """A part of the page that is built anew whenever `key` changes."""
        box, built_for = ui.element().classes(classes), object()

        def update() -> None:
            nonlocal built_for
            if (now := key()) != built_for:
                built_for = now
                with box.clear():
                    build()

        self.follow(box, update)

    def sync(self) -> None:
        for owner, update in list(self._followers):
            if not owner.is_deleted:
                update()
        self._followers = [follower for follower in self._followers if not follower[0].is_deleted]

    async def attempt(self, action: Awaitable[Any], complaint: ui.label | None = None) -> None:
        """Do something to the bench. Bad input becomes a sentence in `complaint`, next to its cause."""
        if self._complaint is not None and not self._complaint.is_deleted:
            self._complaint.text = ""
        self._under_way += 1
        try:
            await action
        except InputError as error:
            if complaint is None:
                raise
            complaint.text, self._complaint = str(error), complaint
        finally:
            self._under_way -= 1
        if not self._under_way:  # or a slider that is being dragged would jump back
            self.sync()
