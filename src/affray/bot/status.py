"""Where a fight stands: in the channel's one status message, and whole in a private answer."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from affray.bot.controls import IN_A_ROW, Press, Rows, for_what_is_awaited, tag
from affray.bot.text import MESSAGE_LENGTH, clipped, length, log_rows, mention, plain, said
from affray.play.players import Seating
from affray.play.seats import SPECTATOR
from affray.play.views import SeatView
from affray.referee.export import situation
from affray.referee.view import FighterView, Line, View


class Status(NamedTuple):
    text: str
    controls: Rows
    """There are none once the fight is over."""
    user: int | None = None
    """Whom the fight is waiting for."""
    call: str = ""
    """It changes when they should be mentioned anew."""


def status_of(seating: Seating, gm: int, so_far: Sequence[Line]) -> Status:
    fight, players = seating.fight, seating.users
    shown = fight.view(SPECTATOR)
    view, awaited = shown.view, shown.awaited
    closing = [f"Round {view.round}: over to the GM." if awaited and fight.needs else situation(view)]
    if awaited is None:
        closing += ["The adventure goes on when the GM gives /gm next."] * bool(fight.next_step)
        return Status(_short_status(view, players, (), plain(" ".join(closing))), [])
    press, who = Press("claim", fight.id), awaited.who or ""
    if seat := seating.seats.get(who):
        shown, user = fight.view(seat), players.get(who)
        closing += [f"Its order was {one}." for name, one in shown.orders if name == who and one.why_not]
    else:
        user = None if fight.needs_nobody() else gm
    others = [press.to("order").button("Order ahead"), press.to("gm").button("GM")]
    claims = [press._replace(path=[tag(hero)]).button(f"Play {hero}") for hero in seating.unclaimed]
    controls = for_what_is_awaited(shown, press, *others)
    controls.append(claims if len(claims) <= IN_A_ROW else [press.button("Claim a hero")])
    words = plain(clipped(" ".join(closing), 400))
    text = _short_status(view, players, so_far, f"{mention(user)} {words}" if user else words)
    return Status(text, controls, user, f"{user} {view.round} {view.turn} {who}" if user else "")


def whole_status(view: View, players: Mapping[str, int], own: Iterable[SeatView]) -> list[str]:
    """With the orders and standing answers of those seats."""
    due = sorted(view.to_come.items(), key=lambda pair: pair[1])
    notes = [f"Waiting in secret: {', '.join(view.secret)}."] * bool(view.secret)
    notes += [f"To come: {name}, in round {number}." for name, number in due]
    for shown in own:
        notes += [f"{name}'s order: {words}." for name, words in shown.orders_in_words.items()]
        notes += [f"{standing}." for standing in shown.standing]
    rows = [_row(fighter, view, players) for fighter in view.fighters]
    return [_title(view), *rows, *said("\n".join([*notes, situation(view)]))]


def _short_status(view: View, players: Mapping[str, int], so_far: Sequence[Line], closing: str) -> str:
    """One message. If not everyone fits, it has whoever is up, the heroes, and then those who act soonest."""
    recent = log_rows(so_far)
    while length("\n".join(recent)) > MESSAGE_LENGTH // 3:
        del recent[0]
    ending = ["", *recent, closing]
    rows = [_row(fighter, view, players) for fighter in view.fighters]
    up = next((at for at, fighter in enumerate(view.fighters) if fighter.name == view.turn), 0)

    def urgency(at: int) -> tuple[int, ...]:
        fighter = view.fighters[at]
        return at != up, not fighter.is_hero, fighter.status != "standing", (at - up) % len(rows)

    left_out = "…and {} more: /status lists everyone."
    room, shown = MESSAGE_LENGTH - length("\n".join([_title(view), left_out.format(len(rows)), *ending])), []
    for at in sorted(range(len(rows)), key=urgency):
        if (room := room - length(rows[at]) - 1) >= 0:
            shown.append(at)
    more = [left_out.format(len(rows) - len(shown))] * (len(shown) < len(rows))
    return "\n".join([_title(view), *(rows[at] for at in sorted(shown)), *more, *ending])


def _title(view: View) -> str:
    return f"**{plain(clipped(view.name, 100))}**"


def _row(fighter: FighterView, view: View, players: Mapping[str, int]) -> str:
    meters = [f"{meter.name} {meter.left}/{meter.full}" for meter in fighter.meters]
    state = plain(clipped(", ".join([fighter.health_text, *meters, *fighter.notes]), 600))
    name = f"**{plain(fighter.name)}**" if fighter.is_hero else plain(fighter.name)
    player = f" ({mention(players[fighter.name])})" if fighter.name in players else ""
    return f"{'▸' if fighter.name == view.turn else '·'} {name}{player}: {state}"
