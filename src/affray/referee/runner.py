"""The referee's dice and pen: each roll is a die that can be shown, and each event a sentence."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from affray.dice.stream import Stream
from affray.dice.throw import Throw
from affray.dice.typed import read_faces
from affray.errors import BadInput
from affray.kit import Choice, Fighter, Phase
from affray.kit.wording import Continuation
from affray.referee.game import Game
from affray.referee.log import Request, Roll, Sentence, fill_in, has_dice_in_working_only
from affray.referee.naming import number_as_seen
from affray.referee.questions import Answered, Answerer, Question, as_usual, in_words
from affray.referee.rolls import RollsForRules
from affray.spelling import listing


class RollWanted(BaseException):
    """A person has to roll. The step stops here, and is run again with that roll added.

    It is no Exception, so that a rule's own `except` cannot swallow it.
    """

    def __init__(self, request: Request) -> None:
        self.request = request


class AnswerWanted(BaseException):
    """As `RollWanted`, for a decision."""

    def __init__(self, question: Question) -> None:
        self.question = question


class OwnDice(NamedTuple):
    """Who types in real dice: those who have chosen to and, with `everyone`, all who have made no choice."""

    everyone: bool = False
    choices: tuple[tuple[str | None, bool], ...] = ()
    """None stands for the GM."""

    def has(self, who: str | None) -> bool:
        return dict(self.choices).get(who, self.everyone)

    def switch(self, who: str | None, on: bool) -> "OwnDice":
        return self._replace(choices=tuple((dict(self.choices) | {who: on}).items()))


@dataclass(frozen=True)
class DiceSource:
    """Rolls come from those already `made`, then those `offered` for the command itself, then from
    people with their `own` dice, or else from the `stream`. Decisions come from those already `answered`,
    and then from the `answerer`."""

    stream: Stream
    own: OwnDice = OwnDice()  # noqa: RUF009
    made: Sequence[Roll] = ()
    offered: Sequence[str] | None = None
    spare: Sequence[str] = ()
    """Offered before a decision, whose answer may since have changed which rolls are wanted."""
    answered: Sequence[Answered] = ()
    answerer: Answerer = as_usual


class Referee(RollsForRules):
    """Runs one step of `game`."""

    def __init__(self, game: Game, dice: DiceSource) -> None:
        self.game, self.own_dice = game, dice.own
        self.stream = Stream(dice.stream.position)
        self.made = deque(dice.made)
        self.offered = None if dice.offered is None else deque(dice.offered)
        self.spare, self.answered, self.answerer = deque(dice.spare), deque(dice.answered), dice.answerer
        self.answers: list[Answered] = []
        self.is_seating = False
        self.rolls: list[Roll] = []
        self.sentences: list[Sentence] = []
        self._rolls_told = 0
        game.fight.runner = self

    def begin_round(self) -> None:
        game, fight = self.game, self.game.fight
        self.notice_enemies()
        game.round += 1
        game.initiative = {
            fighter.name: game.ruleset.initiative(fight, fighter) for fighter in fight.fighters
        }
        self.say("RoundBegan", "Round {round}", round=game.round)
        game.pins = [pin for pin in game.pins if pin.last_round is None or pin.last_round >= game.round]

    def roll(self, request: Request) -> Roll:
        if self.made and self.made[0].request == request:
            roll = self.made.popleft()
        else:
            self.made.clear()  # only rules that were changed while a step waited ask for something else
            roll = self._new_roll(request)
        while roll.throw.wanted:
            roll = self._new_roll(request._replace(given=roll.faces))
        self.rolls.append(roll)
        return roll

    def _new_roll(self, request: Request) -> Roll:
        if self.offered is not None:
            if not self.offered:
                raise BadInput(f"too few dice: roll {len(self.rolls) + 1} is wanted too, {request}")
            return typed_roll(request, self.offered.popleft())
        if self.spare:
            try:
                return typed_roll(request, self.spare.popleft())
            except BadInput:
                raise RollWanted(request) from None
        if self.own_dice.has(request.who):
            raise RollWanted(request)
        return rolled(request, self.stream)

    def close_offer(self) -> None:
        """The command itself is done. What follows, such as the next round's guards, is not its roll."""
        if self.answered:  # the dice came with an answer that is still ahead
            return
        if self.spare:
            self.say_to_gm(f"the dice {' '.join(self.spare)} were not needed.")
            self.spare.clear()
        if self.offered:
            wanted = ", then ".join(str(roll.request) for roll in self.rolls) or "none"
            raise BadInput(f"too many dice: {' '.join(self.offered)} left over. This action takes {wanted}")
        self.offered = None

    def decide(self, who: Fighter, why: Choice, answers: Sequence[Any], usual: int) -> int:
        words = [in_words(answer) for answer in answers]
        if self.answered and self.answered[0].why == str(why) and self.answered[0].answer in words:
            answer = self.answered.popleft().answer
        else:
            self.answered.clear()
            answer = self._ask(who, str(why), words, words[usual])
        self.answers.append(Answered(who.name, str(why), answer))
        return words.index(answer)

    def _ask(self, who: Fighter, why: str, answers: list[str], usual: str) -> str:
        """A hero's player is offered no enemy that is unseen."""
        unseen = {
            enemy.name for enemy in self.game.fight.enemies if who.is_hero and self.game.is_unseen(enemy)
        }
        known = tuple(dict.fromkeys(answer for answer in answers if answer not in unseen))
        if (answer := self.answerer(who, Question(who.name, why, tuple(answers), usual))) is not None:
            return answer
        if len(known) < 2:
            return next(iter(known), usual)
        raise AnswerWanted(Question(who.name, why, known, usual if usual in known else known[0]))

    def hear(self, event: Any) -> None:
        wording = self.game.ruleset.wording_for(type(event))
        template = wording if isinstance(wording, str) else wording(event)
        if not isinstance(template, str):
            raise TypeError(
                f"the wording of {type(event).__name__} should give a template, and gave {template!r}"
            )
        self.say(type(event).__name__, template, **event._asdict())

    def say(self, event: str, template: str, is_secret: bool = False, /, **values: Any) -> None:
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
                is_secret=is_secret or any(map(self.game.is_unseen, enemies)),
                dice_are_working=has_dice_in_working_only(template),
            )
        )

    def say_to_gm(self, text: str) -> None:
        self.sentences.append(Sentence("Note", self.game.round, f"Note: {text}", "", is_secret=True))

    def notice_enemies(self, announce: bool = True) -> None:
        """Not while fighters take their places, when those who sneak have yet to hide."""
        game, fight = self.game, self.game.fight
        if len(game.seen) == len(fight.enemies) or fight.phase is Phase.OPENING or self.is_seating:
            return
        noticed = [
            enemy
            for enemy in fight.enemies
            if enemy.in_fight and game.is_unseen(enemy) and not game.ruleset.is_hidden(enemy)
        ]
        listed = {
            one.name for one in fight.enemies if not one.is_in_reserve and (announce or one not in noticed)
        }
        renamed = {old: new for old, new in number_as_seen(game, noticed).items() if old in listed}
        if renamed and game.round:
            changes = listing((f"{old} is now {new}" for old, new in renamed.items()), "and")
            self.say_to_gm(f"{changes}, so that no number gives away one who is unseen.")
        for enemy in noticed:
            game.seen.append(enemy.name)
            if game.round and announce:
                text = f"{enemy.name} comes into view."
                self.sentences.append(Sentence("CameIntoView", game.round, text, text, enemies=(enemy.name,)))


def rolled(request: Request, stream: Stream) -> Roll:
    """All that is left of it."""
    faces = Throw(request.dice, request.given).finish(stream).faces
    return Roll(request._replace(given=()), tuple(faces), typed=bool(request.given))


def typed_roll(request: Request, text: str) -> Roll:
    """It may be unfinished, as when a die has exploded."""
    try:
        return Roll(request._replace(given=()), read_faces(request.dice, text, request.given), typed=True)
    except BadInput as error:
        raise BadInput(f"{error}. The roll wanted is {request}") from None
