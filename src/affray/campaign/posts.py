"""The parts of a fight that go into a post, and which of them have been posted.

Each entry counts how many of its sentences stand in a post, since one step can end a round and
begin the next. A fight's own `posted` is an entry before which nothing is left to post.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from affray.campaign.fights import SavedFight
from affray.campaign.history import answers_in, command_of, lines_in, sentences_of
from affray.referee.game import Game
from affray.referee.steps import replay_to_end_of
from affray.referee.view import Line, View, line_for_players, view_of


class Passage(NamedTuple):
    """An entry's sentences from `start` up to `stop`."""

    entry: Any
    start: int
    stop: int

    @property
    def lines(self) -> list[Line]:
        return lines_in(self.entry, slice(self.start, self.stop))


class Excerpt(NamedTuple):
    view: View
    """The GM's, with the fighters as they stood at its last line."""
    passages: Sequence[Passage]
    is_past: bool = False
    """Its round and turn are not the fight's present ones."""


def whole(fight: SavedFight) -> Excerpt:
    return _excerpt(fight, [Passage(entry, 0, len(sentences_of(entry))) for entry in fight.history.told()])


def rounds(fight: SavedFight, first: int, last: int) -> Excerpt:
    passages = []
    for entry in fight.history.told():
        within = [at for at, told in enumerate(sentences_of(entry)) if first <= max(1, told.round) <= last]
        passages += [Passage(entry, within[0], within[-1] + 1)] if within else []
    if ended := _as_round_ended(fight, last):
        return Excerpt(view_of(ended, fight.name, _lines(passages)), passages, is_past=True)
    return _excerpt(fight, passages)


def new(fight: SavedFight) -> Excerpt:
    """What is not yet posted. A round in which nobody has acted yet is left for the next post."""
    passages, game = _unposted(fight), fight.game
    known = fight.view(last=0).known

    def is_public(passage: Passage) -> bool:
        return any(line_for_players(line, known) for line in passage.lines)

    last = next((at for at in reversed(range(len(passages))) if is_public(passages[at])), None)
    if last is not None and game.round > 1 and not game.fight.is_over:
        entry, start, stop = passages[last]
        told = sentences_of(entry)
        heading = next((at for at in range(start, stop) if told[at].round == game.round), None)
        if entry["status"] == "live" and heading is not None and told[heading].event == "RoundBegan":
            before, ended = (
                [*passages[:last], Passage(entry, start, heading)],
                _as_round_ended(fight, game.round - 1),
            )
            if ended and _standing(ended) == _standing(game) and any(map(is_public, before)):
                view = replace(_excerpt(fight, before).view, fighters=view_of(ended, fight.name).fighters)
                return Excerpt(view, before)
    return _excerpt(fight, passages)


def mark_posted(fight: SavedFight, passages: Sequence[Passage]) -> None:
    """Just these, whatever has been played since they were read."""
    store = fight.store
    with store.transaction():
        for entry, start, stop in passages:
            if entry["status"] == "undone":
                store.rows("UPDATE entries SET posted = 0 WHERE id = ? AND posted <= ?", entry["id"], stop)
            else:
                sql = "UPDATE entries SET posted = max(posted, ?) WHERE id = ? AND posted >= ?"
                store.rows(sql, stop, entry["id"], start)
        earliest = min((entry["id"] for entry, _, _ in passages), default=0)
        store.rows("UPDATE fights SET posted = min(posted, ?) WHERE id = ?", max(0, earliest - 1), fight.id)
        done_to = min((entry["id"] - 1 for entry, _, _ in _unposted(fight)), default=fight.history.latest())
        store.rows("UPDATE fights SET posted = ? WHERE id = ?", done_to, fight.id)


def _unposted(fight: SavedFight) -> list[Passage]:
    """What stands and is in no post, and what is in a post and has been undone."""
    passages = []
    for entry in fight.history.told_since(
        fight.store.row("SELECT posted FROM fights WHERE id = ?", fight.id)[0]
    ):
        told, posted = sentences_of(entry), entry["posted"]
        if entry["status"] == "undone":
            passages += [Passage(entry, 0, posted)] if posted else []
        elif posted < len(told):
            while posted and told[posted].continues:  # half a line was posted, while it waited for a roll
                posted -= 1
            passages.append(Passage(entry, posted, len(told)))
    return passages


def _excerpt(fight: SavedFight, passages: Sequence[Passage]) -> Excerpt:
    return Excerpt(view_of(fight.game, fight.name, _lines(passages), fight.waits_for, fight.asks), passages)


def _lines(passages: Sequence[Passage]) -> list[Line]:
    return [line for passage in passages for line in passage.lines]


def _as_round_ended(fight: SavedFight, number: int) -> Game | None:
    """None if it has not. That moment is in the middle of a step, which is run again with its dice."""
    sql = "SELECT * FROM entries WHERE fight = ? AND status = 'live' AND round <= ? ORDER BY id DESC LIMIT 1"
    last_within = fight.store.row(sql, fight.id, number)
    sql = "SELECT * FROM entries INDEXED BY entries_by_parent WHERE parent = ? AND status = 'live'"
    if (crossing := fight.store.row(sql, last_within["id"])) is None:
        return None
    before, command = fight.game_at(last_within), command_of(crossing)
    replayed = (
        None
        if fight.needs
        else replay_to_end_of(number, before, command, sentences_of(crossing), answers_in(crossing))
    )
    return replayed or fight.game_at(crossing)


def _standing(game: Game) -> list[str]:
    return [
        fighter.name for fighter in game.fight.fighters if fighter.in_fight and not game.is_unseen(fighter)
    ]
