"""Exact odds and exact best play: list the states of a fight, choose a policy, and solve its chain."""
