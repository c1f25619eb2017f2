"""Dice, roll tables and notation. Nothing here knows of fights."""

from affray.dice.dice import D6, D10, D20, FATE, PERCENTILE, Dice
from affray.dice.pool import HIGHEST, LOWEST
from affray.dice.table import Table

__all__ = ["D6", "D10", "D20", "FATE", "HIGHEST", "LOWEST", "PERCENTILE", "Dice", "Table"]
