"""A fight that is played through by tactics, and not kept."""

from collections.abc import Callable, Iterator
from functools import partial

from affray.dice.stream import seed_of_stage, seeded
from affray.encounters.adventure import Adventure, Stage, party_after
from affray.encounters.encounter import Encounter
from affray.engine.job import run_with_progress
from affray.errors import BadInput
from affray.kit import Fighter, Outcome
from affray.kit.levels import STANDARD, Level
from affray.play.advice import Assumptions, action_for, answer_for, seed_for
from affray.referee.game import Game
from affray.referee.log import Request, Roll
from affray.referee.questions import Question
from affray.referee.runner import DiceSource, OwnDice, rolled, typed_roll
from affray.referee.steps import Advisers, Command, auto, new_game, play_out
from affray.referee.trial import try_out
from affray.referee.view import Line, View, lines_of, view_of

AskForRoll = Callable[[Request, BadInput | None], str | None]
"""It is also given what was wrong with its last answer. None leaves the roll to the generator."""


class UnsavedFight:
    """At the encounter's levels of play."""

    def __init__(self, encounter: Encounter, seed: int, ask: AskForRoll | None = None) -> None:
        try_out(encounter)
        self._name, self._game, self._ask = encounter.name, new_game(encounter), ask
        self._levels = encounter.levels
        self._assumptions = Assumptions(encounter.levels, fight=0, edition=object())
        self._dice = DiceSource(
            seeded(seed), OwnDice(everyone=ask is not None), answerer=self._usual_unless_best
        )
        self.learned_from: int | None = None
        """So many fights, if any best play has been learned and not solved."""

    @classmethod
    def each_of(
        cls, adventure: Adventure, seed: int, ask: AskForRoll | None = None
    ) -> Iterator[tuple[Stage, "UnsavedFight"]]:
        """Each is to be played before the next is taken. They stop at the first that is not won."""
        party = adventure.adventurers
        for number, stage in enumerate(adventure.stages):
            party = stage.party_on_arrival(party)
            played = cls(adventure.encounter_for(stage, party), seed_of_stage(seed, number), ask)
            yield stage, played
            if played._game.outcome is not Outcome.VICTORY:
                return
            party = party_after(party, played._game.fight)

    def play(self) -> Iterator[Line]:
        answer = self._answer if self._levels.anyone_is_best else None
        advisers = None if self._levels == STANDARD else Advisers(self._action, answer)
        for step in play_out(self._game, self._dice, self._roll if self._ask else None, advisers):
            self._game = step.game
            yield from lines_of(step.sentences)

    def view(self) -> View:
        return view_of(self._game, self._name)

    def _usual_unless_best(self, who: Fighter, question: Question) -> str | None:
        return None if self._levels.of(who.side) is Level.BEST else question.usual

    def _action(self, game: Game) -> Command:
        if self._levels.of(game.fight.actor.side) is Level.STANDARD:
            return auto()
        work = partial(action_for, game, self._assumptions.adviser(), seed_for(game, self._dice.stream))
        command, learned_from = run_with_progress(work)
        self.learned_from = learned_from or self.learned_from
        return command

    def _answer(self, before: Game, command: Command, dice: DiceSource) -> str:
        adviser = self._assumptions.adviser()
        answer = run_with_progress(
            partial(answer_for, before, command, dice, adviser, seed_for(before, dice.stream))
        )
        self.learned_from = adviser.learned_from
        return answer

    def _roll(self, request: Request) -> Roll:
        mistake = None
        while self._ask and (typed := self._ask(request, mistake)) is not None:
            try:
                return typed_roll(request, typed)
            except BadInput as error:
                mistake = error
        return rolled(request, self._dice.stream)
