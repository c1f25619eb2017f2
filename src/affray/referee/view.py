"""A fight as it is shown. `for_players` alone decides what players may see."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from affray.errors import BadRules
from affray.kit import Fight, Fighter, Meter, Ruleset, Sheet, Status
from affray.plugins.tracing import traced
from affray.referee.choices import legal_options
from affray.referee.game import Game
from affray.referee.log import GM, Request, Sentence, into_lines, line_text
from affray.referee.questions import Question
from affray.spelling import listing

HEALTH_WORDS = (
    (1.0, "unhurt"),
    (0.75, "scratched"),
    (0.5, "hurt"),
    (0.25, "badly hurt"),
    (0.0, "barely standing"),
)


@dataclass(frozen=True)
class PinView:
    text: str
    is_private: bool
    rounds_left: int | None
    """Counting this one."""

    def __str__(self) -> str:
        marks = ["private"] * self.is_private
        if self.rounds_left:
            marks.append("this round" if self.rounds_left == 1 else f"{self.rounds_left} rounds")
        return f"{self.text} ({', '.join(marks)})" if marks else self.text


@dataclass(frozen=True)
class MoveView:
    name: str
    help: str
    targets: list[str]
    """Those at whom it may be aimed. None at all if it takes no target."""

    @property
    def options(self) -> list[str]:
        return [f"{self.name} {target}" for target in self.targets] or [self.name]


@dataclass(frozen=True)
class FighterView:
    name: str
    side: str
    status: str
    health: str
    hp: int | None
    max_hp: int | None
    meters: list[Meter]
    conditions: list[str]
    form: Sheet | None
    initiative: int | None
    tie_break: str | None
    """Why it stands where it does among those of equal initiative."""
    joins_next_round: bool
    is_unseen: bool
    pins: list[PinView]
    wounds: str | None = None
    """The ruleset's words in place of its HP."""

    @property
    def is_hero(self) -> bool:
        return self.side == "heroes"

    @property
    def sheet(self) -> dict[str, Any] | None:
        """Written out only when it is asked for, as few of a large fight's are."""
        return None if self.form is None else self.form.model_dump(mode="json")

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "form"} | {
            "sheet": self.sheet,
            "meters": [meter._asdict() for meter in self.meters],
            "pins": list(map(asdict, self.pins)),
        }

    @property
    def health_text(self) -> str:
        return self.health if self.hp is None else self.wounds or f"{self.hp}/{self.max_hp}"

    @property
    def notes(self) -> list[str]:
        out = [self.status] * (self.status != Status.STANDING.key and self.health_text != self.status)
        arriving = ["acts from next round"] * self.joins_next_round
        return [
            *out,
            *self.conditions,
            *map(str, self.pins),
            *arriving,
            *["unseen by players"] * self.is_unseen,
        ]


@dataclass(frozen=True)
class Line:
    sentences: list[Sentence]
    undone: bool = False
    is_withdrawn: bool = False
    """It is undone, and was the GM's doing rather than an action."""

    @property
    def text(self) -> str:
        return line_text(self.sentences)

    @property
    def event(self) -> str:
        return self.sentences[0].event

    @property
    def round(self) -> int:
        return self.sentences[0].round

    def as_json(self) -> dict[str, Any]:
        rolls = [roll.as_json() for sentence in self.sentences for roll in sentence.rolls]
        return {
            "round": self.round,
            "event": self.event,
            "text": self.text,
            "undone": self.undone,
            "rolls": rolls,
        }


class Known(NamedTuple):
    """What the players know."""

    enemies: frozenset[str]
    turn: str | None
    """An unseen enemy's turn shows as that of the next fighter, just as if it were not there."""


@dataclass(frozen=True)
class View:
    name: str
    ruleset: str
    round: int
    turn: str | None
    outcome: str | None
    fighters: list[FighterView]
    """In this round's order."""
    scene: dict[str, Any]
    gold: int
    waits_for: Request | None
    asks: Question | None
    secret: list[str]
    to_come: dict[str, int]
    """For each kind of fighter that is due in a round, the next such round."""
    awaits_verdict: bool
    log: list[Line]
    known: Known
    is_with_the_gm: bool = False
    """For players: a step waits for a roll or an answer that is not theirs to know of."""

    def as_json(self) -> dict[str, Any]:
        request = self.waits_for
        return {key: value for key, value in vars(self).items() if key not in ("known", "is_with_the_gm")} | {
            "fighters": [fighter.as_json() for fighter in self.fighters],
            "waits_for": request and {"who": request.who or GM, "dice": request.notation, "why": request.why},
            "asks": self.asks and self.asks._asdict(),
            "log": [line.as_json() for line in self.log],
        }


def lines_of(sentences: Iterable[Sentence], undone: bool = False, is_edit: bool = False) -> list[Line]:
    return [Line(line, undone, undone and is_edit) for line in into_lines(sentences)]


def moves_in(fight: Fight[Any]) -> list[MoveView]:
    """What the acting fighter may do."""
    with traced(fight.ruleset):
        options = legal_options(fight)
    return [
        MoveView(move.name, move.help, [option.target.name for option in ways if option.target])
        for move, ways in groupby(options, lambda option: option.move)
    ]


