"""An adventure's steps in the builder."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from affray import limits
from affray.campaign.campaign import Campaign
from affray.encounters.forms import read_form
from affray.encounters.reading import StepOutline, outline_of
from affray.errors import AffrayError, BadInput
from affray.kit import Form, Positive, Ruleset, Side
from affray.web.forms import Editor
from affray.web.parts.fighter_cards import FighterCards
from affray.web.parts.setting_form import SettingForm
from affray.web.tab import Tab
from affray.web.undoing import offer_undo
from affray.web.widgets import box, button, dialog, text


class StepHeading(Form):
    name: str = Field("", description="players see it; it may be left out")
    repeat: Annotated[Positive, Field(le=limits.FIGHTS_IN_AN_ADVENTURE)] = Field(
        1, description="how many times it is fought, in a row"
    )


ELSEWHERE = tuple(StepOutline.model_fields.keys() - StepHeading.model_fields.keys())


class StepFields:
    """For a fight. One that names an encounter has no enemies here."""

    def __init__(self, form: "StepsForm", step: dict[str, Any]) -> None:
        self.form, self.step = form, step
        self.heading = Editor(
            StepHeading,
            step,
            form.on_change,
            ELSEWHERE,
        )
        self.setting: SettingForm | None = None
        self.setting_box = box(".stack")
        self.enemies: FighterCards | None = None
        if "encounter" in step:
            text(
                "p.note",
                f"It has the enemies, scene and house rules of {step['encounter']}, and follows changes to it.",
            )
        else:
            self.enemies = FighterCards(
                form.tab, form.ruleset, Side.ENEMIES, form.on_change, form.other_names
            )
            self.enemies.show(step.setdefault("enemies", []))

    def check(self, whole: SettingForm) -> list[str]:
        form, step = self.form, self.step
        heading = {key: step[key] for key in StepHeading.model_fields if key in step}
        unfinished = [] if self.heading.check(lambda: read_form(StepHeading, heading)) else ["the heading"]
        if self.enemies is None:
            return unfinished
        if self.setting is None or (self.setting.rules_under, self.setting.scene_under) != whole.in_force:
            with self.setting_box.clear():
                self.setting = SettingForm(form.ruleset, step, form.on_change, "step", *whole.in_force)
        return [*unfinished, *self.setting.check(), *self.enemies.check(self.setting.rules)]


class StepsForm:
    """Edits the list that it is shown, in place."""

    def __init__(
        self,
        tab: Tab,
        ruleset: Ruleset,
        on_change: Callable[[], None],
        other_names: Callable[[], Iterable[str]],
    ) -> None:
        self.tab, self.ruleset, self.on_change, self.other_names = tab, ruleset, on_change, other_names
        self.holder = box(".stack")
        with box(".row"):
            button("Add a fight", tab.does(self.add, {}))
            button("Add an encounter", tab.does(self.choose_encounter))
            button("Add a rest", tab.does(self.add, {"rest": True}))

    def show(self, steps: list[dict[str, Any]]) -> None:
        self.steps, self.fields = steps, dict[int, StepFields]()
        with self.holder.clear():
            for number, step in enumerate(steps, 1):
                what = "a rest" if step.get("rest") else step.get("encounter", "a fight")
                with box("section.panel.adventure-step"):
                    with box(".row"):
                        text("h2.grow", f"Step {number}: {what}")
                        self._add_buttons(number, step)
                    if step.get("rest"):
                        text("p.note", "Every hero is healed, and the fallen can fight again.")
                    else:
                        self.fields[number] = StepFields(self, step)

    def check(self, whole: SettingForm) -> list[str]:
        return [
            f"{what} (step {number})"
            for number, fields in self.fields.items()
            for what in fields.check(whole)
        ]

    def lack(self) -> str | None:
        for number, fields in self.fields.items():
            if fields.enemies and not fields.enemies.fighters:
                return f"Add an enemy to step {number}."
        return None if self.fields else "Add a fight."

    def names(self) -> list[str]:
        return [name for fields in self.fields.values() if fields.enemies for name in fields.enemies.names()]

    def add(self, step: dict[str, Any]) -> None:
        self.insert(len(self.steps), dict(step))

    def insert(self, place: int, step: dict[str, Any]) -> None:
        self.steps.insert(place, step)
        self.show(self.steps)
        self.on_change()

    def move(self, step: dict[str, Any], by: int) -> None:
        place = self._place_of(step)
        self.insert(max(0, place + by), self.steps.pop(place))

    def copy(self, step: dict[str, Any]) -> None:
        self.insert(self._place_of(step) + 1, deepcopy(step))

    def remove(self, step: dict[str, Any]) -> None:
        del self.steps[place := self._place_of(step)]
        self.show(self.steps)
        self.on_change()
        offer_undo(self.tab, f"Removed step {place + 1}.", partial(self.insert, place, step))

    async def choose_encounter(self) -> None:
        def choose(name: str) -> None:
            if opened.value:
                opened.close()
                self.add({"encounter": name})

        def names_of_fights(campaign: Campaign) -> dict[str, None]:
            found = dict[str, None]()
            for source in (*campaign.encounters.saved(), *campaign.encounters.samples()):
                with suppress(AffrayError):
                    ruleset, outline = outline_of(source.tables)
                    if ruleset.id == self.ruleset.id and outline.steps is None:
                        found[source.title] = None
            return found

        names = await self.tab.server.access.apart(names_of_fights)
        with dialog("Add an encounter") as opened, box(".row"):
            for name in names:
                button(name, self.tab.does(choose, name))
            text("p.note", "" if names else f"There is no {self.ruleset.name} encounter yet.")

    def _add_buttons(self, number: int, step: dict[str, Any]) -> None:
        offered: dict[str, Callable[[], None] | None] = {
            "Earlier": partial(self.move, step, -1) if number > 1 else None,
            "Later": partial(self.move, step, 1) if number < len(self.steps) else None,
            "Copy": partial(self.copy, step),
            "Remove": partial(self.remove, step),
        }
        for label, does in offered.items():
            if does:
                button(label, self.tab.does(does), "quiet", about=f"step {number}")

    def _place_of(self, step: dict[str, Any]) -> int:
        for place, other in enumerate(self.steps):
            if other is step:
                return place
        raise BadInput("that step is no longer in this adventure")
