"""The odds from where an open fight stands, and after each action."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from affray.campaign.positions import Moment, Position
from affray.engine.effort import Effort
from affray.engine.estimate import STAGES, Estimate
from affray.engine.job import Job
from affray.engine.odds import work_out_from
from affray.engine.results import Odds
from affray.errors import Illegal
from affray.kit import Fighter
from affray.kit.levels import STANDARD, Levels
from affray.play.advice import Assumptions
from affray.play.fight import FightInPlay
from affray.referee.choices import Option, legal_options

MOMENTS_CHARTED = 120
WORK_FOR_ALL_OPTIONS = 8  # times a stage's


class Forecast(NamedTuple):
    entry: int
    """The moment of the fight that it is for."""
    option: str | None
    """The action that is taken first, or None if tactics choose that too."""
    odds: Odds


def forecast_fight(
    job: Job, assumptions: Assumptions, now: int, positions: Mapping[int, Position]
) -> Iterator[list[Forecast]]:
    """For the position `now` and each action in it, and roughly for the other positions."""
    game, adviser = positions[now].game(), assumptions.adviser()
    whole, is_best = Estimate(game.fight, job, adviser), assumptions.levels.anyone_is_best
    if rough := whole.rough():
        yield [Forecast(now, None, rough)]
    is_solved = is_best and whole.solve() is not None  # which spares the learning
    yield [Forecast(now, None, whole.refine(*STAGES[0]))]
    legal = legal_options(game.fight) if game.actor else []
    options: dict[str | None, Estimate] = {
        str(option): Estimate(replace(game.fight, plan=option.action), job, adviser) for option in legal
    }
    for estimate in options.values() if is_solved else ():
        estimate.solve()

    def refine_options(fights: int, work: int) -> list[Forecast]:
        share = min(work, WORK_FOR_ALL_OPTIONS * work // max(1, len(options)))
        return [Forecast(now, option, estimate.refine(fights, share)) for option, estimate in options.items()]

    yield refine_options(*STAGES[0])
    for entry in sorted(positions.keys() - {now}, reverse=True):
        earlier = Estimate(positions[entry].game().fight, job, adviser)
        if not is_best:
            yield [Forecast(entry, None, earlier.refine(*STAGES[0]))]
        elif is_solved and (solved := earlier.solve()):  # what is learned does not fit an earlier state
            yield [Forecast(entry, None, solved)]
    if not is_best and (exact := whole.solve()):
        yield [Forecast(now, None, exact)]
        yield [Forecast(now, option, odds) for option, each in options.items() if (odds := each.solve())]
    for stage in STAGES[1:]:
        yield [Forecast(now, None, whole.refine(*stage)), *refine_options(*stage)]


def best_option(by_option: Mapping[str, Odds], for_heroes: bool) -> str | None:
    """An action is best only if it beats every other by more than their margins together."""
    worth = {
        option: odds.outcomes["victory"] * (1 if for_heroes else -1) for option, odds in by_option.items()
    }
    leader = max(worth, key=lambda option: worth[option] - by_option[option].margin, default=None)
    rivals = [worth[option] + odds.margin + 1e-9 for option, odds in by_option.items() if option != leader]
    return leader if leader and rivals and worth[leader] - by_option[leader].margin > max(rivals) else None


def chance_to_survive(odds: Odds, name: str) -> float:
    own = next(fighter for fighter in odds.fighters if fighter.name == name)
    return min(1, own.standing + own.fled)


class RunningForecast:
    """What is known so far of a fight's odds. A front end has `forecast_fight` work them out in the background."""

    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self.by_entry: dict[int, Odds] = {}
        self.by_option: dict[str, Odds] = {}
        self.failure = ""
        self.levels = STANDARD
        self._revision = ""

    @property
    def now(self) -> Odds | None:
        return self.by_entry.get(self.moments[-1].entry) if self.moments else None

    @property
    def latest(self) -> Odds | None:
        return next(
            (self.by_entry[entry] for entry, _ in reversed(self.moments) if entry in self.by_entry), None
        )

    def follow(self, fight: FightInPlay) -> tuple[Assumptions, int, dict[int, Position]] | None:
        """The arguments for `forecast_fight`, if the fight has moved on. Earlier news must then stop."""
        levels = fight.levels_in_odds()
        if (self._revision, self.levels) == (fight.revision, levels):
            return None
        if levels != self.levels:
            self.levels, self.by_entry = levels, {}
        self._revision, self.by_option = fight.revision, {}
        self.failure = "There are no odds while its rules cannot be used." * bool(fight.needs)
        self.moments = [] if fight.needs else fight.saved.moments(MOMENTS_CHARTED)
        self.by_entry = {entry: self.by_entry[entry] for entry, _ in self.moments if entry in self.by_entry}
        if not self.moments:
            return None
        wanted = [moment for moment in self.moments[:-1] if moment.entry not in self.by_entry] + self.moments[
            -1:
        ]
        positions = {moment.entry: fight.saved.position_at(moment) for moment in wanted}
        return fight.assumptions(), wanted[-1].entry, positions

    def hear(self, news: Iterable[Forecast]) -> None:
        for entry, option, odds in news:
            if option is None:
                self.by_entry[entry] = odds
            else:
                self.by_option[option] = odds


class OddsFromHere(NamedTuple):
    odds: Odds
    actor: Fighter | None
    by_option: dict[str, Odds]
    """If the actor takes that action first."""

    @property
    def best(self) -> str | None:
        return best_option(self.by_option, self.actor.is_hero) if self.actor else None

    def as_json(self) -> dict[str, Any]:
        actor, best = self.actor, self.best
        actions = [
            {"action": option, "best": option == best, "survives": chance_to_survive(odds, actor.name)}
            | odds.as_json()
            for option, odds in self.by_option.items()
            if actor
        ]
        return self.odds.as_json() | {"turn": actor and actor.name, "actions": actions}


def position_of(fight: FightInPlay) -> Position:
    """Where it stands or, if a roll or an answer is awaited, where it stood before that step."""
    fight.saved.require_playable()
    if fight.awaited is None:
        raise Illegal(f"fight {fight.id} is over")
    return fight.saved.position_at(fight.saved.moments(1)[0])


def odds_from(
    position: Position, effort: Effort, threads: int, job: Job, levels: Levels = STANDARD
) -> OddsFromHere:
    """Each action is worked out by the method that served for the whole, and on a share of its fights."""
    game = position.game()
    whole = replace(
        work_out_from(game.fight, effort, threads, job, levels), left_out=[one.name for one in game.secret]
    )
    options = legal_options(game.fight) if game.actor else []
    if whole.fights:
        share = WORK_FOR_ALL_OPTIONS * whole.fights // max(WORK_FOR_ALL_OPTIONS, len(options))
        effort = replace(effort, method="simulate", fights=effort.fights or max(1, share))
    adviser = Assumptions(levels, fight=0, edition=object()).adviser()

    def after(option: Option) -> Odds:
        planned = replace(game.fight, plan=option.action)
        if whole.learned_from and effort.fights:  # tactics are learned once, for all the actions
            return Estimate(planned, job, adviser).refine(effort.fights, STAGES[-1][1])
        return work_out_from(planned, effort, threads, job, levels)

    by_option = {str(option): replace(after(option), left_out=whole.left_out) for option in options}
    return OddsFromHere(whole, game.actor, by_option)
