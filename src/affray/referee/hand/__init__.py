"""The GM's hand: commands that change a fight outside its rules."""

from affray.referee.hand.arrivals import add, call_off, rejoin, reveal, schedule
from affray.referee.hand.fighters import cure, damage, give, heal, remove, set_stats
from affray.referee.hand.story import narrate, pin, set_scene, unpin
from affray.referee.hand.turns import improvise, move, surprise

__all__ = [
    "add",
    "call_off",
    "cure",
    "damage",
    "give",
    "heal",
    "improvise",
    "move",
    "narrate",
    "pin",
    "rejoin",
    "remove",
    "reveal",
    "schedule",
    "set_scene",
    "set_stats",
    "surprise",
    "unpin",
]
