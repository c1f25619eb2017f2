"""A fight that is played through by tactics, and not kept."""

from collections.abc import Callable, Iterator

from affray.dice.stream import seeded
from affray.encounters.encounter import Encounter
from affray.errors import BadInput
from affray.referee.log import Request, Roll
from affray.referee.runner import DiceSource, OwnDice, rolled, typed_roll
from affray.referee.steps import new_game, play_out
from affray.referee.trial import try_out
from affray.referee.view import Line, View, lines_of, view_of

AskForRoll = Callable[[Request, BadInput | None], str | None]
"""It is also given what was wrong with its last answer. None leaves the roll to the generator."""


class UnsavedFight:
    def __init__(self, encounter: Encounter, seed: int, ask: AskForRoll | None = None) -> None:
        try_out(encounter)
        self._name, self._game, self._ask = encounter.name, new_game(encounter), ask
        self._dice = DiceSource(seeded(seed), OwnDice(everyone=ask is not None))

    def play(self) -> Iterator[Line]:
        for step in play_out(self._game, self._dice, self._roll):
            self._game = step.game
            yield from lines_of(step.sentences)

    def view(self) -> View:
        return view_of(self._game, self._name)

    def _roll(self, request: Request) -> Roll:
        mistake = None
        while self._ask and (typed := self._ask(request, mistake)) is not None:
            try:
                return typed_roll(request, typed)
            except BadInput as error:
                mistake = error
        return rolled(request, self._dice.stream)
