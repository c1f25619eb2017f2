"""The forms for suggesting a fight and for a tournament, which can also draw on the party and the bestiary."""

from affray.errors import BadInput
from affray.lab.builds import stats_for_sale
from affray.lab.difficulty import DIFFICULTIES, USUAL_DIFFICULTY
from affray.lab.entrants import Entrants, entrants_in_campaign
from affray.lab.portable import PortableEncounter
from affray.lab.suggest import with_enemies_of
from affray.plugins.catalogue import ruleset_ids, ruleset_named
from affray.spelling import quoted
from affray.web.lab import choosing_tasks
from affray.web.lab.context import Ask, Context
from affray.web.lab.runs import Question
from affray.web.lab.subjects import Subjects, campaign_key
from affray.web.widgets import text

THE_ENCOUNTER, BY_TARGET = "encounter", "target"
INSTEAD, ON_TOP = "instead", "on top"


def suggest_form(context: Context) -> Ask:
    def ask(subjects: Subjects) -> Question:
        keys: list[str] = []
        if heroes.value == THE_ENCOUNTER:
            party, keys = subjects.prepare(context.subject, context.with_party), [context.subject]
        else:
            system = ruleset_named(heroes.value.partition("/")[2])
            party = subjects.encounters.party_alone(system).played_by(subjects.levels)
        monsters = with_enemies_of(party, subjects.encounters.bestiary.monsters(party.ruleset))
        goal = {"target": target.value} if difficulty.value == BY_TARGET else {"difficulty": difficulty.value}
        asked = goal | {"among": among.value, "seed": _whole(seed.value, "the seed") or 0}
        arguments = PortableEncounter.of(party.as_one_fight()), monsters, asked
        return Question(choosing_tasks.suggesting, (), arguments, (*keys, campaign_key(party.ruleset.id)))

    fields = context.fields
    choices = _parties(context) | {THE_ENCOUNTER: f"The heroes of {context.encounter.name}"}
    heroes = fields.choice("For", choices, next(iter(choices))).classes("subject")
    goals = {key: key.capitalize() for key in DIFFICULTIES} | {BY_TARGET: "A chance of victory"}
    difficulty = fields.choice("Difficulty", goals, USUAL_DIFFICULTY)
    target = fields.entry("Victory", "70%").classes("narrow")
    target.bind_visibility_from(difficulty, "value", value=BY_TARGET)
    among = fields.entry("From").props('placeholder="any, or names and tags"').classes("grow")
    seed = fields.entry("Seed", "0").classes("narrow")
    return ask


def tournament_form(context: Context) -> Ask:
    def entrants_in(subjects: Subjects) -> tuple[Entrants, str]:
        if who.value == THE_ENCOUNTER:
            return Entrants.in_encounter(
                subjects.prepare(context.subject, context.with_party)
            ), context.subject
        kind, _, ruleset_id = who.value.partition("/")
        named = [among.value] * (kind == "bestiary" or bool(among.value.strip()))
        found = entrants_in_campaign(subjects.encounters, ruleset_named(ruleset_id), named, kind == "party")
        return found, campaign_key(ruleset_id, *named)

    def ask(subjects: Subjects) -> Question:
        entrants, key = entrants_in(subjects)
        spend = _whole(points.value, "the points to spend")
        asked = {"spend": spend, "on": stats.value, "on_top": spend is not None and way.value == ON_TOP}
        arena = PortableEncounter.of(entrants.arena.played_by(subjects.levels))
        arguments = arena, entrants.sheets, entrants.notes, asked
        return Question(choosing_tasks.playing_tournament, (), arguments, (key,))

    def show_stats() -> None:
        ruleset = ruleset_named(who.value.partition("/")[2] or context.encounter.ruleset.id)
        for_sale.text = f"Points can buy {', '.join(stats_for_sale(ruleset))}."
        among.visible = who.value != THE_ENCOUNTER

    fields = context.fields
    bestiaries = {
        f"bestiary/{each}": f"The bestiary ({ruleset_named(each).name})" for each in _systems(context)
    }
    choices = {THE_ENCOUNTER: f"Everyone in {context.encounter.name}"} | _parties(context) | bestiaries
    who = fields.choice("Entrants", choices, THE_ENCOUNTER).classes("subject")
    among = fields.entry("Monsters").props('placeholder="names and tags"')
    points = fields.entry("Points to spend").classes("narrow")
    stats = fields.entry("On").props('placeholder="stats, with commas between"').classes("grow")
    ways = {INSTEAD: "replace the stats", ON_TOP: "add to the stats"}
    way = fields.choice("The points", ways, INSTEAD).bind_visibility_from(points, "value", bool)
    for_sale = text("p.note.help.last").bind_visibility_from(points, "value", bool)
    who.on_value_change(show_stats)
    show_stats()
    return ask


def _systems(context: Context) -> list[str]:
    in_use = [*context.subjects.encounters.bestiary.systems_in_use(), context.encounter.ruleset.id]
    return [each for each in dict.fromkeys(in_use) if each in ruleset_ids()]


def _parties(context: Context) -> dict[str, str]:
    played = {hero.ruleset for hero in context.subjects.encounters.party.heroes()}
    return {
        f"party/{each}": f"The party ({ruleset_named(each).name})"
        for each in _systems(context)
        if each in played
    }


def _whole(typed: str, what: str) -> int | None:
    try:
        return int(typed) if typed.strip() else None
    except ValueError:
        raise BadInput(f"{what} should be a whole number, not {quoted(typed)}") from None
