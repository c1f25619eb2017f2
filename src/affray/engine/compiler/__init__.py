"""Teaches Numba to run rule code as it stands. docs/architecture.md explains how.

Nothing outside this package imports Numba.
"""
