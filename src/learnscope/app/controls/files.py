"""The header's ways in and out: open, save, export, and copy a link."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import events, ui

from learnscope.app.controls.desk import Controls, Desk
from learnscope.app.controls.export_menu import bench_exports
from learnscope.app.controls.widgets import box, button, complaint, set_attribute
from learnscope.app.state import study
from learnscope.app.state.bench import Bench
from learnscope.app.state.notes import notes_on
from learnscope.core import limits
from learnscope.core.errors import InputError
from learnscope.lab import archive, storage
from learnscope.lessons import SUFFIX


def file_button(
    desk: Controls, text: str, help: str, take: Callable[[str, bytes], Awaitable[Any]], error: ui.label
) -> ui.upload:
    async def load(event: events.UploadEventArguments) -> None:
        upload.reset()
        await take(event.file.name, await event.file.read())

    async def refuse() -> None:
        raise InputError(f"The file is too large: the limit is {limits.FILE_BYTES:,} bytes.")

    upload = ui.upload(auto_upload=True, max_file_size=limits.FILE_BYTES).classes("offstage")
    upload.on_upload(lambda event: desk.attempt(load(event), error))
    upload.on_rejected(lambda: desk.attempt(refuse(), error))
    # Browsers open the file dialog only from the click itself, not after a trip to the server.
    button(text, help=help).on("click", js_handler=f"() => getHtmlElement({upload.id}).querySelector('input').click()")
    return upload


def is_lesson(name: str, content: bytes) -> bool:
    return name.lower().endswith(SUFFIX) or content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"+++")


def is_saved_run(name: str, content: bytes) -> bool:
    return name.lower().endswith(".learnscope") or archive.is_archive(content)


async def receive(desk: Desk, name: str, content: bytes) -> None:
    """A saved run, a lesson, or a table if this bench takes those."""
    if is_lesson(name, content):
        await desk.take_lesson(content)
    elif is_saved_run(name, content):
        bench, opened = desk.bench, await asyncio.to_thread(storage.from_bytes, content)
        if bench.setup.part and (part := await asyncio.to_thread(study.part_for, bench.setup.part, opened)):
            await bench.do(lambda: study.take_back(bench, part, opened))
        else:
            bench.require("open runs that it could not have led to", "all")
            await desk.take_run(opened)
    elif desk.take_table:
        await desk.take_table(name, content)
    else:
        raise InputError("The file is not a saved run. Tables go on the Networks bench.")


def file_tools(desk: Desk, hint: str, trouble: str) -> None:
    """`hint` joins the help of Open. `trouble` is why the address's link could not be opened."""
    bench, error, news = desk.bench, complaint(), ui.label().classes("remark").props("role=status")
    desk.complain(error, trouble)

    async def save() -> None:
        ui.download.content(await packed(bench, storage.to_bytes), f"{bench.setup.model}.learnscope")

    async def link() -> None:
        try:
            await copy_link(f"#run={await packed(bench, storage.to_link)}", news)
        except InputError as refusal:
            with desk.dialogs, ui.dialog(value=True) as dialog, box("card sheet"):
                ui.label(str(refusal))
                with box("chips"):
                    button("Save file", lambda: desk.attempt(save(), error), "chip primary").on("click", dialog.close)
                    button("Close", dialog.close)

    opener = file_button(
        desk, "Open", f"A saved run, a lesson or a table. {hint}".strip(), lambda *file: receive(desk, *file), error
    )
    opener.classes("takes-drops")
    button("Save", lambda: desk.attempt(save(), error), help="Download the run, with its data and history")
    bench_exports(desk)
    button("Copy link", lambda: desk.attempt(link(), error), help="An address that opens the run as it stands")


async def packed(bench: Bench, pack: Callable[..., Any]) -> Any:
    run, setup = await bench.player.do(lambda: (bench.run.branch(), bench.setup))
    return await asyncio.to_thread(pack, run, notes_on(setup))


async def copy_link(fragment: str, news: ui.label) -> None:
    link = await ui.run_javascript(f"location.origin + location.pathname + {json.dumps(fragment)}", timeout=30)
    copying = f"navigator.clipboard?.writeText({json.dumps(link)}).then(() => true, () => false) ?? false"
    if await ui.run_javascript(copying, timeout=30):
        news.text = "The link is copied."
        ui.timer(4, lambda: news.set_text(""), once=True)
    else:  # some browsers allow copying only within the click itself, and over plain HTTP there is no `clipboard`
        _show_link(link)


def _show_link(link: str) -> None:
    with ui.dialog(value=True) as dialog, box("card sheet"):
        ui.label("Copy this address, and pass it on.")
        field = ui.input(value=link).props("dense outlined readonly")
        set_attribute(field, "aria-label", "Link")
        with box("chips"):
            button("Copy", dialog.close).on(
                "click", js_handler=f"() => {{ getHtmlElement({field.id}).select(); document.execCommand('copy'); }}"
            )
