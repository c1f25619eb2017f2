"""A digest of the rules as they are loaded, and of an encounter under them."""

import hashlib
import json
from collections.abc import Set
from typing import TYPE_CHECKING

from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter
from affray.kit import Ruleset

if TYPE_CHECKING:
    from affray.engine.compiler.fingerprint import Survey


def version_of(encounter: Encounter) -> str:
    """It differs if the rule code, Affray's compiler, or any key's value does, and not with where files lie."""
    from affray.engine.compiler.program import program_for  # imports Numba, which takes a moment

    survey = program_for(encounter.ruleset).survey
    positions = tuple({f"({code.co_filename!r}," for code in survey.code})  # the notes of files and lines
    code = "\n".join(note for note in survey.notes if not note.startswith(positions))
    for module in encounter.ruleset.own_modules:
        code = code.replace(module, "")  # a rule file's module is named after its path
    forms = (encounter.rules, encounter.scene, *encounter.sheets)
    values = [form.model_dump() for form in forms]
    if isinstance(encounter, Adventure):
        code += reward_survey(encounter.ruleset).fingerprint
    return hashlib.sha256(json.dumps([code, values, encounter.party], default=_in_order).encode()).hexdigest()


def reward_survey(ruleset: Ruleset) -> "Survey":
    from affray.engine.compiler.fingerprint import Survey

    return Survey([ruleset.reward, ruleset.fight])


def _in_order(value: object) -> object:
    """A set's own order differs from one process to the next."""
    return sorted(map(repr, value)) if isinstance(value, Set) else repr(value)
