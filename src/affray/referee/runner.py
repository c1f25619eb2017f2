"""The referee's dice and pen: each roll is a die that can be shown, and each event a sentence."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

from affray.dice import Dice, Table
from affray.dice.dice import read_faces
from affray.dice.stream import Stream
from affray.dice.table import Band
from affray.errors import BadInput
from affray.kit import Choice, Fighter, Phase
from affray.kit.wording import Continuation
from affray.referee.game import Game
from affray.referee.log import Request, Roll, Sentence, fill_in


class RollWanted(Exception):
    """A person has to roll. The step stops here, and is run again with that roll added."""

    def __init__(self, request: Request) -> None:
        self.request = request


class Referee:
    """Runs one step of `game`. Rolls come from those already `made`, then those `offered` for the
    command itself, then a person who rolls their own dice, or else the stream."""

    def __init__(
        self, game: Game, stream: Stream, made: Sequence[Roll] = (), offered: Iterable[str] | None = None
    ) -> None:
        self.game, self.stream = game, stream
        self.made = deque(made)
        self.offered = None if offered is None else deque(offered)
        self.rolls: list[Roll] = []
        self.sentences: list[Sentence] = []
        self._rolls_told = 0
        self._why = ""
        self._who: str | None = None
        game.fight.runner = self

    def announce(self, why: Choice, who: Fighter | None, against: Fighter | None) -> None:
        is_secret = against is not None and self.game.is_unseen(against)
        self._why, self._who = str(why), None if who is None or is_secret else who.name

    def faces(self, dice: Dice) -> tuple[int, ...]:
        if not dice.number:
            return ()
        self.rolls.append(self._roll(Request(dice, self._why, self._who)))
        return self.rolls[-1].faces

    def total(self, dice: Dice) -> int:
        return sum(self.faces(dice)) + dice.bonus

    def reaches(self, dice: Dice, needed: int) -> bool:
        return self.total(dice) >= needed

    def band(self, table: Table[Band]) -> Band:
        return table.by_face[self.total(table.die) - table.die.lowest_face]

    def _roll(self, request: Request) -> Roll:
        if self.made and self.made[0].request == request:
            return self.made.popleft()
        self.made.clear()  # only rules that were changed while a step waited ask for something else
        if self.offered is not None:
            if not self.offered:
                raise BadInput(f"too few dice: roll {len(self.rolls) + 1} is wanted too, {request}")
            return typed_roll(request, self.offered.popleft())
        if request.who in self.game.own_dice:
            raise RollWanted(request)
        return rolled(request, self.stream)

    def close_offer(self) -> None:
        """The command itself is done. What follows, such as the next round's guards, is not its roll."""
        if self.offered:
            wanted = ", then ".join(str(roll.request) for roll in self.rolls) or "none"
            raise BadInput(f"too many dice: {' '.join(self.offered)} left over. This action takes {wanted}")
        self.offered = None

    def hear(self, event: Any) -> None:
        wording = self.game.ruleset.wording[type(event)]
        template = wording if isinstance(wording, str) else wording(event)
        self.say(type(event).__name__, template, **event._asdict())

    def say(self, event: str, template: str, /, **values: Any) -> None:
        self.notice_enemies()
        rolls, self._rolls_told = tuple(self.rolls[self._rolls_told :]), len(self.rolls)
        text, brief = fill_in(template, {"dice": ", ".join(map(str, rolls)), **values})
        enemies = [value for value in values.values() if isinstance(value, Fighter) and not value.is_hero]
        self.sentences.append(
            Sentence(
                event,
                self.game.round,
                text,
                brief,
                isinstance(template, Continuation),
                rolls,
                tuple(enemy.name for enemy in enemies),
                is_of_unseen=any(map(self.game.is_unseen, enemies)),
            )
        )

    def notice_enemies(self) -> None:
        """Not while the fight opens, when those who sneak have yet to hide."""
        game, fight = self.game, self.game.fight
        if len(game.seen) == len(fight.enemies) or fight.phase is Phase.OPENING:
            return
        for enemy in fight.enemies:
            if enemy.in_fight and game.is_unseen(enemy) and not game.ruleset.is_hidden(enemy):
                game.seen.append(enemy.name)
                if game.round:
                    text = f"{enemy.name} comes into view."
                    self.sentences.append(
                        Sentence("CameIntoView", game.round, text, text, enemies=(enemy.name,))
                    )


def rolled(request: Request, stream: Stream) -> Roll:
    dice = request.dice
    return Roll(
        request, tuple(dice.lowest_face + stream.below(dice.sides) for _ in range(dice.number)), False
    )


def typed_roll(request: Request, text: str) -> Roll:
    try:
        return Roll(request, read_faces(request.dice, text), typed=True)
    except BadInput as error:
        raise BadInput(f"{error}. The roll wanted is {request}") from None
