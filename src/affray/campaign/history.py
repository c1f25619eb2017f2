"""The entries of one fight, or of the time between fights, and undoing and redoing them.

Entries form a tree, and the head is the one now in force. Undo moves the head to its parent, and
redo to its newest child. Nothing is deleted.
"""

import secrets
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from affray.campaign.holdings import Holdings, Transfer
from affray.campaign.store import Store, from_json, to_json
from affray.errors import Illegal
from affray.referee.log import Sentence
from affray.referee.questions import Answered
from affray.referee.steps import ACTIONS, Command
from affray.referee.view import Line, lines_of

BETWEEN_FIGHTS = 0
TOLD = "SELECT id, status, command, sentences, posted FROM entries WHERE fight = ? AND status IN ('live', 'undone')"


class History:
    def __init__(self, store: Store, fight: int) -> None:
        self.store, self.fight = store, fight
        self.holdings = Holdings(store)

    def entry(self, entry_id: int | None) -> Any:
        return self.store.row("SELECT * FROM entries WHERE id = ?", entry_id)

    def head(self) -> Any:
        return self.entry(self.store.row("SELECT head FROM fights WHERE id = ?", self.fight)["head"])

    def append(
        self,
        command: Command,
        sentences: Sequence[Sentence] = (),
        transfers: Sequence[Transfer] = (),
        in_place_of_head: bool = False,
        decided: Mapping[str, object] | None = None,
        **columns: object,
    ) -> None:
        """An action that had to wait takes the place of its unfinished self.

        What was `decided` on the way is its `answers`, and the entry at which a person was last `asked`.
        """
        head = self.head()
        self.holdings.apply(transfers)
        if in_place_of_head:
            self.store.rows("UPDATE entries SET status = 'replaced' WHERE id = ?", head["id"])
            columns["posted"] = head["posted"]
        self._move_head(
            self.store.insert(
                "entries",
                fight=self.fight,
                parent=head and head["parent" if in_place_of_head else "id"],
                command=to_json({**command._asdict(), **(decided or {})}),
                sentences=to_json([sentence.as_json() for sentence in sentences]),
                transfers=to_json(transfers),
                **columns,
            )
        )

    def undo(self) -> list[Line]:
        head = self.head()
        if head is None:
            raise Illegal("there is nothing to undo")
        self._transfer("undone", [transfer.reversed() for transfer in reversed(transfers_of(head))])
        self._mark(head["id"], "undo", "undone")
        self._move_head(head["parent"])
        if asked := self.question_in(head):
            # A new entry, so that the log has it after what was struck out.
            same = {key: asked[key] for key in ("command", "sentences", "round", "set_up", "state", "parent")}
            waiting = to_json(from_json(asked["waiting"]) | {"redo": head["id"]})
            self._move_head(self.store.insert("entries", fight=self.fight, waiting=waiting, **same))
        return lines_in(self.entry(head["id"]))

    def question_in(self, entry: Any) -> Any:
        """Its unfinished self, as it waited for the last answer that a person gave. Undo goes back to that."""
        asked = from_json(entry["command"]).get("asked")
        return asked and self.entry(asked)

    def live_transfers(self) -> list[list[Transfer]]:
        """Of each entry that has not been undone, the oldest first."""
        sql = "SELECT transfers FROM entries WHERE fight = ? AND status = 'live' ORDER BY id"
        return list(map(transfers_of, self.store.rows(sql, self.fight)))

    def next_to_redo(self) -> Any:
        head = self.head()
        if head and head["waiting"]:
            return self.entry(from_json(head["waiting"]).get("redo"))
        return self.store.row(
            "SELECT * FROM entries INDEXED BY entries_by_parent"
            " WHERE parent IS ? AND fight = ? AND status != 'mark' ORDER BY id DESC LIMIT 1",
            head and head["id"],
            self.fight,
        )

    def redo(self) -> list[Line]:
        entry = self.next_to_redo()
        if entry is None:
            raise Illegal("there is nothing to redo")
        self._transfer("redone", transfers_of(entry))
        if (head := self.head()) and head["waiting"]:
            self.store.rows("UPDATE entries SET status = 'replaced' WHERE id = ?", head["id"])
        self._mark(entry["id"], "redo", "live")
        self._move_head(entry["id"])
        return lines_in(self.entry(entry["id"]))

    def lines(self, last: int = -1) -> list[Line]:
        """Of the `last` so many entries, undone or not."""
        return [line for entry in self.told(last) for line in lines_in(entry)]

    def told(self, last: int = -1) -> list[Any]:
        return self.store.rows(f"{TOLD} ORDER BY id DESC LIMIT ?", self.fight, last)[::-1]

    def told_since(self, entry_id: int) -> list[Any]:
        """The entries that were made, undone or redone after that one."""
        changed = self.store.rows(f"{TOLD} AND changed > ? AND +id <= ?", self.fight, entry_id, entry_id)
        newer = self.store.rows(f"{TOLD} AND id > ?", self.fight, entry_id)
        return sorted(changed + newer, key=lambda entry: entry["id"])

    def is_longer_than(self, entries: int) -> bool:
        sql = "SELECT 1 FROM entries WHERE fight = ? AND status IN ('live', 'undone') LIMIT 1 OFFSET ?"
        return bool(self.store.row(sql, self.fight, entries + 1))

    def last_edit(self) -> int:
        """The latest entry in force in which the GM changed what the rules work with, or 0."""
        others = (*ACTIONS, "narrate", "pin", "unpin", "improvise")
        found = self.store.row(
            "SELECT id FROM entries WHERE fight = ? AND status = 'live'"
            " AND json_extract(command, '$.name') NOT IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT 1",
            self.fight,
            to_json(others),
        )
        return int(found["id"]) if found else 0

    def latest(self) -> int:
        return int(self.store.row("SELECT max(id) FROM entries WHERE fight = ?", self.fight)[0] or 0)

    def _transfer(self, verb: str, transfers: Sequence[Transfer]) -> None:
        try:
            self.holdings.apply(transfers)
        except Illegal as error:
            raise Illegal(f"this cannot be {verb}, as later play depends on it: {error}") from None

    def _mark(self, entry_id: int, verb: str, status: str) -> None:
        command = to_json(Command(verb, {"entry": entry_id})._asdict())
        mark = self.store.insert("entries", fight=self.fight, status="mark", command=command)
        self.store.rows("UPDATE entries SET status = ?, changed = ? WHERE id = ?", status, mark, entry_id)

    def _move_head(self, entry_id: int | None) -> None:
        # Not a counter, which could repeat after a backup is restored.
        revision = secrets.token_hex(8)
        self.store.rows(
            "UPDATE fights SET head = ?, revision = ? WHERE id = ?", entry_id, revision, self.fight
        )


def transfers_of(entry: Any) -> list[Transfer]:
    return [Transfer(*transfer) for transfer in from_json(entry["transfers"])]


def command_of(entry: Any) -> Command:
    saved = from_json(entry["command"])
    return Command(saved["name"], saved["details"])


def answers_in(entry: Any) -> list[Answered]:
    return [Answered(*answered) for answered in from_json(entry["command"]).get("answers", ())]


def sentences_of(entry: Any) -> tuple[Sentence, ...]:
    return _read_sentences(entry["sentences"])


def lines_in(entry: Any, part: slice = slice(None)) -> list[Line]:
    undone = entry["status"] == "undone"
    return lines_of(sentences_of(entry)[part], undone, undone and command_of(entry).name not in ACTIONS)


@lru_cache(maxsize=256)  # every turn shows the same last few again
def _read_sentences(stored: str) -> tuple[Sentence, ...]:
    return tuple(map(Sentence.from_json, from_json(stored)))
