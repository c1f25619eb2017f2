"""Where a fight stands or has stood, as plain data."""

from typing import NamedTuple

from affray.campaign.store import from_json
from affray.referee.game import Game
from affray.referee.log import Roll
from affray.referee.questions import Answered
from affray.referee.snapshot import SetUp, restore
from affray.referee.steps import Command


class Moment(NamedTuple):
    entry: int
    round: int


class Position(NamedTuple):
    """A game as it is stored, which is cheap to hand to another process."""

    set_up: str
    state: str

    def game(self) -> Game:
        return restore(SetUp.from_json(from_json(self.set_up)), from_json(self.state))


class Unfinished(NamedTuple):
    """A step that waits, with all that is needed to run it again as far as it got."""

    before: Position
    command: Command
    rolls: list[Roll]
    answers: list[Answered]
