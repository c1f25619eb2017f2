"""The rulesets that are installed, and their samples."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from affray.kit import LoneTest, Ruleset, look_up


@cache
def _offered() -> dict[str, EntryPoint]:
    return {offer.name: offer for offer in sorted(entry_points(group="affray.rulesets"))}


def ruleset_named(ruleset_id: str) -> Ruleset:
    ruleset: Ruleset = look_up(ruleset_id, _offered(), "ruleset").load()
    return ruleset


def ruleset_ids() -> list[str]:
    return list(_offered())


def rulesets() -> list[Ruleset]:
    return [ruleset_named(ruleset_id) for ruleset_id in _offered()]


def samples() -> dict[str, Path]:
    return {path.stem: path for ruleset in rulesets() for path in sorted(ruleset.samples.glob("*.toml"))}


def lone_tests() -> dict[str, tuple[Ruleset, LoneTest]]:
    return {name: (ruleset, test) for ruleset in rulesets() for name, test in ruleset.lone_tests.items()}
