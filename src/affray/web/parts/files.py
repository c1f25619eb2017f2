"""Files that come from the GM's computer, or go to it."""

import re
from collections.abc import Awaitable, Callable

from nicegui import ui
from nicegui.events import UploadEventArguments

from affray import limits
from affray.encounters.files import Source
from affray.web.tab import Tab
from affray.web.widgets import text


def upload_button(tab: Tab, label: str, take: Callable[[str, bytes], Awaitable[str | None]]) -> None:
    """`take` is given the file's name and content, as a press that is no transaction."""

    async def receive(upload: UploadEventArguments) -> str | None:
        uploader.reset()
        return await take(upload.file.name, await upload.file.read())

    uploader = ui.upload(
        auto_upload=True,
        max_file_size=limits.LIST_BYTES,
        on_upload=lambda upload: tab.does(receive, upload)(),
        on_rejected=lambda: tab.say(
            f"That file is past the limit of {limits.LIST_BYTES:,} bytes.", "negative"
        ),
    ).style("display: none")
    text("button.button", label).on(
        "click", js_handler=f"() => getElement({uploader.id}).$refs.qRef.pickFiles()"
    )


def download_encounter(tab: Tab, source: Source) -> None:
    """As a file that needs nothing of this campaign, and has the same name."""
    source = tab.campaign.encounters.standing_alone(source)
    stem = re.sub(r"[^\w-]+", "-", source.name).strip("-") or "encounter"
    named = source if stem == source.name else source.named(source.name)
    ui.download.content(named.text, f"{stem}.toml", "application/toml")
