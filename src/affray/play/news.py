"""What the players have not been told yet, for a front end that posts a fight as it goes."""

from collections.abc import Sequence
from typing import NamedTuple

from affray.campaign.history import command_of, lines_in
from affray.play.fight import FightInPlay
from affray.play.seats import SPECTATOR
from affray.referee.steps import ACTIONS
from affray.referee.view import Known, Line, line_for_players


class Bookmark(NamedTuple):
    """How far they have been told. Each reader keeps its own, apart from what a forum post has marked."""

    entry: int = 0
    struck: Sequence[int] = ()
    """The entries up to that one which they have not been told, or have been told are undone."""
    enemies: Sequence[str] = ()
    """Those that they then knew of. Undo can make one unknown, and what they were told of it is still struck out."""


class Part(NamedTuple):
    lines: list[Line]
    edit: int | None = None
    """Its entry, if it is the GM's doing and no action. Once that is struck, it is to be withdrawn."""


class News(NamedTuple):
    parts: list[Part]
    """Of whole steps, each once, and again as undone if it is taken back."""
    so_far: list[Line]
    """Of the step that waits for a roll or an answer. They are in `parts` once it is whole."""
    bookmark: Bookmark

    @property
    def lines(self) -> list[Line]:
        return [line for part in self.parts for line in part.lines]


def news_since(fight: FightInPlay, bookmark: Bookmark) -> News:
    history, known = fight.saved.history, fight.view(SPECTATOR).view.known
    unfinished = history.head() if fight.saved.is_waiting else None
    struck, taken_back, told = set(bookmark.struck), [], []
    for entry in history.told_since(bookmark.entry):
        was_told = entry["id"] <= bookmark.entry and entry["id"] not in struck
        if entry["status"] == "undone":
            struck.add(entry["id"])
            taken_back += lines_in(entry) if was_told else []
        elif not was_told and not (unfinished and unfinished["id"] == entry["id"]):
            struck.discard(entry["id"])
            edit = None if command_of(entry).name in ACTIONS else entry["id"]
            told.append(Part(_public(lines_in(entry), known), edit))

    reached = unfinished["id"] - 1 if unfinished else history.latest()
    return News(
        [Part(_public(taken_back, Known(frozenset(bookmark.enemies), None))), *told],
        _public(lines_in(unfinished), known) if unfinished else [],
        Bookmark(reached, sorted(entry for entry in struck if entry <= reached), sorted(known.enemies)),
    )


def _public(lines: list[Line], known: Known) -> list[Line]:
    return [shown for line in lines if (shown := line_for_players(line, known))]
