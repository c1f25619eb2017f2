"""Slash commands for a hero's player. The GM can give each of them for any fighter."""

from collections.abc import Callable, Sequence

from affray.bot.slash import Commands, Option
from affray.bot.status import whole_status
from affray.bot.text import said
from affray.bot.visit import Reply, Visit, reply_to
from affray.errors import BadInput
from affray.play.answers import Answer, LeaveAnswer, TakeBackAnswer, questions_for
from affray.play.commands import Act, CancelOrders, GiveOrder, Roll
from affray.play.fight import Command
from affray.play.seats import GM, SPECTATOR, Seat
from affray.play.settings import AUTO
from affray.play.words import pick
from affray.referee.view import MoveView
from affray.spelling import names_meant


def fighters(visit: Visit) -> list[str]:
    return [one.name for one in visit.fight.view(GM).view.fighters] if visit.is_gm else visit.player.own


def _is_for_now(visit: Visit) -> bool:
    return getattr(visit.interaction.command, "name", "") in ("act", "answer")


def _meant_so_far(visit: Visit, or_else: str = "") -> dict[str, Seat]:
    return visit.player.could_mean(visit.interaction.namespace.fighter or or_else)


def _moves(visit: Visit) -> Sequence[MoveView]:
    if _is_for_now(visit):
        return visit.fight.view(visit.player.awaited_seat()).moves
    return [move for who, seat in _meant_so_far(visit).items() for move in visit.fight.moves_ahead(seat, who)]


def _targets(visit: Visit) -> list[str]:
    action = visit.interaction.namespace.action or ""
    return [at for move in _moves(visit) if names_meant(action, [move.name]) for at in move.targets]


def _questions(visit: Visit) -> dict[str, list[str]]:
    meant = _meant_so_far(visit, visit.player.being_asked()).items()
    return {why: known for who, seat in meant for why, known in questions_for(visit.fight, seat, who).items()}


def _answers(visit: Visit) -> Sequence[str]:
    if not _is_for_now(visit):
        return [*(answer for answers in _questions(visit).values() for answer in answers), AUTO]
    awaited = visit.fight.view(visit.player.awaited_seat()).awaited
    return awaited.asks.answers if awaited and awaited.asks else ()


def _do_for(visit: Visit, fighter: str, command_for: Callable[[str], Command]) -> Reply:
    who, seat = visit.player.meant(fighter)
    return visit.do(seat, command_for(who))


command = Commands(
    hero=Option("A hero that has no player", lambda visit: visit.player.unclaimed),
    fighter=Option("Whose it is, if you play several", fighters),
    action=Option("What to do", lambda visit: [move.name for move in _moves(visit)]),
    target=Option("Whom it is aimed at", _targets),
    then=Option("After its other orders, and not in their place"),
    answer=Option("An answer, or auto for the usual one", _answers),
    question=Option("Which question it is for, if it could be for several", _questions),
    faces=Option("What your real dice show, such as 4, 07 or 3+4, or =7 for their total"),
    own=Option("Whether you type in real dice from now on"),
)


@command
def claim(visit: Visit, hero: str) -> Reply:
    """Play a hero that has no player."""
    return visit.claim(pick(hero, visit.player.heroes, "hero"))


@command
def release(visit: Visit, fighter: str = "") -> Reply:
    """Stop playing a hero."""
    hero = pick(visit.player.meant(fighter)[0], visit.player.heroes, "hero")
    visit.give_seat(hero, None)
    return Reply(said(f"{hero} has no player now."))


@command
def status(visit: Visit) -> Reply:
    """Show every fighter as the players see it, and your own orders."""
    fight, player = visit.fight, visit.player
    own = [fight.view(seat) for hero, seat in player.heroes.items() if hero in player.own]
    return Reply(whole_status(fight.view(SPECTATOR).view, player.users, own))


@command
def act(visit: Visit, action: str, target: str = "") -> Reply:
    """Take your turn."""
    return visit.do(visit.player.awaited_seat(), Act(f"{action} {target}"))


@command
def answer(visit: Visit, answer: str) -> Reply:
    """Answer what the rules are asking you, such as whether to parry."""
    return visit.do(visit.player.awaited_seat(), Answer(answer))


@command
def dice(visit: Visit, faces: str = "", own: bool | None = None, fighter: str = "") -> Reply:
    """Give the roll that the fight is waiting for, or say whether you roll your own dice."""
    if own is None:
        return visit.do(visit.player.awaited_seat(), Roll([faces or None]))
    if faces:
        raise BadInput("give faces or own, and not both")
    return reply_to(visit.player.set_own_dice(own, fighter))


@command
def order(visit: Visit, action: str, target: str = "", then: bool = False, fighter: str = "") -> Reply:
    """Give an action ahead, or auto to leave it to tactics. It is carried out when the turn comes."""
    return _do_for(visit, fighter, lambda who: GiveOrder(who, f"{action} {target}", then=then))


@command
def cancel(visit: Visit, fighter: str = "") -> Reply:
    """Take your orders back."""
    return _do_for(visit, fighter, CancelOrders)


@command
def always(visit: Visit, answer: str, question: str = "", fighter: str = "") -> Reply:
    """Leave a standing answer, so that the fight does not stop to ask you."""
    fighter = fighter or visit.player.being_asked()
    return _do_for(visit, fighter, lambda who: LeaveAnswer(who, answer, question or None))


@command
def ask(visit: Visit, question: str = "", fighter: str = "") -> Reply:
    """Take your standing answers back, and be asked again."""
    return _do_for(visit, fighter, lambda who: TakeBackAnswer(who, question or None))
