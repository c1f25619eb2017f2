"""What a press of a button, a choice in a menu or a filled-in form does."""

from collections.abc import Callable, Sequence

from affray.bot.controls import MOVED_ON, Choice, Press, for_what_is_awaited, move_choices, tag, tagged
from affray.bot.text import said
from affray.bot.visit import Reply, Visit
from affray.errors import Illegal, Stale
from affray.play.answers import Answer
from affray.play.commands import Act, Auto, CancelOrders, GiveOrder, Pick, Roll, SetOwnDice
from affray.play.fight import Command
from affray.play.seats import GM, SPECTATOR
from affray.play.undoing import Redo, Undo
from affray.referee.view import MoveView

FOR_THE_GM: dict[str, Command] = {"auto": Auto(), "undo": Undo(), "redo": Redo()}


def pressed(visit: Visit, press: Press, faces: str) -> Reply:
    if press.fight != visit.fight.id:
        raise Stale("that is from an earlier fight")
    match press.verb:
        case "gm" | "view":
            return visit.gms_view()
        case "claim":
            return _claim(visit, press)
        case "order" | "tactics" | "cancel":
            return _order(visit, press)
    return _give_what_is_awaited(visit, press, faces)


def is_for_the_gm(press: Press) -> bool:
    return press.is_gms or press.verb in ("gm", "view", *FOR_THE_GM)


def _give_what_is_awaited(visit: Visit, press: Press, faces: str) -> Reply:
    fight = visit.fight
    shown = fight.view(GM if press.is_gms else SPECTATOR)
    if press.seen != tag(shown.revision):
        if press.is_gms:
            return visit.gms_view(said(f"{MOVED_ON.capitalize()}."))
        raise Stale(MOVED_ON)
    who = shown.awaited and shown.awaited.who
    seat = GM if press.is_gms else visit.seat_for(who)
    shown = fight.view(seat)

    def give(command: Command) -> Reply:
        reply = visit.do(seat, command, shown.revision)
        return visit.gms_view(reply.rows) if press.is_gms else reply

    match press.verb, press.path:
        case (("act" | "answer"), []):  # another page
            if press.is_gms:
                return visit.gms_view(page=press.page)
            return Reply(said(f"For {who}:"), for_what_is_awaited(shown, press))
        case "act", _:
            return _with_a_target(press, shown.moves, [], lambda action: give(Act(action)))
        case "answer", [answer] if shown.awaited and shown.awaited.asks:
            return give(Answer(tagged(answer, shown.awaited.asks.answers)))
        case "typed", _:
            return give(Roll([faces]))
        case "roll", _:
            return give(Roll())
        case "always", _ if who:
            visit.do(seat, SetOwnDice([who], own=False))
            visit.do(seat, Roll())
            return Reply(said("The bot rolls for you now. To change that: /dice"))
        case verb, _ if verb in FOR_THE_GM:
            return give(FOR_THE_GM[verb])
    raise Stale(MOVED_ON)


def _with_a_target(
    press: Press, moves: Sequence[MoveView], before: Sequence[str], give: Callable[[Pick], Reply]
) -> Reply:
    """Give the action that follows `before` in the path, or ask whom it is aimed at."""
    chosen, *aimed = press.path[len(before) :]
    by_name = {move.name: move for move in moves}
    move = by_name[tagged(chosen, by_name)]
    if aimed or not move.targets:
        return give(Pick(move.name, tagged(aimed[0], move.targets) if aimed else None))
    targets = [Choice(target, [*before, move.name, target]) for target in move.targets]
    return Reply(said(f"{move.name}: at whom?"), press.choosing(targets))


def _claim(visit: Visit, press: Press) -> Reply:
    if press.path:
        return visit.claim(tagged(press.path[0], visit.heroes))
    players = visit.players
    if not (free := [Choice(hero, [hero]) for hero in visit.heroes if hero not in players]):
        raise Illegal("every hero has a player")
    return Reply(["Whom will you play?"], press.choosing(free))


def _order(visit: Visit, press: Press) -> Reply:
    own = visit.own_fighters
    if len(own) > 1 and not press.path:
        return Reply(["An order for whom?"], press.choosing([Choice(name, [name]) for name in own]))
    if not own:
        raise Illegal("you have no hero in this fight: claim one")
    who = tagged(press.path[0], own) if press.path else own[0]
    seat, fight = visit.seat_for(who), visit.fight

    def give(command: Command) -> Reply:
        with visit.using_up_the_menu():
            return visit.do(seat, command)

    if press.verb != "order":
        return give(CancelOrders(who) if press.verb == "cancel" else GiveOrder(who, "auto"))
    moves = fight.moves_ahead(seat, who)
    if len(press.path) > 1:
        return _with_a_target(press, moves, [who], lambda action: give(GiveOrder(who, action)))
    press, given = press._replace(path=[tag(who)]), fight.view(seat).orders_in_words.get(who)
    others = [
        press._replace(verb="tactics").button("Leave it to tactics"),
        *[press._replace(verb="cancel").button("Take its orders back")] * bool(given),
    ]
    question = f"What will {who} do when its turn comes?" + f" Its order now: {given}." * bool(given)
    return Reply(said(question), press.choosing(move_choices(moves, who), *others))
