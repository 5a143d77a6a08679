"""What the parts of a page share: keeping every control true to what it shows, and on a bench's page the bench."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping
from time import monotonic
from typing import Any

from nicegui import ui

from learnscope.app.state.bench import Bench
from learnscope.app.state.setups import Setup
from learnscope.core.errors import InputError
from learnscope.lab.storage import Opened
from learnscope.lessons import unbroken

PATIENCE = 0.6  # seconds


def labelled(message: str, labels: Mapping[str, str]) -> str:
    """With settings called as the page calls them. What the user typed is in quotes, and stays."""
    name = r"'[^']*'|^\w+|\b\w+_\w+|\w+(?= must )"
    return re.sub(name, lambda found: labels.get(found[0], found[0]), message)


class Controls:
    def __init__(self, labels: Callable[[], Mapping[str, str]] = dict) -> None:
        self.labels = labels  # of the settings that a complaint may name
        self.dialogs = ui.element().classes("offstage")
        self.waiting: ui.element | None = None  # shown while an action takes long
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

    def complain(self, place: ui.label, text: str) -> None:
        if not place.is_deleted:
            place.text, self._complaint = unbroken(labelled(text, self.labels())), place

    def forgive(self) -> None:
        if self._complaint is not None and not self._complaint.is_deleted:
            self._complaint.text = ""

    async def attempt(self, action: Awaitable[Any], complaint: ui.label | None = None) -> None:
        """Bad input becomes a sentence in `complaint`, next to its cause."""
        self.forgive()
        self._under_way += 1
        patience = asyncio.get_running_loop().call_later(PATIENCE, self._show_waiting, True)
        try:
            await action
        except InputError as error:
            if complaint is None:
                raise
            self.complain(complaint, str(error))
        finally:
            self._under_way -= 1
            patience.cancel()
            self._show_waiting(False)
        if not self._under_way:  # or a slider that is being dragged would jump back
            self.sync()

    def _show_waiting(self, waiting: bool) -> None:
        if self.waiting is not None and not self.waiting.is_deleted:
            self.waiting.visible = waiting


class Desk(Controls):
    def __init__(
        self,
        bench: Bench,
        other_setup: Callable[[], Setup],
        take_run: Callable[[Opened], Awaitable[None]],
        take_lesson: Callable[[bytes], Awaitable[None]],
    ):
        super().__init__()
        self.bench, self.other_setup = bench, other_setup  # the latter is the Networks bench's
        self.take_run, self.take_lesson = take_run, take_lesson  # to whichever bench they belong
        self.take_table: Callable[[str, bytes], Awaitable[None]] | None = None
        self.unfolded = False  # "More settings"
        self._synced_at, self._was_playing = 0.0, False

    def keep_up(self) -> None:
        """Follow what the run and the pointer do by themselves. While the run plays, now and then is enough."""
        if not self._under_way and (
            not self.bench.player.playing or monotonic() > self._synced_at + 0.5 or not self._was_playing
        ):
            self.sync()

    def sync(self) -> None:
        self._synced_at, self._was_playing = monotonic(), self.bench.player.playing
        super().sync()
