"""Choosing some of a list of monsters, by their names and tags."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from affray.campaign.bestiary import NAMES_TOLD, Monster, read_tags
from affray.errors import BadInput
from affray.referee.choices import pick
from affray.spelling import fold_name, names_meant, quoted, suggestion


def chosen_from(monsters: Sequence[Monster], typed: str | Iterable[str]) -> list[Monster]:
    """Names and tags may have commas between. With none, it is the campaign's own, if there are any."""
    whole_names = {monster.folded_name for monster in monsters}
    words = [
        word
        for text in ([typed] if isinstance(typed, str) else typed)
        for word in ([text] if fold_name(text) in whole_names else read_tags(text))
    ]
    if not words:
        return [monster for monster in monsters if not monster.origin] or list(monsters)
    places = {place for word in words for place in _places_meant(monsters, word)}
    return [monsters[place] for place in sorted(places)]


def _places_meant(monsters: Sequence[Monster], word: str) -> list[int]:
    labels = [(monster.name, *monster.tags) for monster in monsters]
    known = {fold_name(label): label for each in labels for label in each}.values()
    if not (meant := names_meant(word, known)):
        nearest = get_close_matches(word, list(known), NAMES_TOLD, 0)
        raise BadInput(f"no monster has the name or tag {quoted(word)}: {suggestion(word, nearest)}")
    label = fold_name(pick(word, meant[:NAMES_TOLD], "monster"))
    return [place for place, each in enumerate(labels) if label in map(fold_name, each)]
