"""The first page: fights to resume, drafts, saved encounters and samples."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from affray import limits
from affray.campaign.campaign import Campaign, FightSummary
from affray.campaign.drafts import Draft
from affray.campaign.encounters import Encounters, NoHeroes
from affray.chances import percent
from affray.encounters.adventure import Adventure
from affray.encounters.digest import digest_of
from affray.encounters.encounter import Encounter
from affray.encounters.files import Source, read_text
from affray.engine.effort import Effort
from affray.engine.results import Odds
from affray.errors import AffrayError, mistakes_in
from affray.kit import Ruleset, Sheet
from affray.lab.forecast import Forecast, forecast_sources
from affray.plugins.catalogue import mistakes_in_rules, rulesets
from affray.web.controls import full_sentence
from affray.web.live import Live, Node, node
from affray.web.pages import builder, lab, roster, tools
from affray.web.parts.actions import action
from affray.web.parts.files import download_encounter, upload_button
from affray.web.parts.ranges import Ranges, range_bar
from affray.web.tab import Tab
from affray.web.undoing import undoable
from affray.web.widgets import box, button, dialog, field, text

ROUGHLY = Effort(learning=0.25)
PAUSED_SHOWN = 6
ABOUT_BARS = (
    "Each bar is the range of the heroes' chance of victory, with a stroke at standard tactics. In larger fights, "
    "best play is briefly learned, so the true best is at least this good. The Lab looks harder."
)


class Lineup(NamedTuple):
    """An encounter with heroes that can fight it now."""

    source: Source
    digest: str
    encounter: Encounter


class Card(NamedTuple):
    source: Source
    is_saved: bool
    encounter: Encounter | None
    as_written: Lineup | None
    with_party: Lineup | None
    notes: list[str]


def fight_card(tab: Tab, fight: FightSummary, when_over: str = "Read the log") -> Node:
    state = (
        f"{fight.outcome.capitalize()} in round {fight.round}" if fight.outcome else f"Round {fight.round}"
    )
    label = when_over if fight.outcome else "Resume"
    link = node("a.button" + ".primary" * (not fight.outcome), label, href=tab.link(f"fight/{fight.id}"))
    return node(
        ".card",
        node("h3", fight.name),
        node("p.note.grow", f"Fight {fight.id} · {state} · {fight.when}"),
        node(".row", link),
    )


def page(tab: Tab, _: str) -> None:
    EncountersPage(tab)


class EncountersPage:
    def __init__(self, tab: Tab) -> None:
        self.tab, self.campaign = tab, tab.campaign
        self.cards: list[Card] = []
        self.odds: dict[str, Odds] = {}
        """By the digest of what they were worked out from."""
        self.ranges = Ranges(tab, ROUGHLY, tab.reads(self.draw))
        for mistake in mistakes_in_rules():
            text("p.panel.mistake", mistake)
        with box(".row.heading"):
            text("h1.grow", "Choose a fight")
            for ruleset in rulesets():
                button(f"New {ruleset.name} encounter", tab.does(self.build_new, ruleset))
            button("New adventure", tab.does(self.build_adventure))
            upload_button(tab, "Upload a file", self.take_file)
            button("Dice tray", tab.does(tools.dice_tray, tab))
        self.listed = Live(".stack")
        tab.draws(self.draw)
        tab.follows(_read_cards, self.take_cards)

    def draw(self) -> None:
        def section(title: str, cards: list[Node]) -> Node | None:
            return (
                node("section", node("h2.title", title), node(".cards", cards), key=title) if cards else None
            )

        open_fights = [fight for fight in reversed(self.tab.server.fights) if not fight.outcome]
        latest = self.campaign.adventures.paused()[:PAUSED_SHOWN]
        paused = [fight for fight in reversed(self.tab.server.fights) if fight.id in latest]
        self.listed.show(
            [
                section("Fights to resume", [fight_card(self.tab, fight) for fight in open_fights]),
                section(
                    "Adventures to go on with", [fight_card(self.tab, fight, "Go on") for fight in paused]
                ),
                section("Drafts", [self.draft_card(draft) for draft in self.campaign.drafts.unsaved()]),
                section("Your encounters", [self.card(card) for card in self.cards if card.is_saved]),
                section("Samples", [self.card(card) for card in self.cards if not card.is_saved]),
                node("p.note", ABOUT_BARS),
            ]
        )

    def take_cards(self, cards: list[Card]) -> None:
        self.cards = cards
        self.draw()
        unknown = {each.digest: each.source for each in self.lineups() if each.digest not in self.odds}
        hear, path = self.tab.reads(self.hear), self.campaign.store.path
        self.tab.server.worker.ask(self.tab.client.id, hear, forecast_sources, path, list(unknown.values()))

    def lineups(self) -> list[Lineup]:
        return [each for card in self.cards for each in (card.as_written, card.with_party) if each]

    def ask_for_ranges(self) -> None:
        known = [each for each in self.lineups() if each.digest in self.odds]
        self.ranges.want({each.digest: (each.encounter, self.odds[each.digest]) for each in known})

    def hear(self, news: Forecast | str | None) -> None:
        if isinstance(news, Forecast):
            self.odds[news.digest] = news.odds
            self.draw()
        else:  # the standard odds come first, and there are no more of them
            self.ask_for_ranges()

    def chance(self, lineup: Lineup | None) -> str:
        odds = lineup and self.odds.get(lineup.digest)
        return f" · {roughly(odds.outcomes['victory'])} victory" if odds else ""

    def bar(self, lineup: Lineup | None) -> Node | None:
        return lineup and range_bar(self.ranges.get(lineup.digest), self.odds.get(lineup.digest))

    def card(self, card: Card) -> Node:
        tab, source, encounters = self.tab, card.source, self.campaign.encounters

        def offer(label: str, does: Callable[[], object], kind: str = "quiet") -> Node:
            return action(tab, label, source.title, does, kind, read=(source, card.is_saved))

        about = _about(card.encounter, self.chance(card.as_written)) if card.encounter else None
        notes = [node("p.warning" if card.encounter else "p.mistake", note) for note in card.notes]
        with_party = card.with_party and node(
            ".with-party",
            offer("Fight with the party", partial(self.fight, card.with_party.source)),
            node("span.note", self.chance(card.with_party)),
            self.bar(card.with_party),
            notes,
        )
        return node(
            ".card",
            node("h3", source.title),
            about,
            self.bar(card.as_written),
            with_party or notes,
            node(
                ".row.actions",
                offer("Fight", partial(self.fight, source), "primary"),
                offer("Edit", lambda: builder.go_to_draft(tab, self.campaign.drafts.open(source))),
                offer("Lab", partial(lab.open_in_lab, tab, source.title, not card.is_saved)),
                offer("Copy", lambda: encounters.keep(source)[1]),
                card.is_saved and offer("Rename", partial(self.ask_for_name, source)),
                offer("Download", partial(download_encounter, tab, source)),
                card.is_saved and offer("Forget", undoable(tab, encounters.forget, source)),
            ),
        )

    def draft_card(self, draft: Draft) -> Node:
        tab, name = self.tab, draft.name[: limits.NAME_LENGTH]
        changing = f"Unsaved changes to {draft.original.title}" if draft.original else "Not saved yet"
        link = tab.link(f"build/{draft.id}")
        return node(
            ".card.draft",
            node("h3", name),
            node("p.note.grow", f"{changing} · {draft.time.astimezone():%Y-%m-%d %H:%M}"),
            node(
                ".row",
                node("a.button.primary", "Carry on", href=link, aria_label=f"Carry on: {name}"),
                action(
                    tab,
                    "Discard",
                    name,
                    undoable(tab, self.campaign.drafts.discard, draft),
                    read=draft.revision,
                ),
            ),
        )

    def fight(self, source: Source) -> None:
        self.tab.start_fight(source)

    def build_new(self, ruleset: Ruleset) -> None:
        builder.go_to_draft(self.tab, self.campaign.drafts.blank(ruleset))

    def build_adventure(self) -> None:
        def begin(ruleset: Ruleset) -> None:
            builder.go_to_draft(self.tab, self.campaign.drafts.blank_adventure(ruleset))

        with dialog("New adventure"):
            text("p", "Several fights in a row, with rests between them if you like. Under which rules?")
            with box(".row"):
                for ruleset in rulesets():
                    button(ruleset.name, self.tab.does(begin, ruleset))

    def ask_for_name(self, source: Source) -> None:
        def rename() -> str | None:
            if not opened.value:
                return None
            told = self.campaign.encounters.rename(source, name.value)
            opened.close()
            return told

        with dialog(f"Rename {source.title}") as opened:
            name = field("Name", source.title, on_enter=self.tab.does(rename)).props("autofocus")
            button("Rename", self.tab.does(rename), "primary")

    async def take_file(self, name: str, content: bytes) -> str | None:
        if roster.is_list(name, content):
            await roster.open_list(self.tab, name, content)
            return None
        file = PurePath(name)
        with mistakes_in(file):
            source = Source(file.stem, read_text(content))
            return (await self.tab.server.access.apart(lambda campaign: campaign.encounters.keep(source)))[1]


def roughly(chance: float) -> str:
    figure = percent(chance, 0)
    return f"about {figure}" if figure[0].isdigit() else figure.replace(">", "over ").replace("<", "under ")


def _read_cards(campaign: Campaign) -> list[Card]:
    encounters = campaign.encounters
    saved = [_read_card(encounters, source, True) for source in encounters.saved()]
    return saved + [_read_card(encounters, source, False) for source in encounters.samples()]


def _read_card(encounters: Encounters, source: Source, is_saved: bool) -> Card:
    def lineup(fought: Source) -> Lineup:
        prepared = encounters.prepare(fought)
        return Lineup(fought, digest_of(prepared), prepared)

    encounter = as_written = with_party = None
    try:
        encounter = encounters.read(source)
        as_written = lineup(source)
        if encounter.heroes:
            with suppress(AffrayError):
                with_party = lineup(encounters.for_party(source))
        notes = encounters.party_notes(encounter.ruleset) if with_party or not encounter.heroes else []
    except NoHeroes as error:
        notes = [error.why]
    except AffrayError as error:
        notes = [str(error)]
    return Card(source, is_saved, encounter, as_written, with_party, list(map(full_sentence, notes)))


def _about(encounter: Encounter, chance: str) -> Iterator[Node]:
    def names_of(sheets: tuple[Sheet, ...]) -> str:
        counts: Counter[str] = Counter()
        for sheet in sheets:
            counts[sheet.name] += sheet.count
        names = [f"{name} ×{count}" if count > 1 else name for name, count in counts.items()]
        return ", ".join(names[:6] + ["…"] * (len(names) > 6))

    fights = len(encounter.stages) if isinstance(encounter, Adventure) else 0
    kind = f" adventure of {fights} fight{'s' * (fights > 1)}" * bool(fights)
    yield node("p.eyebrow", node("span.system", encounter.ruleset.name + kind), chance)
    yield node("p", encounter.description)
    yield node(
        "p.note.grow", f"{names_of(encounter.heroes) or 'The party'} against {names_of(encounter.enemies)}"
    )
