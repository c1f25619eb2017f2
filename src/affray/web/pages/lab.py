"""The balance lab."""

import base64
from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from affray.encounters.files import Source, find_source
from affray.engine.job import Progress
from affray.errors import AffrayError
from affray.lab.parameters import find_parameter, parameter_names
from affray.lab.summary import Summary
from affray.plugins.catalogue import samples
from affray.web import lab_tasks
from affray.web.lab_tasks import Shown
from affray.web.live import Live, Node, node
from affray.web.tab import Tab
from affray.web.widgets import box, button, field, menu, panel, text

EVERY_ENEMY = "every enemy's HP"
NOTHING = "nothing"
ROWS_SHOWN = 200


def page(tab: Tab, _: str) -> None:
    LabPage(tab)


def summary_nodes(summary: Summary) -> list[Node]:
    rows = [
        node("tr", (node("td" if at else "th", cell) for cell in row))
        for at, row in enumerate(summary.rows[:ROWS_SHOWN])
    ]
    return [node(".figures", node("table", node("tbody", rows)), tabindex="0")] * bool(rows) + [
        node("p", note) for note in summary.notes
    ]


def progress_nodes(progress: Progress, cancel: Callable[..., Any]) -> list[Node]:
    count = f": {progress.done:,} of {progress.total:,}" if progress.total else "…"
    bar = node(
        "progress",
        aria_label=progress.stage,
        **({"max": progress.total, "value": str(progress.done)} if progress.total else {}),
    )
    return [
        node("p", progress.stage + count),
        bar,
        node(".row", node("button.button", "Cancel", key="cancel", does=cancel)),
    ]


