"""A fight as it is shown. `for_players` alone decides what players may see."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any

from affray.errors import BadRules
from affray.kit import Fighter, Meter, Ruleset, Status
from affray.plugins.tracing import traced
from affray.referee.game import Game
from affray.referee.log import GM, Request, Sentence, into_lines, line_text
from affray.spelling import listing

HEALTH_WORDS = (
    (1.0, "unhurt"),
    (0.75, "scratched"),
    (0.5, "hurt"),
    (0.25, "badly hurt"),
    (0.0, "barely standing"),
)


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
    sheet: dict[str, Any] | None
    initiative: int | None
    tie_break: str | None
    """Why it stands where it does among those of equal initiative."""
    joins_next_round: bool
    is_unseen: bool

    @property
    def is_hero(self) -> bool:
        return self.side == "heroes"

    @property
    def health_text(self) -> str:
        return self.health if self.hp is None else f"{self.hp}/{self.max_hp}"

    @property
    def notes(self) -> list[str]:
        out = [self.status] * (self.status != Status.STANDING.key and self.health_text != self.status)
        arriving = ["acts from next round"] * self.joins_next_round
        return [*out, *self.conditions, *arriving, *["unseen by players"] * self.is_unseen]


@dataclass(frozen=True)
class Line:
    sentences: list[Sentence]
    undone: bool = False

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
    secret: list[str]
    awaits_verdict: bool
    log: list[Line]

    def as_json(self) -> dict[str, Any]:
        request = self.waits_for
        return vars(self) | {
            "fighters": [
                asdict(fighter) | {"meters": [meter._asdict() for meter in fighter.meters]}
                for fighter in self.fighters
            ],
            "waits_for": request and {"who": request.who or GM, "dice": request.notation, "why": request.why},
            "log": [line.as_json() for line in self.log],
        }


def lines_of(sentences: Iterable[Sentence], undone: bool = False) -> list[Line]:
    return [Line(line, undone) for line in into_lines(sentences)]


def view_of(game: Game, name: str, log: Sequence[Line] = (), waits_for: Request | None = None) -> View:
    """The GM's view, which is everything."""
    present = [fighter for fighter in game.fight.fighters if fighter.status is not Status.REMOVED]
    order = sorted(
        present, key=lambda one: (one.name not in game.initiative, -game.initiative.get(one.name, 0))
    )
    ties = [list(tied) for _, tied in groupby(order, lambda fighter: game.initiative.get(fighter.name))]
    return View(
        name=name,
        ruleset=game.ruleset.id,
        round=game.round,
        turn=game.actor.name if game.actor else None,
        outcome=game.outcome.key if game.outcome else None,
        fighters=[_fighter_view(game, fighter, tied) for tied in ties for fighter in tied],
        scene=game.fight.scene.model_dump(mode="json"),
        gold=game.fight.gold,
        waits_for=waits_for,
        secret=[sheet.name for sheet in game.secret],
        awaits_verdict=game.awaits_verdict and waits_for is None,
        log=list(log),
    )


def for_players(view: View) -> View:
    known = [fighter for fighter in view.fighters if not fighter.is_unseen]
    heroes = {fighter.name for fighter in known if fighter.is_hero}
    unseen = {fighter.name for fighter in view.fighters if fighter.is_unseen}
    lines = (_players_line(line, unseen) for line in view.log)
    return replace(
        view,
        turn=_turn_as_known(view),
        fighters=[_players_fighter(fighter) for fighter in known],
        waits_for=view.waits_for if view.waits_for and view.waits_for.who in heroes else None,
        secret=[],
        awaits_verdict=False,
        log=[line for line in lines if line.sentences],
    )


def card_of(ruleset: Ruleset, fighter: Fighter) -> tuple[list[Meter], list[str]]:
    with traced(ruleset):
        return (
            _several(ruleset.meters(fighter), Meter, "meters should yield each Meter"),
            _several(ruleset.conditions(fighter), str, "conditions should yield each word"),
        )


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
        meters=meters,
        conditions=conditions,
        sheet=fighter.sheet.model_dump(mode="json"),
        initiative=initiative,
        tie_break=_tie_break(fighter, tied) if initiative is not None else None,
        joins_next_round=initiative is None and game.round > 0,
        is_unseen=game.is_unseen(fighter),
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
    if fighter.is_hero:
        return replace(fighter, tie_break=None)
    return replace(fighter, hp=None, max_hp=None, meters=[], sheet=None, initiative=None, tie_break=None)


def _turn_as_known(view: View) -> str | None:
    """An unseen enemy's turn shows as that of the next fighter, just as if it were not there."""
    names = [fighter.name for fighter in view.fighters]
    if view.turn not in names:
        return None
    at = names.index(view.turn)
    later = [
        fighter for fighter in view.fighters[at:] if fighter.name == view.turn or not fighter.joins_next_round
    ]
    to_come = (fighter for fighter in later + view.fighters if fighter.status == Status.STANDING.key)
    return next((fighter.name for fighter in to_come if not fighter.is_unseen), None)


def _players_line(line: Line, unseen: set[str]) -> Line:
    if any(sentence.is_secret or unseen.intersection(sentence.enemies) for sentence in line.sentences):
        return Line([])
    shown = [sentence.without_working() if sentence.enemies else sentence for sentence in line.sentences]
    return Line([sentence for sentence in shown if sentence.text], line.undone)
