"""Actions written as plain functions, and the moves, refusals and tactics that follow from them.

The inner functions are rule code. Each of them handles one action and passes the
others on to the next, which compiles to the chain of `if`s that a designer would have written.
"""

import inspect
import zlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from affray.kit.defaults import always_acts
from affray.kit.events import Used, Waited
from affray.kit.fighter import Fighter
from affray.kit.moves import Aim, Move
from affray.kit.tactics import choose_fitting_target

Rule = TypeVar("Rule", bound=Callable[..., Any])
Test = Callable[..., Any]


class Action(NamedTuple):
    number: int
    target: Fighter | None = None


class Terms(NamedTuple):
    aim: Aim | None = None
    allowed: Test | None = None
    wanted: Test | None = None


def action(
    *, aim: Aim | None = None, allowed: Test | None = None, wanted: Test | None = None
) -> Callable[[Rule], Rule]:
    """Says at whom an action is aimed, when it may be taken, and when tactics take it.

    Both tests are given the fight and the actor and, if they take a third argument, the target.
    """

    def mark(rule: Rule) -> Rule:
        vars(rule)["terms"] = Terms(aim, allowed, wanted)
        return rule

    return mark


def use(rule: Any, target: Fighter | None = None) -> Action:
    """For tactics of one's own: the choice of one of the ruleset's `actions`."""
    return Action(number_of(rule), target)


def number_of(rule: Callable[..., Any]) -> int:
    """From its name alone, so it is known when compiling."""
    return zlib.crc32(rule.__name__.encode())


def wait(fight: Any, actor: Any) -> None:
    """do nothing this turn"""
    fight.tell(Waited(actor))


def hooks_for(rules: Sequence[Callable[..., None]], refusal: Test) -> dict[str, Any]:
    """The fields of a Ruleset that these actions stand for. Anyone can also wait."""
    names = [rule.__name__ for rule in rules]
    if not all(map(str.isidentifier, names)) or len(set(names)) < len(names):
        raise TypeError("each of the actions should be a function with a name of its own, made with def")
    rules = [*rules, *[wait] * ("wait" not in names)]
    moves = [_move_for(rule) for rule in rules]
    act, tactics = _no_act, _waiting
    for rule, move in reversed([*zip(rules, moves, strict=True)]):
        allowed = _terms_of(rule).allowed
        act = _acting(_with_target(rule), move, act)
        refusal = _refusing(_with_target(allowed), move, refusal) if allowed else refusal
        tactics = tactics if rule is wait else _choosing(_terms_of(rule), move, tactics)
    return {"action": Action, "moves": lambda _: moves, "act": act, "refusal": refusal, "tactics": tactics}


def _terms_of(rule: Callable[..., None]) -> Terms:
    return getattr(rule, "terms", Terms())


def _takes_target(function: Callable[..., Any]) -> bool:
    parameters = inspect.signature(function).parameters.values()
    required = sum(parameter.default is parameter.empty for parameter in parameters)
    if required not in (2, 3):
        raise TypeError(f"{function.__name__} should take (fight, actor) or (fight, actor, target)")
    return required == 3


def _move_for(rule: Callable[..., None]) -> Move:
    aim = _terms_of(rule).aim or (Aim.FOE if _takes_target(rule) else Aim.NOBODY)
    if (aim is Aim.NOBODY) == _takes_target(rule):
        raise TypeError(f"{rule.__name__} should take a target if it has an aim, and not otherwise")
    summary = " ".join((inspect.getdoc(rule) or "").partition("\n\n")[0].split())
    return Move(rule.__name__.replace("_", " ").strip(), summary, Action(number_of(rule)), aim)


def _with_target(function: Callable[..., Any]) -> Callable[..., Any]:
    def ignoring_it(fight: Any, actor: Any, target: Any) -> Any:
        return function(fight, actor)

    return function if _takes_target(function) else ignoring_it


def _always(fight: Any, actor: Any, target: Any) -> bool:
    return True


def _acting(rule: Callable[..., None], move: Move, others: Any) -> Any:
    number, title, is_told = move.action.number, move.name.capitalize(), move.name != "wait"

    def act(fight: Any, actor: Any, action: Action) -> None:
        if action.number != number:
            others(fight, actor, action)
            return
        if is_told:
            fight.tell(Used(actor, title, action.target))
        rule(fight, actor, _target_or_self(actor, action))

    return act


def _target_or_self(actor: Fighter, action: Action) -> Fighter:
    target = action.target
    return actor if target is None else _present(target)


def _present(fighter: Fighter) -> Fighter:
    """So that, compiled, a rule is given a fighter, and not one that may be None."""
    return fighter


def _no_act(fight: Any, actor: Any, action: Action) -> None:
    pass


def _refusing(allowed: Test, move: Move, others: Any) -> Any:
    number = move.action.number

    def refusal(fight: Any, actor: Any, action: Action) -> str | None:
        if action.number == number and not allowed(fight, actor, _target_or_self(actor, action)):
            return "{actor} cannot do that now"
        return others(fight, actor, action)  # type: ignore[no-any-return]

    return refusal


def _choosing(terms: Terms, move: Move, others: Any) -> Any:
    wanted = _with_target(terms.wanted or _always)
    is_open = terms.allowed if terms.allowed and not _takes_target(terms.allowed) else always_acts
    number, may_be_itself = move.action.number, move.aim is Aim.SELF_OR_ALLY
    has_aim = move.aim is not Aim.NOBODY

    def fits(fight: Any, actor: Any, target: Any, detail: int) -> bool:
        refused = fight.ruleset.refusal(fight, actor, Action(number, target if has_aim else None))
        return refused is None and bool(wanted(fight, actor, target))

    def at_nobody(fight: Any, actor: Any) -> Any:
        return Action(number) if fits(fight, actor, actor, 0) else others(fight, actor)

    def at_a_foe(fight: Any, actor: Any) -> Any:
        foe = choose_fitting_target(fight, actor, fits, 0) if is_open(fight, actor) else None
        return others(fight, actor) if foe is None else Action(number, foe)

    def at_the_weakest_ally(fight: Any, actor: Any) -> Any:
        weakest = None
        for ally in fight.side_of(actor):
            is_open = ally.in_fight and (may_be_itself or ally is not actor) and fits(fight, actor, ally, 0)
            if is_open and (weakest is None or ally.hp < weakest.hp):
                weakest = ally
        return others(fight, actor) if weakest is None else Action(number, weakest)

    return {Aim.NOBODY: at_nobody, Aim.FOE: at_a_foe}.get(move.aim, at_the_weakest_ally)


def _waiting(fight: Any, actor: Any) -> Any:
    return use(wait)
