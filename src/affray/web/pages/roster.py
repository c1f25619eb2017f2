"""Looking over an uploaded list: a menu over each column, and bad cells to type over."""

import asyncio
import secrets
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePath
from typing import Any

from affray import limits
from affray.campaign.bestiary import NameTaken
from affray.campaign.campaign import Campaign
from affray.campaign.monsters import Monster
from affray.encounters.files import ROSTER_SUFFIXES
from affray.errors import BadInput, Stale
from affray.kit import Ruleset
from affray.plugins.catalogue import ruleset_named, rulesets
from affray.rosters.columns import Column
from affray.rosters.reading import Into, Reading
from affray.rosters.rows import ReadRow
from affray.rosters.upload import Upload
from affray.rosters.worksheets import column_name
from affray.web.controls import full_sentence
from affray.web.live import Live, Node, node
from affray.web.tab import Tab
from affray.web.widgets import box, button, dialog, field, menu, text

UPLOADS_KEPT = 8
ROWS_SHOWN = 40
LETTERS_SHOWN = 60
LEAVE_OUT = "leave out"
DESTINATIONS = {
    Into.ENCOUNTER.key: "an encounter",
    Into.BESTIARY.key: "the bestiary",
    Into.PARTY.key: "the party",
}

_uploads: dict[str, tuple[Upload, asyncio.Lock]] = {}


def is_list(file_name: str, content: bytes) -> bool:
    """Spreadsheets save tab-separated text as .txt, and some editors add .txt to an encounter file."""
    suffix = PurePath(file_name).suffix.lower()
    return suffix in (*ROSTER_SUFFIXES, ".json") or (suffix == ".txt" and b"ruleset" not in content.lower())


async def open_list(
    tab: Tab, file_name: str, content: bytes, into: Into = Into.ENCOUNTER, ruleset: Ruleset | None = None
) -> None:
    def read(campaign: Campaign) -> Upload:
        played = {hero.ruleset for hero in campaign.party.heroes()}
        systems = sorted(rulesets(), key=lambda each: each.id not in played)
        upload = Upload(PurePath(file_name).name, content, ruleset or systems[0], into)
        rules = {system: campaign.party.rules(system) for system in systems}
        upload.read_as_the_likeliest(rules, ruleset is not None)
        return upload

    upload = await tab.server.access.apart(read)
    for old in list(_uploads)[: 1 - UPLOADS_KEPT]:
        del _uploads[old]
    _uploads[key := secrets.token_hex(4)] = upload, asyncio.Lock()
    tab.go_to(f"import/{key}")


def page(tab: Tab, key: str) -> None:
    if key not in _uploads:
        raise BadInput("This list has been taken already, or the table has restarted since: upload it again.")
    ListPage(tab, key)


