"""The first page: fights to resume, saved encounters and samples."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePath

from nicegui import ui
from nicegui.events import UploadEventArguments

from affray import limits
from affray.campaign.campaign import FightSummary
from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.encounters.files import ROSTER_SUFFIXES, Source, find_source, mistakes_in, read_text
from affray.encounters.toml_text import read_toml
from affray.errors import AffrayError
from affray.kit import Ruleset, Sheet
from affray.lab.forecast import forecast_sources
from affray.plugins.catalogue import rule_files, rulesets, samples
from affray.plugins.rule_files import load_ruleset
from affray.rosters.reading import read_roster
from affray.web.live import Live, Node, node
from affray.web.pages import builder, tools
from affray.web.tab import Tab
from affray.web.widgets import box, button, dialog, field, text


def fight_card(tab: Tab, fight: FightSummary) -> Node:
    state = (
        f"{fight.outcome.capitalize()} in round {fight.round}" if fight.outcome else f"Round {fight.round}"
    )
    label = "Read the log" if fight.outcome else "Resume"
    link = node("a.button" + ".primary" * (not fight.outcome), label, href=tab.link(f"fight/{fight.id}"))
    return node(
        ".card",
        node("h3", fight.name),
        node("p.note.grow", f"{state} · {fight.last_played[:10]}"),
        node(".row", link),
    )


def page(tab: Tab, _: str) -> None:
    campaign = tab.campaign
    chances: dict[Source, float] = {}
    sample_sources = [find_source(path) for path in samples().values()]

    def card(source: Source, is_saved: bool) -> Node:
        def action(label: str, does: Callable[[], object], kind: str = "quiet") -> Node:
            key = f"{label} {is_saved} {source.title}"
            return node(
                f"button.button.{kind}", label, key=key, does=tab.does(does), aria_label=f"{label}: {name}"
            )

        try:
            encounter = campaign.encounters.read(source)
            name, about = encounter.name, list(_about(encounter, chances.get(source)))
        except AffrayError as error:
            name, about = source.title, [node("p.mistake", str(error))]
        return node(
            ".card",
            node("h3", name),
            about,
            node(
                ".row",
                action("Fight", lambda: tab.go_to(f"fight/{tab.server.start(source)}"), "primary"),
                action(
                    "Edit",
                    lambda: builder.open_draft(
                        tab, read_toml(source.text), source.title if is_saved else None
                    ),
                ),
                action("Download", partial(builder.download, source)),
                is_saved and action("Forget", partial(campaign.encounters.forget, source.title)),
            ),
        )

    def section(title: str, cards: list[Node]) -> Node | None:
        return node("section", node("h2.title", title), node(".cards", cards)) if cards else None

    def draw() -> None:
        resumable = [fight_card(tab, fight) for fight in reversed(tab.server.fights) if not fight.outcome]
        saved = [card(source, True) for source in campaign.encounters.saved()]
        listed.show(
            [
                section("Fights to resume", resumable),
                section("Your encounters", saved),
                section("Samples", [card(source, False) for source in sample_sources]),
            ]
        )

    def hear(news: object) -> None:
        if isinstance(news, tuple):
            chances[news[0]] = news[1]
            draw()

    async def take(upload: UploadEventArguments) -> str | None:
        uploader.reset()
        file, content = PurePath(upload.file.name), await upload.file.read()
        if _is_roster(file, content):
            await tab.server.access.read(lambda: ask_about_roster(tab, file, content))
            return None
        return await tab.server.change(lambda: save(file, content))

    def save(file: PurePath, content: bytes) -> str:
        with mistakes_in(file):
            source = Source(file.stem, read_text(content))
            told = campaign.encounters.save(
                source._replace(title=campaign.encounters.unused_title(source.title))
            )
        ask_for_odds()
        return told

    def ask_for_odds() -> None:
        sources = [*campaign.encounters.saved(), *sample_sources]
        tab.server.worker.ask(tab.client.id, tab.reads(hear), forecast_sources, campaign.store.path, sources)

    for path in rule_files():
        try:
            load_ruleset(path)
        except AffrayError as error:
            text("p.panel.mistake", str(error))
    with box(".row.heading"):
        text("h1.grow", "Choose a fight")
        for ruleset in rulesets():
            button(
                f"New {ruleset.name} encounter",
                tab.does(builder.open_draft, tab, builder.blank(ruleset)),
            )
        uploader = ui.upload(
            auto_upload=True,
            max_file_size=limits.FILE_BYTES,
            on_upload=lambda upload: tab.does(take, upload)(),
            on_rejected=lambda: ui.notify(
                f"That file is past the limit of {limits.FILE_BYTES:,} bytes.", type="negative"
            ),
        ).style("display: none")
        text("button.button", "Upload a file").on(
            "click", js_handler=f"() => getElement({uploader.id}).$refs.qRef.pickFiles()"
        )
        button("Dice tray", tab.does(tools.dice_tray, tab))
    listed = Live(".stack")
    tab.draws(draw)
    ask_for_odds()


def ask_about_roster(tab: Tab, file: PurePath, content: bytes) -> None:
    def read_as(ruleset: Ruleset) -> None:
        rules = tab.campaign.party.rules(ruleset)
        try:
            with mistakes_in(file):
                roster = read_roster(content, ruleset, rules, encoding.value.strip(), worksheet.value.strip())
        except AffrayError as error:
            mistakes.show([node("p.mistake", line) for line in str(error).splitlines()])
        else:
            name = file.stem[: limits.NAME_LENGTH]
            builder.open_draft(tab, roster.tables | {"name": name}, notes=roster.notes)

    with dialog(f"Which system is {file.name} for?"):
        with box(".row"):
            for ruleset in rulesets():
                button(ruleset.name, tab.does(read_as, ruleset), "primary")
        with box(".row"):
            encoding = field("Encoding", placeholder="if unusual: cp1251, say")
            worksheet = field("Worksheet", placeholder="if there are several")
        mistakes = Live(".stack", role="alert")


def _is_roster(file: PurePath, content: bytes) -> bool:
    """Spreadsheets save tab-separated text as .txt, and some editors add .txt to an encounter file."""
    suffix = file.suffix.lower()
    return suffix in ROSTER_SUFFIXES or (suffix == ".txt" and b"ruleset" not in content.lower())


def _about(encounter: Encounter, victory: float | None) -> Iterator[Node]:
    def roster(sheets: tuple[Sheet, ...]) -> str:
        counts: Counter[str] = Counter()
        for sheet in sheets:
            counts[sheet.name] += sheet.count
        names = [f"{name} ×{count}" if count > 1 else name for name, count in counts.items()]
        return ", ".join(names[:6] + ["…"] * (len(names) > 6))

    odds = "" if victory is None else f" · about {percent(victory, 0)} victory"
    yield node("p.eyebrow", encounter.ruleset.name + odds)
    yield node("p", encounter.description)
    yield node(
        "p.note.grow", f"{roster(encounter.heroes) or 'The party'} against {roster(encounter.enemies)}"
    )
