"""A run of one of the lab's tools, as the page shows it."""

import base64
from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from affray import limits
from affray.encounters.files import Source
from affray.lab.forecast import RangeForecast
from affray.web.lab.runs import Run
from affray.web.lab.tasks import Shown
from affray.web.live import Live, Node, node
from affray.web.parts.actions import action
from affray.web.parts.ranges import range_bar
from affray.web.parts.summaries import progress_nodes, summary_nodes
from affray.web.tab import Tab
from affray.web.widgets import box

OUT_OF_DATE = "Out of date: the encounter, the party, a house rule or a level of play has changed since."


class Results:
    def __init__(self, tab: Tab, run_again: Callable[..., Any], cancel: Callable[..., Any]) -> None:
        self.tab, self.run_again, self.cancel = tab, run_again, cancel
        with box("section.stack.results").props("aria-label=Result") as self.section:
            # Apart, so that the charts are not sent again with each word of progress.
            self.status, self.parts = Live(".status", aria_live="polite"), Live(".parts")
        self._drawn: object = None

    def show(self, run: Run | None, name: str = "", is_out_of_date: bool = False) -> None:
        """It reads nothing from the campaign. `name` is that of the run's encounter."""
        self.status.show(self._status(run, name, is_out_of_date) if run else [], run)
        parts = list(run.parts.values()) if run else []
        if self._drawn != (drawn := (run, len(parts), is_out_of_date, run and list(run.kept))):
            self._drawn = drawn
            self.parts.show(
                (_part(part, is_out_of_date, self._offer(run, part, is_out_of_date)) for part in parts), run
            )

    def bring_into_view(self) -> None:
        self.tab.client.run_javascript(
            f"const results = getHtmlElement({self.section.id});"
            "if (results.getBoundingClientRect().top > innerHeight - 240) results.scrollIntoView()"
        )

    def _status(self, run: Run, name: str, is_out_of_date: bool) -> list[Node]:
        again = node("button.button", "Run it again", key="again", does=self.run_again)
        heading = node("p.eyebrow", name)
        if is_out_of_date:
            return [heading, node("p.mistake", OUT_OF_DATE), again]
        if run.progress:
            return [heading, *progress_nodes(run.progress, self.cancel)]
        if run.failure:
            return [heading, node("p.mistake", run.failure[:1].upper() + run.failure[1:]), again]
        if run.is_cancelled:
            return [
                heading,
                node("p", "Cancelled. A sweep that is run again goes on from where it was."),
                again,
            ]
        return [
            heading,
            *(action for part in run.parts.values() for action in self._actions(run, name, part)),
        ]

    def _actions(self, run: Run, name: str, part: Shown) -> list[Node]:
        def button(label: str, action: Callable[[], object], kind: str = "button.button") -> Node:
            return node(kind, label, key=label, does=self.tab.does(action))

        actions = [
            button(f"Save {file}", partial(ui.download.content, data, file)) for file, data in part.files
        ]
        if kept := run.kept.get(part.tuned or ""):
            fight = button("Fight it", partial(self._fight, kept), "button.button.primary")
            actions += [node("p", f"Kept as {kept.title}."), fight]
        elif part.tuned:
            actions.append(
                button(
                    "Keep as a new encounter",
                    partial(self._keep, run, Source(name, part.tuned), _tuned_name(name)),
                )
            )
        return actions

    def _offer(self, run: Run | None, part: Shown, is_out_of_date: bool) -> list[Node]:
        if not (run and part.offer):
            return []
        (title, source, found), tab = part.offer, self.tab
        kept, name = run.kept.get(source.text), source.title
        buttons = [
            action(tab, "Fight it", title, partial(self._start, source), "primary", read=source.text),
            node("p", f"Kept as {kept.title}.")
            if kept
            else action(tab, "Keep", title, partial(self._keep, run, source, name), "", read=source.text),
        ]
        return [
            range_bar(RangeForecast("", found, is_final=True), None),
            node(".row", [] if is_out_of_date else buttons),
        ]

    def _keep(self, run: Run, source: Source, name: str) -> str | None:
        if source.text in run.kept:
            return None  # a second tap
        run.kept[source.text], told = self.tab.campaign.encounters.keep(source.named(name))
        return told

    def _start(self, source: Source) -> None:
        self.tab.start_fight(source)

    def _fight(self, kept: Source) -> None:
        self._start(self.tab.campaign.encounters.pick(kept.title))


def _tuned_name(name: str) -> str:
    ending = " tuned"
    return name.removesuffix(ending)[: limits.NAME_LENGTH - len(ending)] + ending


def _part(part: Shown, is_out_of_date: bool, offer: list[Node]) -> Node:
    picture = part.picture and f"data:image/png;base64,{base64.b64encode(part.picture).decode()}"
    return node(
        "section.panel" + ".out-of-date" * is_out_of_date,
        node("h2", part.summary.title),
        node("img.drawing", src=picture, alt=f"A chart: {part.summary.title}") if picture else None,
        summary_nodes(part.summary),
        offer,
    )