class ListPage:
    def __init__(self, tab: Tab, key: str) -> None:
        self.tab, self.key, self.first_row = tab, key, 0
        self.upload, self.one_at_a_time = _uploads[key]
        self._menus_are_for: object = None
        self._shown: object = None
        with box(".stack.roster"):
            text("h1", self.upload.name)
            with box(".row"):
                self.settings = box(".row.grow")
                self.take_button = button("", tab.does(self.take), "primary")
            self.told = Live(".stack.told", role="status")
            with box(".panel.grid"), box("table") as table:
                self.menus = box("thead")
                self.body = Live("tbody")
            self.pages = Live(".row")
        table.on(
            "change",
            lambda event: self.changing(self.type_over, *event.args)(),
            js_handler="({ target }) => target.dataset.cell && emit(target.dataset.cell, target.value)",
        )
        tab.draws(self.draw)

    def changing(self, change: Callable[..., object], *arguments: object) -> Callable[..., Any]:
        async def change_and_read() -> None:
            async with self.one_at_a_time:
                change(*arguments)
                await self.tab.server.access.apart(self._read)

        return self.tab.does(change_and_read)

    def _read(self, campaign: Campaign) -> None:
        self.upload.read(campaign.party.rules(self.upload.ruleset))

    def type_over(self, cell: str, typed: str) -> None:
        row, column = map(int, cell.split())
        self.upload.typed.setdefault(row, {})[column] = typed

    async def take(self, replace: bool = False) -> None:
        async with self.one_at_a_time:
            if self.key not in _uploads:
                raise Stale("this list has been taken already")
            if (reading := self.upload.reading) is None:
                raise BadInput(self.upload.problem)
            try:
                self.tab.go_to(await self.tab.server.access.apart(partial(self._put, reading, replace)))
            except NameTaken as error:
                with dialog("Replace them?"):
                    text("p", f"{full_sentence(str(error))} Nothing has been added yet.")
                    button("Replace them", self.tab.does(partial(self.take, replace=True)), "primary")
            else:
                del _uploads[self.key]

    def _put(self, reading: Reading, replace: bool, campaign: Campaign) -> str:
        """The result is the page that then has it."""
        ruleset = reading.ruleset
        if reading.into is Into.ENCOUNTER:
            roster = reading.draft()
            name = campaign.encounters.unused_name(PurePath(self.upload.name).stem[: limits.NAME_LENGTH])
            summary = " ".join(map(full_sentence, roster.notes))
            draft = campaign.drafts.begin(roster.tables | {"name": name}, [summary] if summary else [])
            return f"build/{draft.id}"
        fighters = reading.roster(skip_bad=True).fighters
        if reading.into is Into.PARTY:
            campaign.party.add(ruleset, [fighter.sheet for fighter in fighters])
            return "party"
        campaign.bestiary.add(ruleset, [Monster(*fighter[1:]) for fighter in fighters], replace)
        return f"bestiary/{ruleset.id}"

    def draw(self) -> None:
        upload, reading = self.upload, self.upload.reading
        if self.one_at_a_time.locked() or self._shown == (shown := (reading, upload.problem, self.first_row)):
            return
        self._shown = shown
        menus = upload.ruleset.id, upload.into, upload.encoding, upload.worksheet, reading and reading.columns
        if menus != self._menus_are_for:
            self._menus_are_for = menus
            self._draw_settings()
            self._draw_menus()
        problems = reading.problems() if reading else [upload.problem]
        self.told.show(
            [
                *(node("p.mistake", full_sentence(problem)) for problem in problems),
                *(node("p.note", full_sentence(line)) for line in (reading.summary() if reading else [])),
            ]
        )
        self.take_button.set_visibility(not problems)
        self.take_button.text = _what_taking_does(reading) if reading else ""
        self._draw_rows()

    def _draw_settings(self) -> None:
        upload = self.upload

        def setting(name: str, read: Callable[[Any], object]) -> Callable[[Any], Any]:
            return lambda event: self.changing(setattr, upload, name, read(event.value))()

        with self.settings.clear():
            systems = {each.id: each.name for each in rulesets()}
            menu("System", systems, upload.ruleset.id, on_change=setting("ruleset", ruleset_named))
            menu("Into", DESTINATIONS, upload.into.key, on_change=setting("into", Into.named))
            if len(upload.grids) > 1:
                titles = {at: grid.title for at, grid in enumerate(upload.grids)}
                menu(
                    "Worksheet",
                    titles,
                    upload.worksheet,
                    on_change=lambda event: self.changing(upload.turn_to, event.value)(),
                )
            if upload.encoding or not upload.reading or upload.reading.grid.doubts:
                field("Encoding", upload.encoding, placeholder="such as cp1251").on(
                    "change", lambda event: self.changing(setattr, upload, "encoding", event.args.strip())()
                )

    def _draw_menus(self) -> None:
        def choose(column: Column, event: Any) -> Any:
            return self.changing(
                self.upload.choose, column.at, None if event.value == LEAVE_OUT else event.value
            )()

        with self.menus.clear(), box("tr"):
            if reading := self.upload.reading:
                text("th", "Row")
                for column in reading.columns:
                    with box("th"):
                        choices = [LEAVE_OUT, *reading.vocabulary.keys]
                        key = column.key or (LEAVE_OUT if column.rival is None else None)
                        menu(_heading(column), choices, key, on_change=partial(choose, column))

    def _draw_rows(self) -> None:
        upload, reading = self.upload, self.upload.reading
        touched = upload.typed.keys() | upload.dropped
        rows = sorted(
            reading.rows if reading else [],
            key=lambda each: not (each.mistakes or each.row.number in touched),
        )
        first = self.first_row = self.first_row if self.first_row < len(rows) else 0
        last = min(len(rows), first + ROWS_SHOWN)

        def turn(label: str, to: int) -> Node:
            return node("button.button", label, key=label, does=self.tab.does(setattr, self, "first_row", to))

        self.body.show(line for row in rows[first:last] if reading for line in self._lines(reading, row))
        self.pages.show(
            [
                turn("Earlier rows", first - ROWS_SHOWN) if first else None,
                turn("Later rows", last) if last < len(rows) else None,
                node("p.note", f"{first + 1:,} to {last:,} of {len(rows):,} rows")
                if len(rows) > ROWS_SHOWN
                else None,
            ]
        )

    def _lines(self, reading: Reading, read: ReadRow) -> Iterator[Node]:
        upload, number = self.upload, read.row.number
        is_dropped = number in upload.dropped
        label = "Put back" if is_dropped else "Leave out"
        switch = node(
            "button.button.quiet",
            label,
            key=f"{label} {number}",
            aria_label=f"{label}: row {number}",
            does=self.changing(upload.dropped.discard if is_dropped else upload.dropped.add, number),
        )
        cells = (self._cell(read, column) for column in reading.columns)
        heading = node("th", str(number), (is_dropped or not read.passed_over) and switch, scope="row")
        yield node(
            "tr" + ".unread" * bool(read.passed_over), heading, cells, key=f"row {upload.worksheet} {number}"
        )
        if read.mistakes:
            said = (node("p.mistake", line) for line in reading.mistakes_in(read))
            yield node(
                "tr.why", node("td"), node("td", said, colspan=len(reading.columns)), key=f"why {number}"
            )

    def _cell(self, read: ReadRow, column: Column) -> Node:
        number, cell = read.row.number, read.row.cell(column.at)
        if not column.key or read.passed_over:
            return node("td.unread", _cut(cell))
        if read.mistakes or number in self.upload.typed:
            # Not `value`, which would wipe what is being typed in the next cell when this one is read.
            entry = node(
                "input",
                defaultValue=cell,
                data_cell=f"{number} {column.at}",
                aria_label=f"{_heading(column)}, row {number}",
                aria_invalid=column.at in read.mistakes and "true",
            )
            return node("td", entry)
        value = read.fighter.sheet.get(column.key) if read.fighter else None
        is_other = type(value) in (int, str) and str(value).casefold() != cell.casefold().removeprefix("+")
        return node("td", _cut(cell), is_other and node("strong", f" → {value}"))


def _what_taking_does(reading: Reading) -> str:
    if reading.into is Into.ENCOUNTER:
        lost = sum(row.fighter is None for row in reading.bad_rows)
        label = "Open in the builder"
    else:
        lost = len(reading.bad_rows)
        label = f"Add {len(reading.fighters):,} to {DESTINATIONS[reading.into.key]}"
    return label + f", without {lost:,} bad row{'s' * (lost > 1)}" * bool(lost)


def _heading(column: Column) -> str:
    return _cut(column.heading) or f"Column {column_name(column.at)}"


def _cut(cell: str) -> str:
    return cell if len(cell) <= LETTERS_SHOWN else f"{cell[: LETTERS_SHOWN - 1]}…"
