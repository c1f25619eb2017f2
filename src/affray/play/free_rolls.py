"""A roll outside any fight, from one line that a person typed, and the rolls that a player has saved."""

from collections.abc import Mapping
from contextlib import suppress

from affray import limits
from affray.campaign.preferences import Preferences
from affray.chances import percent
from affray.dice.notation import parse
from affray.dice.stream import fresh_seed, seeded
from affray.dice.throw import Throw
from affray.encounters.forms import read_form
from affray.encounters.settings import read_settings
from affray.engine.lone import roll_lone_test
from affray.errors import BadInput, mistakes_in
from affray.kit import Ruleset
from affray.play.rolls import is_not_dice, lone_test_named
from affray.play.words import pick, split_words
from affray.spelling import fold_name, quoted

LONGEST_WORKING = 600


class FreeRoll:
    """Dice, or a ruleset's lone test with its keys. Words that are neither are refused at once."""

    def __init__(self, words: str) -> None:
        self._name, _, keys = words.strip().partition(" ")
        self.ruleset: Ruleset | None = None
        if not is_not_dice(self._name):
            self._dice = parse(words)
            return
        self.ruleset, self._test = lone_test_named(self._name)
        with mistakes_in(self._name):
            self._keys = read_settings(split_words(keys))
            read_form(self._test.form, self._keys)

    def rolled(self, title: str, house_rules: Mapping[str, object]) -> str:
        """What came of it, in words."""
        stream = seeded(fresh_seed())
        if self.ruleset is None:
            throw = Throw(self._dice).finish(stream)
            return f"{title}: {throw if len(str(throw)) <= LONGEST_WORKING else throw.total}"
        with mistakes_in(self._name):
            result = roll_lone_test(self.ruleset, self._test, self._keys, house_rules, stream)
        chance = f"The chance that {self._test.success}: {percent(result.chance)}."
        return "\n".join([f"{title}:", *(line.text for line in result.lines), chance])


class SavedRolls:
    """One player's, kept under a key of the campaign's preferences."""

    def __init__(self, preferences: Preferences, key: str) -> None:
        self._preferences, self._key = preferences, key
        self.by_name: dict[str, str] = preferences.get(key, {})

    def spelled(self, typed: str) -> str | None:
        return next((name for name in self.by_name if fold_name(name) == fold_name(typed)), None)

    def save(self, name: str, words: str) -> str:
        name = " ".join(name.split())
        others = self._without(self.spelled(name))
        if not 0 < len(name) <= limits.NAME_LENGTH:
            raise BadInput(f"a name has from 1 to {limits.NAME_LENGTH} characters")
        if len(others) >= limits.SAVED_ROLLS:
            raise BadInput(f"you can save at most {limits.SAVED_ROLLS} rolls: forget one first")
        if _roll_in(name):
            raise BadInput(f"{quoted(name)} is itself a roll: choose another name")
        FreeRoll(words)
        self._preferences.set(self._key, others | {name: words})
        return name

    def forget(self, typed: str) -> str:
        name = pick(typed, self.by_name, "saved roll")
        self._preferences.set(self._key, self._without(name))
        return name

    def _without(self, name: str | None) -> dict[str, str]:
        return {other: words for other, words in self.by_name.items() if other != name}


def is_dice(words: str) -> bool:
    return (roll := _roll_in(words)) is not None and roll.ruleset is None


def _roll_in(words: str) -> FreeRoll | None:
    with suppress(BadInput):
        return FreeRoll(words)
    return None
