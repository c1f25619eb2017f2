"""Fights for a party, made of the monsters that it may meet."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from affray import limits
from affray.campaign.campaign import Campaign
from affray.campaign.monsters import Monster, chosen_from
from affray.chances import percent
from affray.encounters.encounter import Encounter, numbered
from affray.encounters.files import Source
from affray.encounters.reading import without_encounter_keys
from affray.encounters.writing import as_text
from affray.engine.job import Job
from affray.engine.ranges import each_of_range
from affray.engine.results import Odds
from affray.errors import BadInput
from affray.kit import Sheet, Side
from affray.kit.levels import STANDARD
from affray.lab.check import length_findings
from affray.lab.difficulty import Goal, read_goal
from affray.lab.doomed import doomed_in
from affray.lab.executor import Executor, Options, execute
from affray.lab.lineup_search import Candidate, LineupSearch
from affray.lab.lineups import Shape
from affray.lab.ranges import TITLES, Range, range_as_json
from affray.lab.summary import Summary, basis_notes, chance_text, rounds_text
from affray.lab.threat import enemy_sheet
from affray.lab.tricks import Trick, trick_of
from affray.spelling import listing

MOST_OFFERED = 3
FIGHTS = 20_000
LEARNING_FOR_A_RANGE = 0.3
"""With a tenth, a party's fight often learns nothing, and shows no range where it has a wide one."""
FIGHTS_FOR_A_RANGE = 2_000


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    shape: str
    encounter: Encounter
    known_as: tuple[str, ...]
    usual_hp: tuple[int, ...]
    """Each enemy's name and HP in the bestiary."""
    goal: Goal
    odds: Odds
    range: Range
    tricks: list[Trick]

    @property
    def title(self) -> str:
        """For the GM."""
        return _listed(self.encounter.enemies)

    @property
    def reached(self) -> bool:
        return self.goal.is_met_by(self.odds)

    @property
    def doomed(self) -> list[str]:
        return [hero.name for hero in doomed_in(self.odds)]

    @property
    def source(self) -> Source:
        """An encounter file. A campaign's party is left out of it, so that it fights as it then stands."""
        tables = self.encounter.as_tables()
        if self.encounter.party:
            del tables["heroes"]
        return Source(self.encounter.name, as_text({key: value for key, value in tables.items() if value}))

    def as_json(self) -> dict[str, Any]:
        enemies = zip(self.encounter.enemies, self.usual_hp, strict=True)
        return self.odds.as_json() | {
            "name": self.encounter.name,
            "shape": self.shape,
            "enemies": [
                {"name": one.name, "count": one.count, "hp": one.hp, "usual_hp": hp} for one, hp in enemies
            ],
            "target": self.goal.target,
            "difficulty": self.goal.difficulty,
            "reached": self.reached,
            "range": range_as_json(self.range),
            "doomed": self.doomed,
            "tricks": [trick._asdict() for trick in self.tricks],
            "encounter": self.source.tables,
        }


def suggest(
    party: Campaign | Encounter,
    target: float | str | None = None,
    *,
    difficulty: str | None = None,
    among: str | Iterable[str] = (),
    monsters: Iterable[Monster | Mapping[str, Any]] | None = None,
    ruleset: str | None = None,
    **options: Unpack[Options],
) -> list[Suggestion]:
    """A few different fights, the best first, for a campaign's party or an encounter's heroes.

    They are made of `monsters`, else of the campaign's bestiary or the encounter's enemies, and `among`
    narrows those by name or tag. If none meets the goal, it gives the nearest, which is not `reached`.
    """
    goal = read_goal(target, difficulty)
    if isinstance(party, Campaign):
        system = party.bestiary.system_meant(ruleset)
        monsters = party.bestiary.monsters(system) if monsters is None else monsters
        party = party.encounters.party_alone(system)
    party = party.as_one_fight()
    listed = with_enemies_of(party, []) if monsters is None else monsters
    chosen = chosen_from(
        [each if isinstance(each, Monster) else Monster(dict(each)) for each in listed], among
    )
    return execute(lambda executor: _suggestions(executor, party, chosen, goal), options, None)


