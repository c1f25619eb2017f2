"""Undo and redo, which stop only where a person has a choice: tactics would just play a turn again."""

from dataclasses import dataclass

from affray.kit import Side
from affray.play.fight import Command, FightInPlay, Result
from affray.play.seats import Seat


@dataclass(frozen=True)
class Undo(Command):
    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        fight.saved.require_playable()
        # Failing any choice, a die that was typed is one: tactics play that step again, and ask for it.
        steps_back = _steps_to_a_choice(fight) or int(fight.saved.has_typed_dice)
        lines = [line for _ in range(steps_back or 1) for line in fight.saved.undo()]
        _keep_orders_from_this_turn(fight)
        if steps_back or not fight.needs_nobody():
            return Result(lines)
        fight.stop_tactics()
        return Result(lines, "No side plays itself now, so that tactics do not take that turn again.")


@dataclass(frozen=True)
class Redo(Command):
    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        saved = fight.saved
        lines = saved.redo()
        while fight.plays_itself(saved.game) and not saved.is_waiting and fight.can_redo:
            lines += saved.redo()
        if fight.can_redo:
            _keep_orders_from_this_turn(fight)
        return Result(lines)


def _steps_to_a_choice(fight: FightInPlay) -> int | None:
    """None if no person has had one."""
    if not fight.levels:
        return 1
    earlier = fight.saved.earlier_choosers() if len(fight.levels) < len(Side) else ()
    return next((steps for steps, side in enumerate(earlier, 1) if side not in fight.levels), None)


def _keep_orders_from_this_turn(fight: FightInPlay) -> None:
    """They were given for a later one."""
    if (awaited := fight.awaited) and awaited.kind == "action" and awaited.who:
        fight.set_aside_orders(awaited.who, "it was given before this turn was taken back")
