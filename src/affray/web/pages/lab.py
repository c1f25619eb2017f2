"""The balance lab: one encounter, one tool at a time, and that tool's result."""

from nicegui import background_tasks, ui

from affray.encounters.files import Source
from affray.errors import AffrayError
from affray.plugins.catalogue import rulesets
from affray.web.lab.context import Ask, Context
from affray.web.lab.fields import Fields
from affray.web.lab.results import Results
from affray.web.lab.runs import View, lab_of
from affray.web.lab.subjects import Subjects, subject_key
from affray.web.lab.tools import OTHER_SUBJECT, TOOLS
from affray.web.live import Live, node, switch
from affray.web.tab import Tab
from affray.web.widgets import box, button, menu, text

FIRST_TOOL = next(iter(TOOLS))
LEVELS = {"careless": "carelessly", "standard": "as standard", "best": "their best"}


def page(tab: Tab, address: str) -> None:
    def build(samples: list[Source]) -> None:
        with place:
            LabPage(tab, View(*address.split("-", 1)) if address else lab_of(tab.server).last_view, samples)

    place = ui.context.slot
    tab.reads_apart(lambda campaign: campaign.encounters.samples(), build)()


def open_in_lab(tab: Tab, name: str, is_sample: bool = False) -> None:
    tab.go_to(_address(View(FIRST_TOOL, subject_key(name, is_sample))))


def open_tool(tab: Tab, tool: str) -> None:
    tab.go_to(_address(lab_of(tab.server).last_view._replace(tool=tool)))


def _address(view: View) -> str:
    return f"lab/{view.tool}-{view.subject}"


