"""The campaign's monsters, each with its threat to the party."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from nicegui import ui

from affray.campaign.bestiary_files import FORMATS
from affray.campaign.campaign import Campaign
from affray.campaign.encounters import NoHeroes
from affray.campaign.monsters import Monster, best_matches, read_tags
from affray.encounters.digest import digest_of
from affray.encounters.reading import ENCOUNTER_ONLY_KEYS, read_sheet
from affray.errors import AffrayError, BadInput
from affray.kit import Ruleset, Side
from affray.lab.forecast import Threats, forecast_threats
from affray.lab.threat import Threat, deadliest_first
from affray.plugins.catalogue import ruleset_named
from affray.plugins.manual import in_brief
from affray.rosters.reading import Into
from affray.spelling import listing
from affray.web.controls import sentence
from affray.web.form_dialog import FormDialog
from affray.web.forms import Editor
from affray.web.live import Live, Node, node
from affray.web.pages import builder, lab, roster
from affray.web.parts.actions import action
from affray.web.parts.files import upload_button
from affray.web.parts.systems import likeliest_system, system_links
from affray.web.tab import Tab
from affray.web.undoing import offer_undo, undoable
from affray.web.widgets import box, button, field, menu, text

ROWS_AT_A_TIME = 40
NOTES_SHOWN = 200
ORDERS = {"name": "Name", "deadliest": "Deadliest first", "weakest": "Weakest first"}


@lru_cache(maxsize=8)
def known_threats(party_digest: str) -> dict[str, Threat | None]:
    """By the digest of each sheet. Every tab adds to these, so that none is worked out twice."""
    return {}


class ReadBestiary(NamedTuple):
    revision: str
    monsters: list[Monster]
    party_digest: str | None
    about_threat: str


def _read_bestiary(ruleset: Ruleset, campaign: Campaign) -> ReadBestiary:
    revision, encounters = campaign.party.revision(), campaign.encounters
    monsters = campaign.bestiary.monsters(ruleset)
    for monster in monsters:
        _ = monster.digest, monster.folded_words  # they are kept, so the first search is quick too
    try:
        party = encounters.party_alone(ruleset)
    except AffrayError as error:
        why = error.why if isinstance(error, NoHeroes) else str(error)
        return ReadBestiary(revision, monsters, None, f"No threat to the party can be shown, as {why}.")
    heroes = listing((hero.name for hero in party.heroes), "and")
    absent = "".join(f" {clause}." for clause in encounters.party_notes(ruleset))
    about_threat = (
        f"An even fight is how many of it bring {heroes}, as they stand and by standard tactics,"
        f" nearest to a 50% chance of victory.{absent}"
    )
    return ReadBestiary(revision, monsters, digest_of(party), about_threat)


def page(tab: Tab, ruleset_id: str) -> None:
    BestiaryPage(tab, ruleset_named(ruleset_id) if ruleset_id else likeliest_system(tab))


class BestiaryPage:
    def __init__(self, tab: Tab, ruleset: Ruleset) -> None:
        self.tab, self.campaign, self.bestiary, self.ruleset = (
            tab,
            tab.campaign,
            tab.campaign.bestiary,
            ruleset,
        )
        self.revision = ""
        self.monsters: list[Monster] = []
        self.found: list[Monster] = []
        self.party_digest: str | None = None
        self.most_shown = ROWS_AT_A_TIME
        with box(".row.heading"):
            text("h1", "Bestiary")
            system_links(tab, "bestiary", ruleset)
            box(".grow")
            button("Suggest a fight", tab.does(lab.open_tool, tab, "suggest"))
            button("New monster", tab.does(MonsterDialog, tab, ruleset, None))
            upload_button(
                tab, "Import a list", partial(roster.open_list, tab, into=Into.BESTIARY, ruleset=ruleset)
            )
            for suffix in FORMATS:
                button(f"Export {suffix[1:].upper()}", tab.does(self.export, suffix))
        with box(".panel"):
            with box(".row"):
                look = tab.reads(lambda *_: self.look())
                self.search = field("Search", placeholder="by name, tag or note", on_change=look).classes(
                    "grow"
                )
                self.order = menu("Sort by", ORDERS, "name", on_change=look).classes("sort")
            self.about_threat = text("p.note").props("role=status")
            self.listed = Live(".monsters")
        tab.follows(partial(_read_bestiary, ruleset), self.take)

    def take(self, read: ReadBestiary) -> None:
        self.revision, self.monsters, self.party_digest, self.about_threat.text = read
        self.look(self.most_shown)

    @property
    def threats(self) -> dict[str, Threat | None]:
        return known_threats(self.party_digest) if self.party_digest else {}

    def look(self, most_shown: int = ROWS_AT_A_TIME) -> None:
        """Search, and ask for the threats that are in sight, or all of them if they set the order."""
        self.found, self.most_shown = best_matches(self.monsters, self.search.value or ""), most_shown
        wanted = self.found[:most_shown] if self.order.value == "name" else self.found
        unknown = [monster.sheet for monster in wanted if monster.digest not in self.threats]
        worker, channel = self.tab.server.lab_worker, self.tab.client.id
        if unknown and self.party_digest:
            worker.ask(
                channel, self.hear, forecast_threats, self.campaign.store.path, self.ruleset.id, unknown
            )
        else:
            worker.drop(channel)
        self.show()

    def hear(self, news: Threats | str) -> None:
        if isinstance(news, str):
            self.about_threat.text = sentence(news)
        else:
            known_threats(news.party_digest).update(news.by_sheet_digest)
            self.show()

    def in_order(self) -> list[Monster]:
        if self.order.value == "name":
            return self.found
        threats = self.threats
        rated = [monster for monster in self.found if threats.get(monster.digest)]
        rated.sort(
            key=lambda monster: deadliest_first(threats[monster.digest]),
            reverse=self.order.value == "weakest",
        )
        return rated + [monster for monster in self.found if not threats.get(monster.digest)]

    def show(self) -> None:
        found, typed = self.found, (self.search.value or "").strip()
        count = f"{len(found):,} of {len(self.monsters):,} monsters" if typed else f"{len(found):,} monsters"
        waiting = sum(monster.digest not in self.threats for monster in found)
        if waiting and self.party_digest and self.order.value != "name":
            count += f", with {waiting:,} still to be sorted"
        own = [monster for monster in found if not monster.origin]
        remove_all = partial(self.remove_all, own)
        more = partial(self.look, self.most_shown + ROWS_AT_A_TIME)
        self.listed.show(
            [
                node(
                    ".row",
                    node("p.eyebrow.grow", count),
                    bool(typed)
                    and len(own) > 1
                    and action(self.tab, f"Remove these {len(own):,}", typed, remove_all, read=self.revision),
                ),
                *map(self.row, self.in_order()[: self.most_shown]),
                node(
                    ".row",
                    len(found) > self.most_shown and action(self.tab, "Show more", "monsters", more, ""),
                ),
            ]
        )

    def row(self, monster: Monster) -> Node:
        def offer(label: str, does: Callable[[], object], kind: str = "quiet") -> Node:
            return action(
                tab, label, monster.name, does, kind, read=(monster.digest, monster.tags, monster.notes)
            )

        tab, ruleset, threat = self.tab, self.ruleset, self.threats.get(monster.digest)
        tags = [node("span.tag", tag) for tag in monster.tags]
        notes = monster.notes[:NOTES_SHOWN] + "…" * (len(monster.notes) > NOTES_SHOWN)
        figure = str(threat) if threat else "cannot fight" if monster.digest in self.threats else "…"
        return node(
            ".monster",
            node(
                "div",
                node(
                    ".row",
                    node("h3", monster.name),
                    tags,
                    bool(monster.origin) and node("span.note", f"from {monster.origin}"),
                ),
                node("p.note", in_brief(monster.sheet)),
                node("p", notes),
            ),
            node(
                ".threat", bool(self.party_digest) and [node("p.eyebrow", "An even fight"), node("p", figure)]
            ),
            node(
                ".row.actions",
                offer("Build a fight", partial(self.build_fight, monster), ""),
                offer("Edit", partial(MonsterDialog, tab, ruleset, monster)),
                offer("Copy", partial(self.bestiary.copy, ruleset, monster)),
                not monster.origin
                and offer("Remove", undoable(tab, self.bestiary.remove, ruleset, [monster])),
            ),
            key=monster.name,
        )

    def build_fight(self, monster: Monster) -> None:
        threat = self.threats.get(monster.digest)
        enemy = monster.as_fighter() | ({"count": threat.number} if threat and threat.number > 1 else {})
        name = self.campaign.encounters.unused_name(monster.sheet["name"])
        builder.open_draft(self.tab, {"ruleset": self.ruleset.id, "name": name, "enemies": [enemy]})

    async def remove_all(self, monsters: list[Monster]) -> None:
        apart = self.tab.server.access.apart
        change = await apart(lambda campaign: campaign.bestiary.remove(self.ruleset, monsters))
        offer_undo(self.tab, change, lambda: apart(lambda campaign: campaign.party.take_back(change)))

    async def export(self, suffix: str) -> None:
        def written(campaign: Campaign) -> str | bytes:
            if not (own := campaign.bestiary.own(self.ruleset)):
                raise BadInput(f"the {self.ruleset.name} bestiary has no monsters of its own yet")
            return FORMATS[suffix](own)

        content = await self.tab.server.access.apart(written)
        ui.download.content(content, f"{self.ruleset.id}-bestiary{suffix}")


class MonsterDialog(FormDialog[Monster | None]):
    def __init__(self, tab: Tab, ruleset: Ruleset, monster: Monster | None) -> None:
        self.bestiary, self.ruleset = tab.campaign.bestiary, ruleset
        super().__init__(tab, monster.name if monster else f"New {ruleset.name} monster", monster)

    def as_table(self, subject: Monster | None) -> dict[str, Any]:
        monster = subject or Monster({"name": "Monster"})
        return {"sheet": monster.sheet, "tags": ", ".join(monster.tags), "notes": monster.notes}

    def read_again(self) -> Monster | None:
        return self.subject and self.bestiary.named(self.ruleset, self.subject.name)

    def fill(self) -> None:
        if self.subject and self.subject.origin:
            text(
                "p.note",
                f"Saving makes it the bestiary's own. {self.subject.origin} keeps its sheet as it is.",
            )
        self.editor = Editor(self.ruleset.sheet, self.table["sheet"], self.on_change, ENCOUNTER_ONLY_KEYS)
        for key, label, props in (("tags", "Tags, with commas between", ""), ("notes", "Notes", "autogrow")):
            entry = field(label, self.table[key]).props(props)
            entry.on_value_change(lambda change, key=key: self.table.update({key: change.value}))

    def check(self) -> None:
        rules = self.tab.campaign.party.rules(self.ruleset)
        self.editor.check(lambda: read_sheet(self.ruleset, rules, Side.ENEMIES, self.table["sheet"]), rules)

    def save(self) -> str:
        monster = Monster(self.table["sheet"], read_tags(self.table["tags"]), self.table["notes"])
        if self.subject is None:
            return self.bestiary.add(self.ruleset, [monster])
        return self.bestiary.rewrite(self.ruleset, self.subject, monster)
