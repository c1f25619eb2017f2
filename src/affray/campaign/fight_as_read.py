"""Reading a saved fight: where it stands, and where it has stood."""

from collections.abc import Iterator
from typing import Any

from affray.campaign.history import History, answers_in, command_of
from affray.campaign.positions import Moment, Position, Unfinished
from affray.campaign.store import Store, from_json
from affray.dice.stream import Stream
from affray.errors import AffrayError, Illegal, Stale
from affray.kit import Side
from affray.referee.game import Game
from affray.referee.log import Request, Roll
from affray.referee.questions import Question
from affray.referee.runner import OwnDice
from affray.referee.snapshot import SetUp, restore, restore_to_read
from affray.referee.steps import Command
from affray.referee.view import View, view_of


class FightAsRead:
    def __init__(self, store: Store, fight_id: int) -> None:
        self.store, self.id = store, fight_id
        self.history = History(store, fight_id)
        self._set_ups: dict[str, SetUp] = {}
        self.reload()

    def reload(self) -> None:
        with self.store.transaction(writes=False):
            row = self.store.row("SELECT * FROM fights WHERE id = ?", self.id)
            if row is None or row["head"] is None:
                raise Stale(f"fight {self.id} is no longer in the campaign")
            self._row = row
            self.name: str = row["name"]
            self.revision: str = row["revision"]
            self._position = row["dice"]
            everyone, choices = from_json(row["own_dice"])
            self.own_dice = OwnDice(everyone, tuple(map(tuple, choices)))
            self.settings: dict[str, Any] = from_json(row["settings"])
            """How it is being played. They are the play layer's, and undo leaves them alone."""
            self._head = self.history.entry(row["head"])
            self.needs: str | None
            """Why it cannot go on, if its ruleset is missing or no longer fits. It can still be read."""
            self.game, self.needs = self._read_game(self._head)
        self._waiting = waiting = from_json(self._head["waiting"] or "{}")
        self.waits_for = Request.from_json(waiting["for"]) if "for" in waiting else None
        self.asks = Question.from_json(waiting["asks"]) if "asks" in waiting else None

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    @property
    def command(self) -> Command:
        """The last, which may be unfinished."""
        return command_of(self._head)

    def refresh(self) -> None:
        """Reload it, if anyone has changed it."""
        row = self.store.row("SELECT * FROM fights WHERE id = ?", self.id)
        if row is None or row != self._row:
            self.reload()

    @property
    def stream(self) -> Stream:
        """Undo does not wind it back: a roll that is made again is a new roll."""
        return Stream(self._position)

    @property
    def can_undo(self) -> bool:
        """The fight's opening can be undone only to put right a die that was typed, or an answer."""
        is_opening = self.command.name == "begin" and not self.history.question_in(self._head)
        return not is_opening or self.has_typed_dice

    @property
    def has_typed_dice(self) -> bool:
        """Whether the last step, finished or not, has a roll that a person typed."""
        told = [roll for sentence in from_json(self._head["sentences"]) for roll in sentence["rolls"]]
        return any(roll["typed"] for roll in told + self._waiting.get("rolls", []))

    def require_no_wait(self) -> None:
        self.require_playable()
        if self.waits_for:
            raise Illegal(f"the fight is waiting for {self.waits_for}: give that roll first, or undo")
        if self.asks:
            raise Illegal(f"the fight is waiting for {self.asks}: give that answer first, or undo")

    def unfinished(self) -> Unfinished:
        rolls = list(map(Roll.from_json, self._waiting["rolls"]))
        return Unfinished(self.position_at(self.moments(1)[0]), self.command, rolls, answers_in(self._head))

    def game_before(self) -> Game:
        """As it stands or, while a step waits, as it stood before that."""
        return self.game_at(self.history.entry(self._head["parent"])) if self.is_waiting else self.game

    def earlier_choosers(self) -> Iterator[Side | None]:
        """The side that would have a choice to make after each undo in turn."""
        entry = self._head
        while True:
            entry = self.history.question_in(entry) or self.history.entry(entry["parent"])
            if entry["parent"] is None:
                return
            game = self.game_at(entry)
            chooser = (
                game.named(from_json(entry["waiting"])["asks"]["who"]) if entry["waiting"] else game.actor
            )
            yield chooser.side if chooser else None

    def view(self, last: int = -1) -> View:
        """The GM's, with the log of the `last` so many commands."""
        return view_of(self.game, self.name, self.history.lines(last=last), self.waits_for, self.asks)

    def moments(self, last: int) -> list[Moment]:
        """The `last` so many states that the fight has stood in, leaving out any in mid-step.

        While its opening waits, there is only the state before that.
        """
        entries = self.store.rows(
            "SELECT id, round FROM entries WHERE fight = ? AND status = 'live' AND parent IS NOT NULL"
            " AND waiting IS NULL ORDER BY id DESC LIMIT ?",
            self.id,
            last,
        )
        return [Moment(*entry) for entry in reversed(entries)] or [Moment(self._head["parent"], 0)]

    def position_at(self, moment: Moment) -> Position:
        sql = "SELECT content, state FROM entries JOIN set_ups ON digest = set_up WHERE id = ?"
        return Position(*self.store.row(sql, moment.entry))

    def game_at(self, entry: Any) -> Game:
        return self._read_game(entry)[0]

    def _read_game(self, entry: Any) -> tuple[Game, str | None]:
        digest, state = entry["set_up"], from_json(entry["state"])
        try:
            if digest not in self._set_ups:
                self._set_ups = {digest: SetUp.from_json(self._saved_set_up(digest))}
            return restore(self._set_ups[digest], state), None
        except (AffrayError, LookupError, TypeError) as error:
            saved = self._saved_set_up(digest)
            why = (
                error
                if isinstance(error, AffrayError)
                else f"its state does not fit ({type(error).__name__}: {error})"
            )
            needs = f"to go on, fight {self.id} needs the ruleset {saved['ruleset']} that it was played with: {why}"
            return restore_to_read(saved, state), needs

    def _saved_set_up(self, digest: str) -> Any:
        return from_json(self.store.row("SELECT content FROM set_ups WHERE digest = ?", digest)["content"])

    def require_playable(self) -> None:
        if self.needs:
            raise Illegal(self.needs)
