"""What the acting fighter may do, and how a person's words pick one of those things."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

from affray.errors import Ambiguous, BadInput, Illegal
from affray.kit import Aim, Fight, Fighter, Move
from affray.referee.game import Game
from affray.referee.log import fill_in
from affray.spelling import fold_name, listing, names_meant, quoted, suggestion


class Option(NamedTuple):
    move: Move
    target: Fighter | None = None

    @property
    def action(self) -> Any:
        return self.move.action if self.target is None else self.move.action._replace(target=self.target)

    def __str__(self) -> str:
        return f"{self.move.name} {self.target.name}" if self.target else self.move.name


def legal_options(fight: Fight[Any]) -> list[Option]:
    options = (option for move in fight.ruleset.moves(fight.actor) for option in _ways_to_make(fight, move))
    return [option for option in options if why_not(fight, option) is None]


def as_if_turn_of(game: Game, fighter: Fighter) -> Fight[Any]:
    """The fight for choosing ahead of time, not for playing. A hero's leaves out unseen enemies."""
    fight = copy(game.fight)
    fight.enemies = tuple(enemy for enemy in fight.enemies if not (fighter.is_hero and game.is_unseen(enemy)))
    fight.fighters, fight.turn = fight.heroes + fight.enemies, fight.order.index(fighter)
    return fight


def why_not(fight: Fight[Any], option: Option) -> str | None:
    actor, target = fight.actor, option.target
    if target is not None:
        if target is actor and option.move.aim is not Aim.SELF_OR_ALLY:
            return f"{actor.name} cannot be its own target"
        if (target.side is actor.side) == (option.move.aim is Aim.FOE):
            return f"{target.name} is {'an ally' if target.side is actor.side else 'a foe'} of {actor.name}"
        if not target.in_fight:
            return f"{target.name} is out of the fight"
    refusal = fight.ruleset.refusal(fight, actor, option.action)
    if refusal is None:
        return None
    template = fight.ruleset.wording_for(refusal)
    assert isinstance(template, str)
    return fill_in(template, {"actor": actor, "target": target})[0]


def read_option(fight: Fight[Any], words: str) -> Option:
    """`attack Guard 1`, `att gu`, `use Sword on Ogre`, or `attack` where there is only one target."""
    return choose(fight, *read_names(fight, words))


def read_names(fight: Fight[Any], words: str) -> tuple[str, str | None]:
    """Of the move and the target that `words` mean, legal or not."""
    moves = {move.name: move for move in fight.ruleset.moves(fight.actor)}
    name, rest = _split_move(words.split(), moves, fight)
    return name, _find_target(fight, moves[name], rest)


def choose(fight: Fight[Any], move_name: str, target_name: str | None) -> Option:
    """The option of just these names, if it is legal."""
    moves = {move.name: move for move in fight.ruleset.moves(fight.actor)}
    if move_name not in moves:
        raise BadInput(f"{fight.actor.name} has no action {quoted(move_name)}")
    move = moves[move_name]
    if target_name is not None and move.aim is Aim.NOBODY:
        raise BadInput(f"{move.name} takes no target")
    target = None if target_name is None else find_fighter(fight.fighters, target_name)
    options = [Option(move, target)] if target else list(_ways_to_make(fight, move))
    reasons = [why_not(fight, option) for option in options]
    legal = [option for option, reason in zip(options, reasons, strict=True) if reason is None]
    if len(legal) > 1:
        raise Ambiguous(f"{move.name} needs a target: {listing(o.target.name for o in legal if o.target)}")
    if not legal:
        why = "; ".join(dict.fromkeys(filter(None, reasons))) or "there is nobody to aim it at"
        raise Illegal(f"{move.name} is not allowed: {why}")
    return legal[0]


def find_fighter(fighters: Iterable[Fighter], typed: str) -> Fighter:
    by_name = {fighter.name: fighter for fighter in fighters if not fighter.is_in_reserve}
    return by_name[pick(typed, by_name, "fighter")]


def pick(typed: str, names: Iterable[str], what: str) -> str:
    """The one name that `typed` spells, begins or is a later part of, with or without quotes round it."""
    names = list(names)
    unquoted = re.sub(r"""^["'“‘](.+)["'”’]$""", r"\1", typed.strip())
    meant = names_meant(typed, names) or _loosely_meant(unquoted, names)
    if len(meant) > 1:
        raise Ambiguous(f"{quoted(unquoted)} could be {listing(meant)}")
    if not meant:
        raise BadInput(f"there is no {what} {quoted(unquoted)}: {suggestion(unquoted, names)}")
    return meant[0]


def _loosely_meant(typed: str, names: Sequence[str]) -> list[str]:
    """`guardian 1` for Temple Guardian 1, and `Wolf 1` for the Wolf that has no number."""
    by_ending = {
        (name, " ".join(words[start:]))
        for name in names
        for words in [name.split()]
        for start in range(1, len(words))
    }
    endings = names_meant(typed, {ending for _, ending in by_ending})
    return (
        names_meant(typed, names)
        or [name for name in names if any((name, ending) in by_ending for ending in endings)]
        or [name for name in names if fold_name(f"{name} 1") == fold_name(typed)]
    )


def _ways_to_make(fight: Fight[Any], move: Move) -> Iterator[Option]:
    actor = fight.actor
    if move.aim is Aim.NOBODY:
        yield Option(move)
        return
    for target in fight.foes_of(actor) if move.aim is Aim.FOE else fight.side_of(actor):
        if target.in_fight and (target is not actor or move.aim is Aim.SELF_OR_ALLY):
            yield Option(move, target)


def _split_move(words: Sequence[str], moves: dict[str, Move], fight: Fight[Any]) -> tuple[str, Sequence[str]]:
    if not words:
        raise BadInput(f"name an action: {listing(moves)}")
    by_fold = {fold_name(name): name for name in moves}
    for length in range(len(words), 0, -1):
        if name := by_fold.get(fold_name(" ".join(words[:length])).strip('"')):
            return name, words[length:]
    if words[0].casefold() == "use" and words[1:]:
        return _split_move(words[1:], moves, fight)
    legal = names_meant(words[0], dict.fromkeys(option.move.name for option in legal_options(fight)))
    return pick(words[0], legal or moves, "action"), words[1:]


def _find_target(fight: Fight[Any], move: Move, words: Sequence[str]) -> str | None:
    if not words:
        return None
    typed, everyone = " ".join(words), [one.name for one in fight.fighters if not one.is_in_reserve]
    if words[0].casefold() in ("on", "at") and words[1:] and not names_meant(typed, everyone):
        typed = " ".join(words[1:])
    if move.aim is Aim.NOBODY or fold_name(typed) in map(fold_name, everyone):
        return typed
    # Part of a name need only tell apart those at whom the move can be aimed.
    likely = _loosely_meant(
        typed, [option.target.name for option in _ways_to_make(fight, move) if option.target]
    )
    return pick(typed, likely or everyone, "fighter")
