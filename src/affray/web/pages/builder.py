"""Building an encounter, with its odds beside it."""

import re
import secrets
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import tomlkit
from nicegui import ui

from affray.encounters.files import Source
from affray.encounters.reading import outline_of, read_form, read_sheet
from affray.encounters.settings import house_rules_over
from affray.encounters.toml_text import read_toml
from affray.engine.job import Progress
from affray.engine.results import Odds
from affray.errors import AffrayError, BadInput
from affray.kit import Ruleset, Side
from affray.lab.forecast import forecast_source
from affray.web.forms import Editor
from affray.web.lab_tasks import Shown, run_tool, tuning
from affray.web.live import Live, node
from affray.web.pages.lab import progress_nodes, summary_nodes
from affray.web.parts import odds
from affray.web.tab import Tab
from affray.web.widgets import box, button, field, panel, text


def blank(ruleset: Ruleset) -> dict[str, Any]:
    return {"ruleset": ruleset.id, "name": "New encounter", "heroes": [], "enemies": [{"name": "Enemy"}]}


def open_draft(
    tab: Tab, tables: dict[str, Any], saved_as: str | None = None, notes: Sequence[str] = ()
) -> None:
    draft = secrets.token_hex(4)
    outline = outline_of(deepcopy(tables))[1].model_dump()
    sides = {side.key: list(outline[side.key]) for side in Side}
    tab.server.drafts[draft] = {
        "tables": outline | sides | {"name": outline["name"] or saved_as},
        "saved_as": saved_as,
        "notes": notes,
    }
    tab.go_to(f"build/{draft}")


def page(tab: Tab, draft: str) -> None:
    if draft not in tab.server.drafts:
        raise BadInput(
            "This draft is gone, as the table has been restarted. What was saved is under Encounters."
        )
    Builder(tab, tab.server.drafts[draft])


def without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_blanks(item) for key, item in value.items() if item not in (None, "", [], {})}
    return [without_blanks(item) for item in value] if isinstance(value, list) else value


