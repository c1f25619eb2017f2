"""Slash commands for a hero's player. The GM can give each of them for any fighter."""

from collections.abc import Sequence
from typing import Annotated

from affray.bot.slash import Commands, Completed
from affray.bot.text import left_ahead, said, whole_status
from affray.bot.visit import Reply, Visit
from affray.errors import BadInput
from affray.play.answers import Answer, LeaveAnswer, TakeBackAnswer, questions_for
from affray.play.commands import Act, CancelOrders, GiveOrder, Roll, SetOwnDice
from affray.play.seats import GM, SPECTATOR, Seat
from affray.play.settings import AUTO
from affray.play.words import pick
from affray.referee.export import situation
from affray.referee.view import MoveView

command = Commands(
    {
        "hero": "A hero in this fight",
        "fighter": "Whose it is, if you play several",
        "action": "What to do",
        "target": "Whom it is aimed at",
        "then": "After its other orders, and not in their place",
        "answer": "An answer, or auto for the usual one",
        "question": "Which question it is for, if it could be for several",
        "faces": "What your real dice show, such as 4, 3+4 or 07",
        "own": "Whether you type in real dice from now on",
    }
)


def _fighters(visit: Visit) -> list[str]:
    return [one.name for one in visit.fight.view(GM).view.fighters] if visit.is_gm else visit.own_fighters


def _meant_so_far(visit: Visit) -> tuple[Seat, str]:
    seat, typed = visit.meant(visit.interaction.namespace.fighter or "")
    return seat, pick(typed, _fighters(visit), "fighter")


def _moves(visit: Visit) -> Sequence[MoveView]:
    if visit.interaction.command and visit.interaction.command.name == "act":
        return visit.fight.view(visit.awaited_seat()).moves
    return visit.fight.moves_ahead(*_meant_so_far(visit))


def _targets(visit: Visit) -> list[str]:
    moves = {move.name: move for move in _moves(visit)}
    return moves[pick(visit.interaction.namespace.action or "", moves, "action")].targets


def _answers_now(visit: Visit) -> Sequence[str]:
    awaited = visit.fight.view(visit.awaited_seat()).awaited
    return awaited.asks.answers if awaited and awaited.asks else ()


def _questions(visit: Visit) -> dict[str, list[str]]:
    return questions_for(visit.fight, *_meant_so_far(visit))


def _likely_answers(visit: Visit) -> list[str]:
    return [*(answer for answers in _questions(visit).values() for answer in answers), AUTO]


Hero = Annotated[str, Completed(lambda visit: visit.heroes)]
Own = Annotated[str, Completed(_fighters)]
Action = Annotated[str, Completed(lambda visit: [move.name for move in _moves(visit)])]
Target = Annotated[str, Completed(_targets)]
Question = Annotated[str, Completed(_questions)]


@command
def claim(visit: Visit, hero: Hero) -> Reply:
    """Play a hero that has no player."""
    return visit.claim(pick(hero, visit.heroes, "hero"))


@command
def release(visit: Visit, fighter: Own = "") -> Reply:
    """Stop playing a hero."""
    hero = pick(visit.meant(fighter)[1], visit.heroes, "hero")
    visit.give_seat(hero, None)
    return Reply(said(f"{hero} has no player now."))


@command
def status(visit: Visit) -> Reply:
    """Show every fighter as the players see it, and your own orders."""
    fight = visit.fight
    view = fight.view(SPECTATOR).view
    own = [fight.view(seat) for seat in dict.fromkeys(map(visit.seat_for, visit.own_fighters))]
    notes = [note for shown in own for note in left_ahead(shown)]
    return Reply([*whole_status(view, visit.players), *said("\n".join([*notes, situation(view)]))])


@command
def act(visit: Visit, action: Action, target: Target = "") -> Reply:
    """Take your turn."""
    return visit.do(visit.awaited_seat(), Act(f"{action} {target}"))


@command
def answer(visit: Visit, answer: Annotated[str, Completed(_answers_now)]) -> Reply:
    """Answer what the rules are asking you, such as whether to parry."""
    return visit.do(visit.awaited_seat(), Answer(answer))


@command
def dice(visit: Visit, faces: str = "", own: bool | None = None, fighter: Own = "") -> Reply:
    """Give the roll that the fight is waiting for, or say whether you roll your own dice."""
    if own is None:
        return visit.do(visit.awaited_seat(), Roll([faces or None]))
    if faces:
        raise BadInput("give faces or own, and not both")
    seat, who = visit.meant(fighter)
    return visit.do(seat, SetOwnDice([who], own))


@command
def order(visit: Visit, action: Action, target: Target = "", then: bool = False, fighter: Own = "") -> Reply:
    """Give an action ahead, or auto to leave it to tactics. It is carried out when the turn comes."""
    seat, who = visit.meant(fighter)
    return visit.do(seat, GiveOrder(who, f"{action} {target}", then=then))


@command
def cancel(visit: Visit, fighter: Own = "") -> Reply:
    """Take your orders back."""
    seat, who = visit.meant(fighter)
    return visit.do(seat, CancelOrders(who))


@command
def always(
    visit: Visit,
    answer: Annotated[str, Completed(_likely_answers)],
    question: Question = "",
    fighter: Own = "",
) -> Reply:
    """Leave a standing answer, so that the fight does not stop to ask you."""
    seat, who = visit.meant(fighter)
    return visit.do(seat, LeaveAnswer(who, answer, question or None))


@command
def ask(visit: Visit, question: Question = "", fighter: Own = "") -> Reply:
    """Take your standing answers back, and be asked again."""
    seat, who = visit.meant(fighter)
    return visit.do(seat, TakeBackAnswer(who, question or None))