def with_enemies_of(encounter: Encounter, monsters: Sequence[Monster]) -> list[Monster]:
    """Its enemies take the place of monsters that are only on offer under the same names."""
    own = {monster.folded_name for monster in monsters if not monster.origin}
    enemies = [Monster(sheet.stated()) for sheet in encounter.enemies + encounter.secret]
    taken = {enemy.folded_name for enemy in enemies} - own
    return [each for each in enemies if each.folded_name in taken] + [
        each for each in monsters if each.folded_name not in taken
    ]


def _suggestions(
    executor: Executor, party: Encounter, monsters: Sequence[Monster], goal: Goal
) -> list[Suggestion]:
    sheets, tags, names = _able_to_fight(party, monsters)
    party = replace(party.played_by(executor.tactics), description="")
    search = LineupSearch(party, sheets, goal, executor.effort.seed, executor.threads, executor.job)
    alone = Executor(executor.effort, 1, executor.job, FIGHTS)

    def offer(choices: Sequence[Candidate]) -> Suggestion:
        first, *others = choices
        offers = [_with_range(replace(alone, job=Job(executor.job)), search, first, names)]
        if others and (offers[0].tricks or not offers[0].reached):
            offers.append(_with_range(replace(alone, job=Job(executor.job)), search, others[0], names))
        return min(offers, key=_drawbacks)

    waiting, offers = _shortlist(search, search.run(tags)), list[Suggestion]()
    while waiting and (wanted := MOST_OFFERED - sum(each.reached for each in offers)):
        offers += search.each("Trying other ways to play", offer, waiting[:wanted])
        del waiting[:wanted]
    offers.sort(key=_drawbacks)
    return [each for each in offers if each.reached] or offers[:1]


def _able_to_fight(
    party: Encounter, monsters: Sequence[Monster]
) -> tuple[list[Sheet], list[frozenset[str]], list[str]]:
    if not party.heroes:
        raise BadInput(f"{party.name} has no heroes to suggest a fight for")
    if sum(hero.count for hero in party.heroes) >= limits.FIGHTERS:
        raise BadInput(f"the heroes leave no room for an enemy: the limit is {limits.FIGHTERS} in a fight")
    sheets, tags, names, mistakes = [], [], [], []
    for monster in monsters:
        try:
            sheets.append(enemy_sheet(without_encounter_keys(monster.sheet), party))
            tags.append(frozenset(filter(None, [*map(str.casefold, monster.tags), monster.origin])))
            names.append(monster.name)
        except BadInput as mistake:
            mistakes.append(f": {mistake}")
    if not sheets:
        raise BadInput(f"there is no monster that can fight these heroes{''.join(mistakes[:1])}")
    return sheets, tags, names


def _shortlist(search: LineupSearch, found: Mapping[Shape, list[Candidate]]) -> list[list[Candidate]]:
    """For each offer, a line-up and any that could stand in for it. Where a shape cannot meet the goal,
    another is offered twice, with other monsters."""

    def kinds(one: Candidate) -> set[int]:
        return {group.monster for group in one.lineup}

    good = ([one for one in each if search.goal.is_met_by(one.odds)] for each in found.values())
    if not (shortlist := list(filter(None, good))):
        return [[min((one for each in found.values() for one in each), key=search.drawbacks)]]
    for each in shortlist:  # which grows meanwhile
        unlike = [one for one in each if kinds(one) != kinds(each[0])]
        if unlike and len(shortlist) < MOST_OFFERED:
            each[:] = [one for one in each if one not in unlike]
            shortlist.append(unlike)
    return shortlist