def view_of(
    game: Game,
    name: str,
    log: Sequence[Line] = (),
    waits_for: Request | None = None,
    asks: Question | None = None,
) -> View:
    """The GM's view, which is everything."""
    order = [
        fighter
        for fighter in game.standing_order()
        if fighter.status not in (Status.REMOVED, Status.IN_RESERVE)
    ]
    unmoved = [fighter for fighter in order if fighter not in game.fight.moved[::2]]
    groups = [list(tied) for _, tied in groupby(unmoved, lambda fighter: game.initiative.get(fighter.name))]
    ties = {fighter: tied for tied in groups for fighter in tied}
    return View(
        name=name,
        ruleset=game.ruleset.id,
        round=game.round,
        turn=game.actor.name if game.actor else None,
        outcome=game.outcome.key if game.outcome else None,
        fighters=[_fighter_view(game, fighter, ties.get(fighter, [])) for fighter in order],
        scene=game.fight.scene.model_dump(mode="json"),
        gold=game.fight.gold,
        waits_for=waits_for,
        asks=asks,
        secret=[sheet.name for sheet in game.secret],
        to_come={} if game.is_finished else {one.sheet.name: due for due, one in reversed(game.to_come())},
        awaits_verdict=game.awaits_verdict and not (waits_for or asks),
        log=list(log),
        known=Known(frozenset(game.seen), _turn_as_known(game, order)),
    )


def for_players(view: View) -> View:
    known = [fighter for fighter in view.fighters if not fighter.is_unseen]
    heroes = {fighter.name for fighter in known if fighter.is_hero}
    awaited = view.waits_for or view.asks
    return replace(
        view,
        is_with_the_gm=bool(awaited and awaited.who not in heroes and view.turn == view.known.turn),
        turn=view.known.turn,
        fighters=[_players_fighter(fighter) for fighter in known],
        waits_for=view.waits_for if view.waits_for and view.waits_for.who in heroes else None,
        asks=view.asks if view.asks and view.asks.who in heroes else None,
        secret=[],
        to_come={},
        awaits_verdict=False,
        log=[shown for line in view.log if (shown := line_for_players(line, view.known))],
    )


def card_of(ruleset: Ruleset, fighter: Fighter) -> tuple[list[Meter], list[str]]:
    with traced(ruleset):
        return (
            _several(ruleset.meters(fighter), Meter, "meters should yield each Meter"),
            _several(ruleset.conditions(fighter), str, "conditions should yield each word"),
        )


def wounds_of(ruleset: Ruleset, fighter: Fighter) -> str | None:
    with traced(ruleset):
        return str(ruleset.wounds(fighter)) if ruleset.wounds else None


def _several(given: Any, kind: type, complaint: str) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, kind):
        listed = given = list(given)
        if all(isinstance(each, kind) for each in listed):
            return listed
    raise BadRules(f"{complaint}, or return a list of them, and it gave {given!r}")


def _fighter_view(game: Game, fighter: Fighter, tied: list[Fighter]) -> FighterView:
    initiative = game.initiative.get(fighter.name)
    meters, conditions = card_of(game.ruleset, fighter)
    return FighterView(
        name=fighter.name,
        side=fighter.side.key,
        status=fighter.status.key,
        health=_health_word(fighter),
        hp=fighter.hp,
        max_hp=fighter.sheet.hp,
        wounds=wounds_of(game.ruleset, fighter),
        meters=meters,
        conditions=conditions,
        form=fighter.sheet,
        initiative=initiative,
        tie_break=_tie_break(fighter, tied) if initiative is not None else None,
        joins_next_round=initiative is None and game.round > 0,
        is_unseen=game.is_unseen(fighter),
        pins=[
            PinView(pin.text, pin.is_private, pin.last_round and pin.last_round - game.round + 1)
            for pin in game.pins
            if pin.who == fighter.name
        ],
    )


def _health_word(fighter: Fighter) -> str:
    if not fighter.in_fight:
        return fighter.status.key
    return next(word for share, word in HEALTH_WORDS if fighter.hp >= share * fighter.sheet.hp)


def _tie_break(fighter: Fighter, tied: list[Fighter]) -> str | None:
    others = [other for other in tied[:4] if other is not fighter]
    if not others:
        return None
    names = [other.name for other in others] + ["others"] * (len(tied) > len(others) + 1)
    rule = "listed order" if tied[0].side is tied[-1].side else "heroes first, then listed order"
    return f"tied with {listing(names, 'and')}: {rule}"


def _players_fighter(fighter: FighterView) -> FighterView:
    # A tie would give away an enemy's speed, or an enemy.
    hidden: dict[str, Any] = {"tie_break": None, "pins": [pin for pin in fighter.pins if not pin.is_private]}
    if not fighter.is_hero:
        hidden |= {
            "hp": None,
            "max_hp": None,
            "wounds": None,
            "meters": [],
            "form": None,
            "initiative": None,
        }
    return replace(fighter, **hidden)


def _turn_as_known(game: Game, order: list[Fighter]) -> str | None:
    if game.actor is None:
        return None
    to_come = game.fight.order[game.fight.turn :] + order
    known = (fighter for fighter in to_come if not game.is_unseen(fighter))
    return next((fighter.name for fighter in known if fighter.in_fight or fighter is game.actor), None)


def line_for_players(line: Line, known: Known) -> Line | None:
    """Undo can take an enemy back out of what is known, and with it every line that names it."""
    sentences = line.sentences
    if line.is_withdrawn or any(
        one.is_secret or not known.enemies.issuperset(one.enemies) for one in sentences
    ):
        return None
    shown = [one.without_working() if one.enemies or one.is_working_secret else one for one in sentences]
    shown = [sentence.without_dice_of(known.enemies) for sentence in shown if sentence.text]
    return Line(shown, line.undone) if shown else None
