"""Dice, roll tables and notation. Nothing here knows of fights."""

from affray.dice.dice import D6, D10, D20, HIGHEST, LOWEST, PERCENTILE, Dice
from affray.dice.sums import DiceSum
from affray.dice.table import Table

__all__ = ["D6", "D10", "D20", "HIGHEST", "LOWEST", "PERCENTILE", "Dice", "DiceSum", "Table"]