class Builder:
    def __init__(self, tab: Tab, draft: dict[str, Any]) -> None:
        self.tab, self.draft, self.tables = tab, draft, draft["tables"]
        self.on_change = tab.reads(self.check)
        self.ruleset = outline_of(self.tables)[0]
        self.sheets: dict[Side, list[tuple[Editor, Any]]] = {side: [] for side in Side}
        with box(".builder"):
            with box(".stack"):
                for note in draft["notes"]:
                    text("p.panel.mistake", note[:1].upper() + note[1:])
                with panel(f"{self.ruleset.name} encounter"):
                    for key in ("name", "description"):
                        field(key.capitalize(), self.tables[key] or "", on_change=partial(self.retitle, key))
                    self.scene = Editor(self.ruleset.scene, self.tables["scene"], self.on_change)
                    with box("details"):
                        text("summary", "House rules for this encounter")
                        self.rules = Editor(
                            self.ruleset.house_rules, self.tables["house_rules"], self.on_change
                        )
                for side in Side:
                    self.add_side(side)
            with box("aside.stack.sticky"), panel("Odds"):
                self.odds = Live(".odds", role="status")
                with box(".row"):
                    self.target = field("For victory of", "75%").classes("narrow")
                    button("Tune the enemies", tab.does(self.tune))
                self.tuning = Live(".stack")
                self.tuning.show(draft.pop("tuning", []))
                with box(".row"):
                    button("Save and fight", tab.does(self.fight), "primary")
                    button("Save", tab.does(self.save))
                    button("Download", tab.does(self.download))
        self.check()

    def add_side(self, side: Side) -> None:
        def add() -> None:
            self.tables[side.key].append({"name": f"{one.capitalize()} {len(self.tables[side.key]) + 1}"})
            with holder:
                self.add_sheet(side, self.tables[side.key][-1], is_open=True)
            self.check()

        one = "hero" if side is Side.HEROES else "enemy"
        with panel(side.name.capitalize()):
            holder = box(".stack")
            with box(".row"):
                button(f"Add {'a' if side is Side.HEROES else 'an'} {one}", self.tab.does(add))
                if side is Side.HEROES:
                    text("span.note", "With no heroes here, the party fights.")
        with holder:
            for table in self.tables[side.key]:
                self.add_sheet(side, table, is_open=len(self.tables[side.key]) == 1)

    def add_sheet(self, side: Side, table: dict[str, Any], is_open: bool) -> None:
        def remove() -> None:
            del self.tables[side.key][self.sheets[side].index(entry)]
            self.sheets[side].remove(entry)
            card.delete()
            self.check()

        with box(f"details.card.{side.key}").props("open" if is_open else "") as card:
            summary = text("summary")
            editor = Editor(
                self.ruleset.sheet, table, self.on_change, leave_out=("secret",) * (side is Side.HEROES)
            )
            button("Remove", self.tab.does(remove), "quiet")
        self.sheets[side].append(entry := (editor, summary))

    def retitle(self, key: str, change: Any) -> None:
        self.tables[key] = change.value

    def check(self) -> None:
        ruleset, campaign = self.ruleset, self.tab.campaign
        self.scene.check(lambda: read_form(ruleset.scene, self.tables["scene"]))
        campaigns_own = campaign.party.house_rules(ruleset)
        rules = self.rules.check(
            lambda: read_form(
                ruleset.house_rules, house_rules_over(ruleset, campaigns_own, self.tables["house_rules"])
            )
        )
        usable = rules or campaign.party.rules(ruleset)
        for side, sheets in self.sheets.items():
            for editor, summary in sheets:
                sheet = editor.check(partial(read_sheet, ruleset, usable, side, editor.table), usable)
                name, count = editor.table.get("name", "Unnamed"), editor.table.get("count", 1)
                state = f"{getattr(sheet, 'hp', 0)} HP" if sheet else "not finished"
                summary.text = f"{name}{f' ×{count}' if count != 1 else ''} · {state}"
        self.forecast()

    def forecast(self) -> None:
        def hear(news: Odds | str) -> None:
            shown = (
                odds.headline(None, news)
                if isinstance(news, str)
                else odds.headline(news) + odds.outlook(news)
            )
            self.odds.show([node(".current", shown, node("p.note", note))])

        worker, channel = self.tab.server.worker, self.tab.client.id
        try:
            secret = self.tab.campaign.encounters.prepare(self.source()).secret
        except AffrayError as error:
            worker.drop(channel)
            self.odds.show([node("p.note", "No odds yet:"), node("p.mistake", str(error).splitlines()[0])])
            return
        note = "By standard tactics." + " Secret enemies are left out." * bool(secret)
        worker.ask(channel, hear, forecast_source, self.tab.campaign.store.path, self.source())

    def tune(self) -> None:
        def hear(news: Progress | Shown | str) -> None:
            if isinstance(news, Progress):
                self.tuning.show(progress_nodes(news, self.tab.does(stop)))
            elif isinstance(news, str) or source != self.source():
                self.tuning.show(
                    [node("p.mistake", news if isinstance(news, str) else "It was edited meanwhile.")]
                )
            elif news.tuned:
                self.tables["enemies"] = read_toml(news.tuned)["enemies"]
                self.draft["tuning"] = [
                    node("p", news.summary.title),
                    *summary_nodes(news.summary._replace(notes=())),
                ]
                with self.tab.client:
                    ui.navigate.reload()

        def stop() -> None:
            worker.drop(channel)
            self.tuning.show([])

        source, worker, channel = self.source(), self.tab.server.lab_worker, self.tab.client.id
        hear(Progress("Tuning"))
        worker.ask(
            channel,
            hear,
            run_tool,
            tuning,
            self.tab.campaign.store.path,
            [source],
            source.text,
            self.target.value,
            None,
        )

    def source(self) -> Source:
        return Source(self.tables["name"] or "Encounter", tomlkit.dumps(without_blanks(self.tables)))

    def save(self) -> str:
        campaign, source, saved_as = self.tab.campaign, self.source(), self.draft["saved_as"]
        title = saved_as or campaign.encounters.unused_title(source.title)
        told = campaign.encounters.save(source._replace(title=title), overwrite=bool(saved_as))
        self.draft["saved_as"] = title
        return told

    def fight(self) -> None:
        self.save()
        self.tab.go_to(f"fight/{self.tab.server.start(self.source())}")

    def download(self) -> None:
        download(self.source())


def download(source: Source) -> None:
    ui.download.content(
        source.text, re.sub(r"[^\w-]+", "-", source.title).strip("-") + ".toml", "application/toml"
    )
