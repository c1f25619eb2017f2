"""The rulesets that can be named, and their samples.

They come only from what the user has chosen: `--rules`, `affray rules add`, and installed packages.
An encounter or a campaign names one, and never says where its code is.
"""

import os
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import NamedTuple

from affray.errors import BadInput, BadRules
from affray.kit import LoneTest, Ruleset
from affray.plugins.rule_files import load_ruleset, remembered
from affray.spelling import fold_key, quoted, suggestion

RULES_VARIABLE = "AFFRAY_RULES"


class LoadedRules(NamedTuple):
    """The designers' files, as they stood at one moment."""

    stamps: list[object]
    remembered: dict[str, Path]
    by_path: dict[Path, Ruleset | str]
    """Its ruleset, or what is wrong with it."""


_held: LoadedRules | None = None


@cache
def installed() -> dict[str, EntryPoint]:
    return {fold_key(offer.name): offer for offer in sorted(entry_points(group="affray.rulesets"))}


def use_rules(path: str | os.PathLike[str]) -> Ruleset:
    """Load a ruleset's file, for this program and those that it starts, as `--rules` does."""
    ruleset = load_ruleset(Path(path))
    os.environ[RULES_VARIABLE] = os.pathsep.join(map(str, dict.fromkeys([*_given(), Path(path).resolve()])))
    return ruleset


def given_rulesets() -> list[Ruleset]:
    return [_ruleset_in(path) for path in _given()]


def mistakes_in_rules() -> list[str]:
    return [each for each in (_held or load_rules()).by_path.values() if isinstance(each, str)]


def load_rules() -> LoadedRules:
    """It reads and runs every designer's file, which may take any time."""
    stamps, known = stamps_of_rules(), remembered()
    by_path: dict[Path, Ruleset | str] = {}
    for path in [*known.values(), *_given()]:
        try:
            by_path[path] = load_ruleset(path)
        except BadRules as error:
            by_path[path] = str(error)
    return LoadedRules(stamps, known, by_path)


def hold_rules(loaded: LoadedRules) -> None:
    """From now on, naming a ruleset in this process reads no file: for a program that must not wait."""
    global _held
    _held = loaded


def stamps_of_rules() -> list[object]:
    """They change when a ruleset's file is edited."""
    return [path.exists() and (path, path.stat().st_mtime_ns) for path in [*remembered().values(), *_given()]]


def ruleset_ids() -> list[str]:
    return list(dict.fromkeys([*installed(), *_remembered(), *(ruleset.id for ruleset in given_rulesets())]))


def ruleset_named(ruleset_id: str) -> Ruleset:
    key = fold_key(ruleset_id)
    for given in reversed(given_rulesets()):
        if given.id == key:
            return given
    if key in installed():
        ruleset: Ruleset = installed()[key].load()
        return ruleset
    if path := _remembered().get(key):
        return _ruleset_in(path)
    raise BadInput(
        f"unknown ruleset {quoted(ruleset_id)}: {suggestion(ruleset_id, ruleset_ids())}\n"
        "to load a ruleset's file: affray --rules FILE.py COMMAND, or for good: affray rules add FILE.py"
    )


def rulesets() -> list[Ruleset]:
    """Those with an author first. One whose file is broken is left out, and says so when it is named."""
    found = []
    for ruleset_id in ruleset_ids():
        with suppress(BadRules):
            found.append(ruleset_named(ruleset_id))
    return sorted(found, key=lambda ruleset: not ruleset.credit)


def samples() -> dict[str, Path]:
    return {path.stem.casefold(): path for ruleset in rulesets() for path in ruleset.sample_files}


def lone_tests() -> dict[str, tuple[Ruleset, LoneTest]]:
    return {name: (ruleset, test) for ruleset in rulesets() for name, test in ruleset.lone_tests.items()}


def _remembered() -> dict[str, Path]:
    return _held.remembered if _held else remembered()


def _ruleset_in(path: Path) -> Ruleset:
    found = _held.by_path[path] if _held else load_ruleset(path)
    if isinstance(found, str):
        raise BadRules(found)
    return found


def _given() -> list[Path]:
    return [Path(path) for path in os.environ.get(RULES_VARIABLE, "").split(os.pathsep) if path]
