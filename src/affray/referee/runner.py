"""The referee's dice and pen: each roll is a die that can be shown, and each event a sentence."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from affray.dice.stream import Stream
from affray.dice.throw import Throw
from affray.dice.typed import read_faces
from affray.errors import BadInput
from affray.kit import Choice, Fighter, Phase
from affray.kit.events import COMMON_WORDING, NOTHING_MORE, Arrived, Arriving, Hurt, Used
from affray.kit.wording import Continuation, then
from affray.referee.game import Game
from affray.referee.log import TOTAL_MARK, Request, Roll, Sentence, fill_in, has_dice_in_working_only
from affray.referee.naming import number_as_seen
from affray.referee.questions import Answered, Answerer, Question, as_usual, in_words
from affray.referee.telling import KeepsResults, as_template
from affray.spelling import listing

KITS_OWN = ("RolledFor", "Answered", "Told")
"""Sentences after which it is not plain who is hurt."""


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


class Referee(KeepsResults):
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
        self.results = []
        self._rolls_told = self._rolls_worded = self._line_ended_at = 0
        self._untold_answer: dict[str, Any] | None = None
        self._action: Used | None = None
        """While it goes on, what the kit tells of it stays on its line."""
        game.fight.runner = self

    def begin_round(self) -> None:
        game, fight = self.game, self.game.fight
        self.notice_enemies()
        game.round += 1
        game.initiative = {
            fighter.name: game.ruleset.initiative(fight, fighter) for fighter in fight.fighters
        }
        self.say("RoundBegan", "Round {round}", round=game.round)
        self._line_ended_at = len(self.sentences)
        game.pins = [pin for pin in game.pins if pin.last_round is None or pin.last_round >= game.round]

    def roll(self, request: Request) -> Roll:
        self.tell_answer()  # as the step may stop here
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
                wanted = "another throw" if request.given else f"roll {len(self.rolls) + 1}"
                raise BadInput(f"too few dice: {wanted} is wanted too, {request}")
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

    def decide(self, who: Fighter, why: Choice | str, answers: Sequence[Any], usual: int) -> int:
        self.tell_rolls()
        words = [in_words(answer) for answer in answers]
        if self.answered and self.answered[0].why == str(why) and self.answered[0].answer in words:
            answer = self.answered.popleft().answer
        else:
            self.answered.clear()
            answer = self._ask(who, str(why), words, words[usual])
        self.answers.append(Answered(who.name, str(why), answer))
        chosen = answers[words.index(answer)]
        self._untold_answer = {
            "who": who,
            "why": why,
            "answer": chosen if isinstance(chosen, Fighter) else answer,
        }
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
        if isinstance(event, str):
            self._hear_text(event)
        elif isinstance(event, Arriving | Arrived):
            self._hear_arrival(event)
        else:
            self._hear_event(event)

    def _hear_arrival(self, event: Arriving | Arrived) -> None:
        """It is announced as it comes in or, if it may hide, once it has had the chance to."""
        self.tell_rolls()
        ruleset, fighter, is_in = self.game.ruleset, event.fighter, isinstance(event, Arrived)
        self.is_seating = ruleset.can_hide and not is_in
        if is_in == ruleset.can_hide:
            if fighter.is_hero and fighter.is_summoned:
                number_as_seen(self.game, [fighter])
            self.notice_enemies(announce=False)
            self._hear_event(Arrived(fighter))
        if is_in:
            self.game.initiative[fighter.name] = ruleset.initiative(self.game.fight, fighter)

    def _hear_event(self, event: Any) -> None:
        if type(event) in COMMON_WORDING and "{dice}" not in self._template_for(event):
            self.tell_rolls()
        self._untold_answer = None
        if isinstance(event, Hurt) and (
            self._action or self._starts_a_line or self.sentences[-1].event in KITS_OWN
        ):
            event = event._replace(named=True)
        self._action = event if isinstance(event, Used) else self._action
        self._word(type(event).__name__, self._template_for(event), False, event._asdict())

    @property
    def _starts_a_line(self) -> bool:
        return len(self.sentences) == self._line_ended_at

    def _template_for(self, event: Any) -> str:
        wording = self.game.ruleset.wording_for(type(event))
        template = wording if isinstance(wording, str) else wording(event)
        if not isinstance(template, str):
            raise TypeError(
                f"the wording of {type(event).__name__} should give a template, and gave {template!r}"
            )
        return template

    def _hear_text(self, text: str) -> None:
        if text == NOTHING_MORE:
            self.tell_rolls()
            self._action, self._rolls_worded, self._line_ended_at = None, len(self.rolls), len(self.sentences)
        else:
            self._untold_answer = None
            template, values = as_template(text, self.game.fight.fighters)
            goes_on = self._action or isinstance(text, Continuation)
            self.say("Told", then(template) if goes_on else template, **values)

    def tell_answer(self) -> None:
        """If no event has told of it."""
        if answered := self._untold_answer:
            self._untold_answer, template = None, '{who} answers "{why}": {answer}.'
            template = template if answered["who"].is_hero else f"[{template}]"
            self._add("Answered", then(template) if self._action else template, False, answered, ())

    def tell_rolls(self) -> None:
        """Those that no event has told of, after any such answer. What they needed may be an enemy's figure."""
        self.tell_answer()
        fight = self.game.fight
        actor = fight.actor if fight.phase is Phase.CHOOSING else None
        for roll, result in zip(
            self.rolls[self._rolls_told :], self.results[self._rolls_told :], strict=True
        ):
            self._rolls_told += 1
            values = result._asdict() | {"why": roll.request.why, "actor": None if result.who else actor}
            template = then(result.template) if self._action else result.template
            self._add("RolledFor", template, False, values | {"dice": roll}, (roll,))
            self.sentences[-1] = replace(self.sentences[-1], is_working_secret=True)

    def say(self, event: str, template: str, is_secret: bool = False, /, **values: Any) -> None:
        if "{dice}" not in template:
            self.tell_rolls()
        self._word(event, template, is_secret, values)

    def _word(self, event: str, template: str, is_secret: bool, values: dict[str, Any]) -> None:
        """It takes the rolls that are still untold, whether or not it shows them."""
        rolls, dice = tuple(self.rolls[self._rolls_told :]), self.rolls[self._rolls_worded :]
        self._rolls_told = self._rolls_worded = len(self.rolls)
        self._add(event, template, is_secret, {"dice": ", ".join(map(str, dice)), **values}, rolls)

    def _add(
        self, event: str, template: str, is_secret: bool, values: dict[str, Any], rolls: tuple[Roll, ...]
    ) -> None:
        enemies = [value for value in values.values() if isinstance(value, Fighter) and not value.is_hero]
        # An untold roll or answer came before whoever it has brought into view.
        if event not in ("RolledFor", "Answered") or any(map(self.game.is_unseen, enemies)):
            self.notice_enemies()
        text, brief = fill_in(template, values)
        self.sentences.append(
            Sentence(
                event,
                self.game.round,
                text,
                brief,
                isinstance(template, Continuation) and not self._starts_a_line,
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
        if text.lstrip().startswith(TOTAL_MARK):
            return Roll(request, (request.read_total(text),), typed=True, is_total=True)
        return Roll(request._replace(given=()), read_faces(request.dice, text, request.given), typed=True)
    except BadInput as error:
        hint = f", which can also be given as a total, such as {request.example_total}" * request.takes_total
        raise BadInput(f"{error}. The roll wanted is {request}{hint}") from None