def _with_range(
    executor: Executor, search: LineupSearch, found: Candidate, names: Sequence[str]
) -> Suggestion:
    lineup, odds = search.corrected(found, lambda each: executor.odds(search.encounter(each)))
    encounter = search.encounter(lineup)
    by_standard, job = replace(encounter, levels=STANDARD), executor.job
    effort = replace(
        executor.effort,
        method="simulate",
        fights=FIGHTS_FOR_A_RANGE,
        learning=LEARNING_FOR_A_RANGE,
        habits=True,
    )
    standard = odds if encounter.levels == STANDARD else None
    parts = dict(each_of_range(by_standard, effort, search.threads, job, standard))
    tricks = search.each(
        "Looking for tricks", lambda side: trick_of(by_standard, side, parts, effort, job), [*Side]
    )
    careless, best = parts["heroes_careless"], parts["heroes_best"]
    if careless.outcomes["victory"] > best.outcomes["victory"]:  # which brief learning can fall short of
        parts["heroes_best"] = replace(careless, levels=best.levels, learned_from=best.learned_from)
    return Suggestion(
        shape=search.pool.shape_of(lineup).key,
        encounter=replace(encounter, name=_name_for(encounter)),
        known_as=tuple(names[group.monster] for group in search.in_order(lineup)),
        usual_hp=tuple(search.monsters[group.monster].hp for group in search.in_order(lineup)),
        goal=search.goal,
        odds=odds,
        range={
            part: odds if parts[part].levels == odds.levels else replace(parts[part], habits=None)
            for part in TITLES
        },
        tricks=[trick for trick in tricks if trick],
    )


def _drawbacks(one: Suggestion) -> tuple[float, ...]:
    miss = 0 if one.reached else abs(one.goal.error(one.odds))
    return miss, len(length_findings(one.odds)), len(one.doomed), len(one.tricks)


def _listed(sheets: Sequence[Sheet]) -> str:
    counts = Counter(sheet.name for sheet in sheets for _ in range(sheet.count))
    return listing((name + f" ×{count}" * (count > 1) for name, count in counts.items()), "and")


def _name_for(encounter: Encounter) -> str:
    """Players see it, so it names no enemy that could be hiding."""
    can_hide = encounter.ruleset.can_hide
    name = f"A fight for {_listed(encounter.heroes)}" if can_hide else _listed(encounter.enemies)
    return name if len(name) <= limits.NAME_LENGTH else f"{name[: limits.NAME_LENGTH - 1]}…"


def suggestion_summary(one: Suggestion, number: int, with_range: bool = True) -> Summary:
    enemies = zip(one.encounter.enemies, one.known_as, one.usual_hp, strict=True)
    rows = [
        [name, str(sheet.count), f"{sheet.hp:,}" + f" (usually {hp:,})" * (hp != sheet.hp)]
        for sheet, name, hp in enemies
    ]
    ways = ", ".join(
        f"{title} {percent(one.range[part].outcomes['victory'], 0)}" for part, title in TITLES.items()
    )
    notes = [
        f"Victory {chance_text(one.odds)}; nobody falls {percent(one.odds.nobody_falls)}; "
        f"rounds {rounds_text(one.odds)}.",
        *[f"Range: {ways}."] * with_range,
        *[f"Likely to fall even if the party wins: {listing(one.doomed, 'and')}."] * bool(one.doomed),
        *(
            f"It hangs on {trick.fighter}'s {trick.move}: with the {trick.side} at their best, victory is "
            f"{percent(trick.victory_with, 0)} with it and {percent(trick.victory_without, 0)} without."
            for trick in one.tricks
        ),
        *(finding.message for finding in length_findings(one.odds)),
    ]
    header = ["Enemy", "Count", "Wounds" if one.encounter.ruleset.wounds else "HP"]
    return Summary(f"{number}. A {one.shape}: {one.title}", [header, *rows], notes)


def suggestions_summary(suggestions: Sequence[Suggestion]) -> Summary:
    """What holds for all of them."""
    first = suggestions[0]
    names = [sheet.name for sheet in first.encounter.heroes for _ in range(sheet.count)]
    heroes = listing(numbered(names), "and")
    notes = basis_notes([one.odds for one in suggestions])
    notes.append("Best play in a range is learned briefly: the true range is at least as wide.")
    if first.reached:
        return Summary(f"For {heroes}: {first.goal}", notes=notes)
    advice = "stronger" if first.goal.error(first.odds) > 0 else "weaker"
    why = f"The nearest is shown. Allow more kinds of monster, or {advice} ones."
    return Summary(f"For {heroes}, no line-up of these monsters gives {first.goal}", notes=[why, *notes])
