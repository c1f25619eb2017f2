"""What a press of a button, a choice in a menu or a filled-in form does."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from discord import Interaction

from affray.bot.controls import (
    MOVED_ON,
    Choice,
    Press,
    dice_form,
    for_what_is_awaited,
    move_choices,
    tag,
    tagged,
)
from affray.bot.status import whole_status
from affray.bot.text import said
from affray.bot.visit import Reply, Visit
from affray.errors import Illegal, Stale
from affray.play.answers import Answer
from affray.play.commands import Act, Auto, CancelOrders, GiveOrder, Pick, Roll
from affray.play.fight import Command
from affray.play.seats import GM, SPECTATOR
from affray.play.undoing import Redo, Undo
from affray.referee.view import MoveView

if TYPE_CHECKING:
    from affray.bot.client import Bot

FOR_THE_GM: dict[str, Command] = {"auto": Auto(), "undo": Undo(), "redo": Redo()}


async def answer(interaction: Interaction["Bot"]) -> None:
    data: Any = interaction.data
    visit, press = Visit(interaction), Press.read(data["custom_id"], data.get("values", ()))
    if press.verb == "type":  # a form must be the first answer, so who sent it is checked when it is back
        await interaction.response.send_modal(dice_form(press))
        return
    faces = data["components"][0]["component"]["value"] if press.verb == "typed" else ""
    is_for_the_gm = press.is_gms or press.verb in ("gm", *FOR_THE_GM)
    await visit.answer(lambda: _pressed(visit, press, faces), is_for_the_gm)


def gms_view(visit: Visit, before: Sequence[str] = (), page: int = 0) -> Reply:
    fight = visit.fight
    shown = fight.view(GM)
    press = Press("gm", fight.id, tag(shown.revision), is_gms=True, page=page)
    others = [
        *[press.to("auto").button("Tactics")] * bool(shown.moves),
        *[press.to("undo").button("Undo")] * fight.can_undo,
        *[press.to("redo").button("Redo")] * fight.can_redo,
        press.to("gm").button("Refresh"),
    ]
    after = shown.awaited.question if shown.awaited else ""
    if step := fight.next_step:
        after = f"Next in the adventure: {step}. To go on: /gm next"
    rows = [*before, *whole_status(shown.view, visit.player.users, [shown]), *said(after)]
    return Reply(rows, for_what_is_awaited(shown, press, *others))


def _pressed(visit: Visit, press: Press, faces: str) -> Reply:
    if press.fight != visit.fight.id:
        raise Stale("that is from an earlier fight")
    match press.verb:
        case "gm":
            return gms_view(visit)
        case "claim":
            return _claim(visit, press)
        case "order" | "tactics" | "cancel":
            return _order(visit, press)
    return _give_what_is_awaited(visit, press, faces)


def _give_what_is_awaited(visit: Visit, press: Press, faces: str) -> Reply:
    fight = visit.fight
    shown = fight.view(GM if press.is_gms else SPECTATOR)
    if press.seen != tag(shown.revision):
        if press.is_gms:
            return gms_view(visit, said(f"{MOVED_ON.capitalize()}."))
        raise Stale(MOVED_ON)
    who = shown.awaited and shown.awaited.who
    seat = GM if press.is_gms else visit.player.seat_for(who)
    shown = fight.view(seat)

    def give(command: Command) -> Reply:
        reply = visit.do(seat, command, shown.revision)
        return gms_view(visit, reply.rows) if press.is_gms else reply

    match press.verb, press.path:
        case (("act" | "answer"), []):  # another page
            if press.is_gms:
                return gms_view(visit, page=press.page)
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
            notice = visit.player.set_own_dice(False, "" if who in visit.player.own else who).notice
            visit.do(seat, Roll())
            return Reply(said(f"{notice} To change that: /dice"))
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
        return visit.claim(tagged(press.path[0], visit.player.heroes))
    if not (free := [Choice(hero, [hero]) for hero in visit.player.unclaimed]):
        raise Illegal("every hero has a player")
    return Reply(["Whom will you play?"], press.choosing(free))


def _order(visit: Visit, press: Press) -> Reply:
    fight, player, menu = visit.fight, visit.player, visit.interaction.message
    own = [name for name in player.own if fight.saved.game.named(name).in_fight]
    if len(own) > 1 and not press.path:
        return Reply(["An order for whom?"], press.choosing([Choice(name, [name]) for name in own]))
    if not own:
        raise Illegal("none of yours is left in the fight" if player.own else "claim a hero first")
    who = tagged(press.path[0], own) if press.path else own[0]
    seat = player.seat_for(who)

    def give(command: Command) -> Reply:
        """No revision guards an order, and one that is carried out at once could be given twice."""
        assert menu
        if menu.id in visit.bot.used_menus:
            raise Stale("that has been done already")
        reply = visit.do(seat, command)
        visit.bot.used_menus.append(menu.id)
        return reply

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
