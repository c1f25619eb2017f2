"""Building an encounter, with its odds beside it. All that is typed is stored, as a draft."""

import asyncio
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from nicegui import background_tasks

from affray.campaign.drafts import Draft
from affray.campaign.encounters import NoHeroes
from affray.chances import percent
from affray.encounters.digest import digest_of
from affray.encounters.encounter import Encounter
from affray.encounters.files import Source
from affray.encounters.toml_text import read_toml
from affray.engine.effort import Effort
from affray.engine.job import Progress
from affray.engine.results import Odds
from affray.errors import AffrayError, BadInput
from affray.lab.forecast import Forecast, forecast_source
from affray.lab.good_play import range_play_summary
from affray.lab.summary import learning_notes
from affray.web.controls import sentence
from affray.web.lab.tasks import Shown, run_tool, tuning_alone
from affray.web.live import Live, Node, node
from affray.web.parts import odds
from affray.web.parts.encounter_form import EncounterForm
from affray.web.parts.files import download_encounter
from affray.web.parts.order import gauge
from affray.web.parts.ranges import Ranges, range_bar
from affray.web.parts.summaries import progress_nodes, summary_nodes
from affray.web.tab import Tab
from affray.web.undoing import offer_undo, undoable
from affray.web.widgets import box, button, dialog, field, panel, text

SECONDS_OF_PAUSE = 0.1
"""In typing, after which the form is checked and every tab is drawn again."""


def go_to_draft(tab: Tab, draft: Draft) -> None:
    tab.go_to(f"build/{draft.id}")


def open_draft(tab: Tab, tables: dict[str, Any]) -> None:
    go_to_draft(tab, tab.campaign.drafts.begin(tables))


def page(tab: Tab, draft_id: str) -> None:
    Builder(tab, tab.campaign.drafts.get(draft_id))


