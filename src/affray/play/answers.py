"""Decisions in the middle of an action: answering one, and leaving a standing answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from affray.errors import Ambiguous, BadInput, Illegal
from affray.play.commands import own_fighter, unless_another_is_awaited
from affray.play.fight import Command, FightInPlay, Result
from affray.play.seats import GM, Seat
from affray.play.settings import ANY_QUESTION, AUTO
from affray.play.views import Standing
from affray.referee.choices import pick
from affray.referee.questions import Question
from affray.spelling import fold_name, listing, names_meant, quoted


@dataclass(frozen=True)
class Answer(Command):
    """To the question that the fight is waiting on."""

    players_may = True

    words: str = AUTO
    """One of its answers or the start of one, or `auto` for the usual."""
    dice: Sequence[str] | None = None
    """For the rolls that follow from it."""
    by: str | None = None
    """It is refused unless this fighter is the one asked."""
    always: bool = False
    """It is left as a standing answer too."""

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        question = fight.saved.asks
        if seat == GM:
            unless_another_is_awaited(fight, self.by)
        elif not (question and question.who in seat.names_in(fight.saved.game)):
            raise Illegal("no answer of yours is being waited for")
        if question is None:
            raise Illegal("no answer is being waited for")
        answer = _answer_meant(self.words, question.answers)
        notice = _leave(fight, Standing(question.who, question.why, answer)) if self.always else ""
        return Result(
            fight.saved.answer(answer if answer in question.answers else question.usual, self.dice), notice
        )


@dataclass(frozen=True)
class LeaveAnswer(Command):
    """For whenever it is asked, and at once if it is being asked now. When that answer is not open, it is asked."""

    players_may = True

    who: str
    words: str
    """An answer, or `auto` for the usual."""
    why: str | None = None
    """The question. Left out, it is the only one with that answer or, for `auto`, any."""

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        name = own_fighter(fight, seat, self.who).name
        notice = _leave(fight, self._standing(name, questions_for(fight, seat, name)))
        asked = fight.saved.asks
        answer = asked and asked.who == name and fight.settings.standing_answer(asked)
        return Result(fight.saved.answer(answer) if answer else (), notice)

    def _standing(self, name: str, questions: dict[str, list[str]]) -> Standing:
        if self.why is None and fold_name(self.words) == AUTO:
            return Standing(name, ANY_QUESTION, AUTO)
        if not questions:
            raise BadInput(f"{name} is not likely to be asked anything, so only {AUTO} can be left for it")
        if self.why is not None:
            meant = [pick(self.why, questions, "question")]
        elif not (meant := [why for why, answers in questions.items() if names_meant(self.words, answers)]):
            known = "; ".join(f"for {why}, {listing(answers)}" for why, answers in questions.items())
            raise BadInput(f"there is no answer {quoted(self.words)}: {name} can give, {known}")
        if len(meant) > 1:
            raise Ambiguous(f"{quoted(self.words)} could be for {listing(meant)}: say which question")
        return Standing(name, meant[0], _answer_meant(self.words, questions[meant[0]]))


@dataclass(frozen=True)
class TakeBackAnswer(Command):
    players_may = True

    who: str
    why: str | None = None
    """Left out, all of its standing answers go."""

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        name = own_fighter(fight, seat, self.who).name
        if not (own := fight.settings.standing.get(name)):
            raise Illegal(f"{name} has no standing answer")
        gone = (
            self.why if self.why is None or self.why in own else pick(self.why, filter(None, own), "question")
        )
        kept = {why: answer for why, answer in own.items() if gone not in (None, why)}
        fight.store_settings(fight.settings.with_standing(name, kept))
        return Result(notice=f"{name} has no standing answer{f' for {gone}' * bool(gone and kept)} now.")


def questions_for(fight: FightInPlay, seat: Seat, name: str) -> dict[str, list[str]]:
    """What a fighter is likely to be asked, each with its answers."""
    fight.require_control(seat, name)
    game, saved = fight.saved.game, fight.saved
    if fight.needs or game.is_finished:
        return {}
    fighter, names = game.named(name), {one.name for one in game.fight.fighters}
    known = {
        one.name for one in game.fight.fighters if one.in_fight and (seat == GM or not game.is_unseen(one))
    }
    found: dict[str, dict[str, None]] = {}
    asked: list[Question] = [saved.asks] if saved.asks else []
    sheets = {one.name: one.sheet for one in game.fight.side_of(fighter)}
    for question in asked + fight.foresight.questions():
        if sheets.get(question.who) == fighter.sheet:
            answers = (answer for answer in question.answers if answer in known or answer not in names)
            found.setdefault(question.why, {}).update(dict.fromkeys(answers))
    return {why: list(answers) for why, answers in found.items() if len(answers) > 1}


def _answer_meant(words: str, answers: Sequence[str]) -> str:
    if words in answers:
        return words
    is_auto = fold_name(words) == AUTO and AUTO not in map(fold_name, answers)
    return AUTO if is_auto else pick(words, answers, "answer")


def _leave(fight: FightInPlay, standing: Standing) -> str:
    name, why, answer = standing
    settings = fight.settings
    fight.store_settings(settings.with_standing(name, settings.standing.get(name, {}) | {why: answer}))
    return f"{standing}."