class LabPage:
    def __init__(self, tab: Tab, view: View, samples: list[Source]) -> None:
        self.tab, self.lab, self.encounters = tab, lab_of(tab.server), tab.campaign.encounters
        self.subjects = Subjects(self.encounters, samples, self.lab.levels)
        self.view = View(view.tool if view.tool in TOOLS else FIRST_TOOL, view.subject)
        self.offered = TOOLS
        self.ask: Ask | None = None
        self.form_drawn_from: object = None
        self.out_of_date: object = None
        """The run that was last found to be."""
        with box(".row.heading"):
            text("h1.grow", "The lab")
            self.options = Live(".row")
            self.level_menus = {side: self.level_menu(side) for side in self.lab.levels}
            self.chooser = menu("Encounter", self.subjects.titles, with_input=True).classes("subject")
        self.chooser.on_value_change(tab.reads(lambda *_: self.choose(self.chooser.value)))
        with box(".stack"):
            self.tools = Live("nav.tools", aria_label="Tools")
            self.form = box("section.panel.tool-form")
            self.results = Results(tab, tab.does(self.run), tab.does(lambda: self.lab.cancel(self.view)))
        self.lab.on_news[tab] = self.show_run
        self.turn_to(self.view)
        tab.draws(self.draw)

    @property
    def with_party(self) -> bool:
        return self.view.subject in self.lab.with_party

    def level_menu(self, side: str) -> ui.select:
        def choose(*_: object) -> None:
            if chooser.value != self.lab.levels[side]:
                self.lab.levels[side] = chooser.value
                background_tasks.create(self.tab.server.refresh())

        chooser = menu(f"The {side} play", LEVELS, self.lab.levels[side]).classes("level")
        return chooser.on_value_change(choose)

    def choose(self, subject: str | None) -> None:
        if subject and subject != self.view.subject:
            self.turn_to(self.view._replace(subject=subject))
            self.draw()

    def open_tool(self, key: str) -> None:
        self.turn_to(self.view._replace(tool=key))

    def turn_to(self, view: View) -> None:
        """Work that nobody asked for stops when its encounter is left."""
        run, tool = self.lab.runs.get(self.view), TOOLS[self.view.tool]
        if run and run.progress and not tool.button and view.subject != self.view.subject:
            self.lab.forget(self.view)
        self.view = self.lab.last_view = view
        ui.navigate.history.replace(self.tab.link(_address(view)))

    def draw(self) -> None:
        self.subjects = self.subjects.as_they_now_are()
        titles = self.subjects.titles
        if self.view.subject not in titles:
            if self.view.subject:
                self.tab.say("The encounter that was open in the lab has been renamed or forgotten.")
            self.turn_to(self.view._replace(subject=next(iter(titles))))
        is_adventure = self.subjects.states(self.view.subject, "steps")
        self.offered = {key: tool for key, tool in TOOLS.items() if tool.takes_adventures or not is_adventure}
        if self.view.tool not in self.offered:
            self.turn_to(self.view._replace(tool=FIRST_TOOL))
        if (self.chooser.options, self.chooser.value) != (titles, self.view.subject):
            self.chooser.set_options(titles, value=self.view.subject)
        self.draw_options()
        self.draw_form()
        self.bring_run_up_to_date()
        self.show_run()

    def draw_options(self) -> None:
        """What holds for every tool."""

        def flip() -> None:
            self.lab.with_party ^= {self.view.subject}

        has_heroes = self.subjects.states(self.view.subject, "heroes")
        party = switch("With the party", self.with_party, self.tab.does(flip))
        self.options.show([party] if has_heroes or self.with_party else [])
        for side, chooser in self.level_menus.items():
            chooser.value = self.lab.levels[side]

    def draw_form(self) -> None:
        """Only if what it offers has changed, so that nobody's typing is disturbed."""
        view, tool, memory = self.view, TOOLS[self.view.tool], self.lab.forms[self.view]
        subjects = dict.fromkeys([view.subject, memory.get(OTHER_SUBJECT, view.subject)])
        digests = self.subjects.digests(subjects, self.with_party)
        notes = {system.id: self.subjects.encounters.party_notes(system) for system in rulesets()}
        drawn_from = (view, self.with_party, digests, self.subjects.titles, notes)
        if self.form_drawn_from == drawn_from:
            return
        self.form_drawn_from, self.ask = drawn_from, None
        with self.form.clear():
            try:
                encounter = self.subjects.prepare(view.subject, self.with_party)
            except AffrayError as error:
                text("p.mistake", str(error)[:1].upper() + str(error)[1:])
                return
            submit, redraw = self.tab.does(self.run), self.tab.reads(lambda *_: self.draw())
            if tool.help:
                text("p.note.help", tool.help)
            for system, clauses in notes.items():
                if view.tool == "suggest" or (encounter.party and system == encounter.ruleset.id):
                    for clause in clauses:
                        text("p.warning", f"{clause}.")
            fields = Fields(memory, submit)
            self.ask = tool.form(
                Context(fields, self.subjects, view.subject, encounter, self.with_party, redraw)
            )
            if tool.button:
                button(tool.button, submit, "primary")

    def bring_run_up_to_date(self) -> None:
        run = self.lab.runs.get(self.view)
        is_current = run and run.digests == self.subjects.digests(run.question.basis, self.with_party)
        self.out_of_date = None if is_current else run
        if run:
            run.kept = {text: kept for text, kept in run.kept.items() if self.encounters.saved_as(kept.title)}
        if not is_current and not TOOLS[self.view.tool].button:
            self.lab.forget(self.view)
            self.start()

    def run(self) -> None:
        self.subjects = self.subjects.as_they_now_are()
        self.start()
        self.results.bring_into_view()

    def start(self) -> None:
        if self.ask:
            question = self.ask(self.subjects)
            encounters = [self.subjects.prepare(key, self.with_party) for key in question.subjects]
            digests = self.subjects.digests(question.basis, self.with_party)
            self.lab.start(self.view, question, encounters, digests)

    def show_run(self) -> None:
        tabs = []
        for key, tool in self.offered.items():
            view = self.view._replace(tool=key)
            is_working = view in self.lab.runs and self.lab.runs[view].progress is not None
            tabs.append(
                node(
                    "button" + ".working" * is_working,
                    tool.title,
                    key=key,
                    does=self.tab.does(self.open_tool, key),
                    aria_current=view == self.view and "true",
                )
            )
        self.tools.show(tabs)
        run, name = self.lab.runs.get(self.view), self.subjects.by_key[self.view.subject].source.title
        self.results.show(run, name if run and run.question.subjects else "", run is self.out_of_date)
