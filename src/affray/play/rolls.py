"""Rolls outside any fight: telling a ruleset's lone test from dice."""

import re
from typing import TYPE_CHECKING

from affray.errors import BadInput
from affray.spelling import suggestion

if TYPE_CHECKING:
    from affray.kit import LoneTest, Ruleset


def is_not_dice(first_word: str) -> bool:
    return bool(re.fullmatch(r"(?!-?[dw]f|(?:max|min)$)[a-z_-]{3,}", first_word, re.IGNORECASE))


def lone_test_named(word: str) -> tuple["Ruleset", "LoneTest"]:
    from affray.plugins.catalogue import lone_tests  # which loads every ruleset, as plain dice need not

    offered = lone_tests()
    if word.casefold() not in offered:
        raise BadInput(f"{word!r} is neither dice, such as 2d6+1, nor a test: {suggestion(word, offered)}")
    return offered[word.casefold()]
