"""Odds: the compiler, the simulator and the solver."""
