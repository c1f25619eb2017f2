"""The log of all that is changed between fights, with undo and redo."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from affray.campaign.history import BETWEEN_FIGHTS, History, lines_in
from affray.campaign.holdings import Holdings, Transfer
from affray.campaign.store import Store
from affray.errors import Illegal, Stale
from affray.referee.log import Sentence
from affray.referee.steps import Command
from affray.referee.view import Line


class Change(str):
    """The sentence that tells of a change, with what it takes to reverse that one alone."""

    transfers: Sequence[Transfer] = ()


class Step(NamedTuple):
    """A change between fights that undo or redo would come to next."""

    entry: int
    told: str


class ChangeLog:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.holdings = Holdings(store)
        self.history = History(store, BETWEEN_FIGHTS)

    def record(self, told: str, transfers: Sequence[Transfer]) -> Change:
        self.history.append(Command("between_fights", {}), [Sentence("Party", 0, told, told)], transfers)
        change = Change(told)
        change.transfers = transfers
        return change

    def log(self, last: int = -1) -> list[Line]:
        return self.history.lines(last=last)

    def next_to_undo(self) -> Step | None:
        return _step(self.history.head())

    def next_to_redo(self) -> Step | None:
        return _step(self.history.next_to_redo())

    def undo(self, shown: Step | None = None) -> list[Line]:
        """The last change, provided that it is the one `shown`."""
        with self.store.transaction():
            _require_still_next(shown, self.next_to_undo())
            return self.history.undo()

    def redo(self, shown: Step | None = None) -> list[Line]:
        with self.store.transaction():
            _require_still_next(shown, self.next_to_redo())
            return self.history.redo()

    def take_back(self, change: Change) -> str:
        """Reverse one change, and leave any that have been made since."""
        with self.store.transaction():
            try:
                return self.record(
                    f"Taken back: {change}", [each.reversed() for each in change.transfers[::-1]]
                )
            except Illegal as error:
                raise Illegal(f"this cannot be undone: {error}") from None


def _step(entry: Any) -> Step | None:
    return entry and Step(
        entry["id"], " ".join(said.text for line in lines_in(entry) for said in line.sentences)
    )


def _require_still_next(shown: Step | None, step: Step | None) -> None:
    if shown and shown != step:
        raise Stale("something else has been changed since this was shown: look again")
