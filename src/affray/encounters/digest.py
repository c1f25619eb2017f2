"""Telling whether something is still what it was when a result was worked out from it."""

import hashlib
import json

from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter


def digest(value: object) -> str:
    """Of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def digest_of(encounter: Encounter) -> str:
    """Of all that its odds depend on."""
    sides = (encounter.heroes, encounter.enemies, encounter.secret)
    steps = encounter.steps if isinstance(encounter, Adventure) else ()
    return digest(
        [
            encounter.ruleset.id,
            sorted(encounter.ruleset.own_modules),  # each version of a designer's file has a name of its own
            [form.model_dump(mode="json") for form in (encounter.rules, encounter.scene)],
            [[sheet.model_dump(mode="json") for sheet in side] for side in sides],
            [member.hp for member in encounter.party],
            [encounter.levels.as_json(), sorted(encounter.levels.barred)],
            [[step.title, step.repeat, step.encounter and digest_of(step.encounter)] for step in steps],
        ]
    )
