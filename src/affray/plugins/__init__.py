"""Rulesets from outside the core: finding them, loading them, describing them, and tracing their mistakes."""