class LabPage:
    def __init__(self, tab: Tab) -> None:
        self.tab, self.campaign = tab, tab.campaign
        self.sources = [
            *self.campaign.encounters.saved(),
            *(find_source(path) for path in samples().values()),
        ]
        self.titles = {number: self.title_of(source) for number, source in enumerate(self.sources)}
        chosen = next((at for at, title in self.titles.items() if title == tab.server.in_the_lab), 0)
        with box(".row.heading"):
            text("h1.grow", "The lab")
            self.which = menu(
                "Encounter", self.titles, chosen, on_change=tab.reads(lambda _: self.offer_tools())
            ).style("width: 22rem; max-width: 100%")
        with box(".lab"):
            self.tools = box(".stack")
            self.result = Live("section.panel.sticky", aria_label="Result", aria_live="polite")
        self.result.show(
            [
                node("h2", "Is it fair, and do the rules work?"),
                node("p.note", "Choose an encounter, and a tool."),
            ]
        )
        self.offer_tools()

    def title_of(self, source: Source) -> str:
        try:
            return self.campaign.encounters.read(source).name
        except AffrayError:
            return source.title

    @property
    def source(self) -> Source:
        return self.sources[int(self.which.value)]

    def offer_tools(self) -> None:
        self.tab.server.in_the_lab = self.titles[int(self.which.value)]
        with self.tools.clear():
            try:
                self.encounter = self.campaign.encounters.prepare(self.source)
            except AffrayError as error:
                text("p.panel.mistake", str(error))
                return
            self.parameters = list(dict.fromkeys(parameter_names(self.encounter)))
            with panel("Ask about it"), box(".row"):
                self.run_button("Check", lab_tasks.checking, lambda: ())
                self.run_button("Stats' worth", lab_tasks.weighing, lambda: ("stats",))
                self.run_button("Our rulings", lab_tasks.weighing, lambda: ("rulings",))
                self.run_button("Report", lab_tasks.reporting, lambda: ())
            with panel("Sweep"):
                axes = [
                    self.parameter_row("Vary", "Values", f"{self.encounter.enemies[0].name}.hp"),
                    self.parameter_row("And", "Its values"),
                ]
                self.run_button(
                    "Sweep", lab_tasks.sweeping, lambda: (list(filter(None, (axis() for axis in axes))),)
                )
            with panel("Tune"):
                with box(".row"):
                    parameter = menu("Change", [EVERY_ENEMY, *self.parameters], EVERY_ENEMY).classes("grow")
                    target = field("For victory of", "75%").classes("narrow")
                self.run_button(
                    "Tune",
                    lab_tasks.tuning,
                    lambda: (
                        self.source.text,
                        target.value,
                        None if parameter.value == EVERY_ENEMY else parameter.value,
                    ),
                )
            with panel("Compare"):
                other = menu("With", self.titles, self.which.value)
                change = self.parameter_row("In which", "Is", single=True)
                self.run_button(
                    "Compare", lab_tasks.comparing, lambda: (list(filter(None, [change()])),), other
                )

    def parameter_row(
        self, label: str, values_label: str, chosen: str = NOTHING, single: bool = False
    ) -> Callable[[], str | None]:
        def suggest() -> None:
            if name.value == NOTHING:
                values.value = ""
                return
            parameter = find_parameter(self.encounter, name.value)
            now = parameter.value
            if single or not (parameter.words or type(now) is int):
                values.value = "" if now is None else str(now).lower()
            elif parameter.words:
                values.value = ",".join(map(str, parameter.words)).lower()
            else:
                step = max(1, now // 10)
                values.value = f"{max(min(1, now), now - 5 * step)}..{now + 5 * step}" + f"..{step}" * (
                    step > 1
                )

        with box(".row"):
            name = menu(label, [NOTHING, *self.parameters], chosen, on_change=suggest).classes("grow")
            values = field(values_label).style("width: 8.5rem")
        suggest()
        return lambda: None if name.value == NOTHING else f"{name.value}={values.value}"

    def run_button(
        self,
        label: str,
        tool: Callable[..., Shown],
        more: Callable[[], tuple[Any, ...]],
        other: ui.select | None = None,
    ) -> None:
        def run() -> None:
            sources = [self.source, *([self.sources[other.value]] if other else [])]
            self.hear(self.source, Progress("Starting"))
            self.tab.server.lab_worker.ask(
                self.tab.client.id,
                partial(self.hear, self.source),
                lab_tasks.run_tool,
                tool,
                self.campaign.store.path,
                sources,
                *more(),
            )

        button(label, self.tab.does(run))

    def cancel(self) -> None:
        self.tab.server.lab_worker.drop(self.tab.client.id)
        self.result.show(
            [
                node("h2", "Cancelled"),
                node("p.note", "A sweep goes on from where it was, if you run it again."),
            ]
        )

    def hear(self, source: Source, news: Progress | Shown | str) -> None:
        if isinstance(news, Progress):
            self.result.show(progress_nodes(news, self.tab.does(self.cancel)))
        elif isinstance(news, str):
            self.result.show([node("h2", "That cannot be done"), node("p.mistake", news)])
        else:
            self.result.show(self.result_nodes(source, news))

    def result_nodes(self, source: Source, shown: Shown) -> list[Node | None]:
        def keep(text: str) -> str:
            return self.campaign.encounters.save(
                Source(self.campaign.encounters.unused_title(f"{source.title} tuned"), text)
            )

        actions: dict[str, Callable[[], object]] = {
            f"Save {name}": partial(ui.download.content, content, name) for name, content in shown.files
        }
        if shown.tuned:
            actions["Keep as a new encounter"] = partial(keep, shown.tuned)
        picture = shown.picture and f"data:image/png;base64,{base64.b64encode(shown.picture).decode()}"
        return [
            node("h2", shown.summary.title),
            node("img.drawing", src=picture, alt="A chart of the table below") if picture else None,
            node(
                ".row",
                (
                    node("button.button", label, key=label, does=self.tab.does(does))
                    for label, does in actions.items()
                ),
            ),
            *summary_nodes(shown.summary),
        ]