class Builder:
    def __init__(self, tab: Tab, draft: Draft) -> None:
        self.tab, self.campaign, self.drafts, self.draft = tab, tab.campaign, tab.campaign.drafts, draft
        self.edits = 0
        self.checked: object = None
        self.digest: str | None = None
        """Of the encounter as it stands, if it can be fought."""
        self.encounter: Encounter | None = None
        self.standard: Odds | None = None
        self.ranges = Ranges(tab, Effort(habits=True), self.show_odds)
        self.tuned_to: str | None = None
        self.is_tuning = False
        self.gone = text("p.panel.mistake")
        with box(".builder") as self.whole:
            with box(".stack"):
                self.warnings = Live(".stack", role="alert")
                self.form = EncounterForm(tab, draft.ruleset, deepcopy(draft.tables), self.edited)
            with box("aside.stack.sticky"), panel("Odds"):
                self.odds = Live(".odds.reserved", role="status")
                self.remarks = Live(".odds")
                with box(".row"):
                    self.target = field("For victory of", "75%", on_enter=tab.does(self.tune)).classes(
                        "narrow"
                    )
                    button("Tune the enemies", tab.does(self.tune))
                self.tuning = Live(".stack")
                with box(".row"):
                    button("Save and fight", tab.does(self.save, self.fight), "primary")
                    button("Save", tab.does(self.save))
                    button("Download", tab.does(self.download))
                with box(".row"):
                    self.state = text("span.note.grow")
                    self.discard = button(
                        "Discard",
                        tab.does(undoable(tab, lambda: self.drafts.discard(self.stored()))),
                        "quiet",
                    )
        tab.draws(self.draw)

    def edited(self) -> None:
        async def store(edit: int) -> None:
            try:
                await self.tab.server.access.write(self.stored)
            except AffrayError as error:
                self.tab.refuse(error)
            await asyncio.sleep(SECONDS_OF_PAUSE)
            if edit == self.edits:
                await self.tab.server.refresh()

        self.edits += 1
        background_tasks.create(store(self.edits))

    def stored(self) -> Draft:
        """The draft, with all that has been typed."""
        self.draft = self.drafts.write(self.draft, self.form.tables)
        return self.draft

    def draw(self) -> None:
        try:
            latest = self.drafts.get(self.draft.id)
        except BadInput:
            self.whole.visible, self.gone.text = False, "This draft has been discarded."
            return
        self.whole.visible, self.gone.text = True, ""
        if latest.tables != self.draft.tables:
            self.form.show(deepcopy(latest.tables))
        self.draft = latest
        if self.checked != (now := (latest, self.campaign.party.revision())):
            self.checked = now
            self.show_state()
            self.forecast(self.form.check())

    def show_state(self) -> None:
        draft = self.draft
        notes = [sentence(note) for note in draft.notes]
        if draft.original and self.drafts.is_outdated(draft):
            notes.append(f"{self.what_became_of(draft.original)} since this was opened.")
        self.warnings.show(node("p.panel.warning", note) for note in notes)
        self.state.text = (
            "Kept as a draft until you save." if draft.has_changes else "Saved." * draft.replaces
        )
        self.discard.visible = draft.has_changes

    def what_became_of(self, original: Source) -> str:
        now = self.campaign.encounters.became_of(original)
        what = (
            "forgotten"
            if not now
            else "changed"
            if now.title == original.title
            else f"renamed to {now.title}"
        )
        return f"{original.title} has been {what} elsewhere"

    def forecast(self, lack: str | None) -> None:
        encounters, source, digest = self.campaign.encounters, self.draft.to_try(), None
        remarks = ["Figures are by standard tactics, but for those under the bar."]
        try:
            if not lack:
                self.encounter = encounter = encounters.prepare(source)
                digest = digest_of(encounter)
                remarks += ["Secret enemies are left out."] * bool(encounter.secret)
                absent = encounters.party_notes(encounter.ruleset) if encounter.party else []
                self.remarks.show(
                    [node("p.note", " ".join(remarks)), *(node("p.warning", f"{each}.") for each in absent)]
                )
        except NoHeroes as error:
            lack = f"Add a hero: {error.why}."
        except AffrayError as error:
            lack = sentence(str(error).splitlines()[0])
        if self.tuned_to and self.tuned_to != digest:
            self.tuned_to = None
            self.tuning.show([])
        worker, channel = self.tab.server.worker, self.tab.client.id
        if digest != self.digest:
            self.standard = None
            self.ranges.want({})
        if lack:
            worker.drop(channel)
            self.odds.show([node("p.note", "No odds yet."), node("p.mistake", lack)])
            self.remarks.show([])
        elif digest != self.digest:
            self.odds.show(odds.headline(None))
            worker.ask(channel, self.hear_odds, forecast_source, self.campaign.store.path, source)
        self.digest = digest

    def hear_odds(self, news: Forecast | str) -> None:
        if isinstance(news, str):
            self.odds.show(odds.headline(None, news))
        elif news.digest == self.digest and self.encounter:
            self.standard = news.odds
            if news.is_final:
                self.ranges.want({news.digest: (self.encounter, news.odds)})
            self.show_odds()

    def show_odds(self) -> None:
        standard, forecast = self.standard, self.ranges.get(self.digest)
        if not (standard and self.encounter):
            return
        figure, *outcomes = odds.headline(standard)
        unhurt = gauge("Nobody falls", percent(standard.nobody_falls), standard.nobody_falls, "outcome")
        told = ["It is still being worked out."]
        if forecast and forecast.is_final:
            told = (
                [forecast.failure]
                if forecast.failure
                else [
                    *range_play_summary(self.encounter, forecast.found).notes,
                    *learning_notes(list(forecast.found.values())),
                ]
            )
        good_play = node(
            "details.good-play",
            node("summary", "What good play is"),
            [node("p", each) for each in told],
            key="good-play",
        )
        self.odds.show(
            [
                figure,
                range_bar(forecast, standard),
                good_play,
                *outcomes,
                unhurt,
                *odds.losses(standard),
                *odds.outlook(standard),
            ]
        )

    def tune(self) -> None:
        def hear(news: Progress | Shown | str) -> None:
            self.is_tuning = isinstance(news, Progress)
            if isinstance(news, Progress):
                self.tuning.show(progress_nodes(news, self.tab.does(stop)))
            elif isinstance(news, str):
                self.tuning.show([node("p.mistake", sentence(news))])
            else:
                background_tasks.create(self.tab.does(self.take_tuning, source, digest, news)())

        def stop() -> None:
            worker.drop(channel)
            self.is_tuning = False
            self.tuning.show([])

        if self.digest is None:
            raise BadInput("there are no odds to tune yet")
        source, digest, self.tuned_to = self.stored().to_try(), self.digest, None
        worker, channel, path = self.tab.server.lab_worker, self.tab.client.id, self.campaign.store.path
        hear(Progress("Tuning"))
        worker.ask(channel, hear, run_tool, tuning_alone, path, [source], source.text, self.target.value)

    def take_tuning(self, source: Source, digest: str, result: Shown) -> None:
        if (source, digest) != (self.stored().to_try(), self.digest) or not result.tuned:
            self.tuning.show([node("p.mistake", "It was changed meanwhile: tune it again.")])
            return
        before = self.draft.tables[self.form.foes_key]
        self.set_enemies(read_toml(result.tuned)[self.form.foes_key])
        self.tuned_to = self.campaign.encounters.digest(self.draft.to_try())
        summary: list[Node | None] = [*summary_nodes(result.summary._replace(notes=()))]
        self.tuning.show([node("p", result.summary.title), *summary])
        offer_undo(self.tab, "Tuned the enemies.", lambda: self.set_enemies(before))

    def set_enemies(self, enemies: list[dict[str, Any]]) -> None:
        self.form.show(self.form.tables | {self.form.foes_key: deepcopy(enemies)})
        self.checked = None
        self.stored()

    def save(self, then: Callable[[], None] = lambda: None) -> str | None:
        """Where that could lose another encounter, or somebody else's change, it asks first."""
        draft, drafts = self.stored(), self.drafts
        if self.is_tuning:
            raise BadInput("the enemies are still being tuned: wait for that, or stop it")
        if lack := self.form.check():
            raise BadInput(lack)
        name, original = draft.name, draft.original
        namesake = self.campaign.encounters.saved_as(name)
        choices: dict[str, Callable[[], tuple[Draft, str]]] = {"Keep both": lambda: drafts.save_as_new(draft)}
        if namesake and namesake != original:
            was_ours = original and not draft.is_renamed
            question = (
                f"{name} has been changed elsewhere" if was_ours else f"Another encounter is named {name}"
            )
            choices["Replace it"] = lambda: drafts.save_over(draft, namesake)
        elif original and drafts.is_outdated(draft):
            question = self.what_became_of(original)
            if now := self.campaign.encounters.became_of(original):
                choices["Replace it"] = lambda: drafts.save_over_renamed(draft, now)
            else:
                choices = {"Save it again": choices["Keep both"]}
        elif original and draft.is_renamed:
            question = f"Rename {original.title} to {name}, or keep both?"
            choices["Rename it"] = lambda: drafts.save(draft)
        else:
            return self.saved(drafts.save(draft), then)
        self.ask(question, choices, then)
        return None

    def ask(
        self, question: str, choices: dict[str, Callable[[], tuple[Draft, str]]], then: Callable[[], None]
    ) -> None:
        def choose(save: Callable[[], tuple[Draft, str]]) -> str | None:
            if not opened.value:
                return None
            opened.close()
            return self.saved(save(), then)

        with dialog(question) as opened, box(".row"):
            for number, (label, save) in enumerate(choices.items()):
                button(label, self.tab.does(choose, save), "" if number else "primary")

    def saved(self, result: tuple[Draft, str], then: Callable[[], None]) -> str:
        draft, told = result
        if draft.tables != self.draft.tables:
            self.form.show(deepcopy(draft.tables))
        self.draft = draft
        then()
        return told

    def fight(self) -> None:
        self.tab.start_fight(self.draft.source())

    def download(self) -> None:
        download_encounter(self.tab, self.stored().source())
