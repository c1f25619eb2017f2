"""The builder's fields: a name, scene and house rules, heroes, and enemies or an adventure's steps."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from affray.encounters.forms import read_form
from affray.kit import Form, Name, Ruleset, Side
from affray.spelling import listing
from affray.web.forms import Editor
from affray.web.parts.fighter_cards import FighterCards
from affray.web.parts.setting_form import SettingForm
from affray.web.parts.steps_form import StepsForm
from affray.web.tab import Tab
from affray.web.widgets import box, panel, text


class Heading(Form):
    name: Name = Field(description="what it is called, everywhere")
    description: str = ""


class EncounterForm:
    """Edits `tables` in place."""

    def __init__(
        self, tab: Tab, ruleset: Ruleset, tables: dict[str, Any], on_change: Callable[[], None]
    ) -> None:
        self.campaign, self.ruleset, self.on_change = tab.campaign, ruleset, on_change
        self.kind, self.foes_key = ("adventure", "steps") if "steps" in tables else ("encounter", "enemies")
        with panel(f"{ruleset.name} {self.kind}"):
            self.top = box(".stack.heading-form")
        with panel("Heroes"):
            self.heroes = FighterCards(tab, ruleset, Side.HEROES, on_change, lambda: self.foes.names())
            with self.heroes.footer:
                self.who_fights = text("span.note")
        self.foes: FighterCards | StepsForm
        if "steps" in tables:
            self.foes = StepsForm(tab, ruleset, on_change, self.heroes.names)
        else:
            with panel("Enemies"):
                self.foes = FighterCards(tab, ruleset, Side.ENEMIES, on_change, self.heroes.names)
        self.show(tables)

    def show(self, tables: dict[str, Any]) -> None:
        """Make every field afresh."""
        self.tables, self.campaigns_rules = tables, self.campaign.party.house_rules(self.ruleset)
        with self.top.clear():
            others = ("ruleset", "scene", "house_rules", "heroes", self.foes_key)
            self.heading = Editor(Heading, tables, self.on_change, leave_out=others)
            self.setting = SettingForm(self.ruleset, tables, self.on_change, self.kind, self.campaigns_rules)
        self.heroes.show(tables.setdefault("heroes", []))
        self.foes.show(tables.setdefault(self.foes_key, []))

    def check(self) -> str | None:
        """Mark each mistake. Gives what stands in the way of odds or of saving, if anything does."""
        tables = self.tables
        if self.campaigns_rules != self.campaign.party.house_rules(self.ruleset):
            self.show(tables)
        heading = {key: tables[key] for key in Heading.model_fields if key in tables}
        unfinished = [] if self.heading.check(lambda: read_form(Heading, heading)) else ["the name"]
        unfinished += self.setting.check()
        unfinished += self.heroes.check(self.setting.rules)
        if isinstance(self.foes, StepsForm):
            unfinished += self.foes.check(self.setting)
            lack = self.foes.lack()
        else:
            unfinished += self.foes.check(self.setting.rules)
            lack = None if tables["enemies"] else "Add an enemy."
        self.who_fights.text = "With no heroes here, the party fights." * (not tables["heroes"])
        if unfinished:
            return f"Finish what is marked in {listing(unfinished[:5] + ['others'] * (len(unfinished) > 5), 'and')}."
        return lack
