"""Reading an adventure's steps, and writing out those that name an encounter."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from affray import limits
from affray.encounters.adventure import Adventure, Step
from affray.encounters.encounter import Encounter
from affray.encounters.forms import all_mistakes, read_form
from affray.encounters.reading import (
    Outline,
    StepOutline,
    outline_of,
    read_outline,
    read_setting,
    read_sheet,
    require_known_favourites,
    without_absent_favourite,
)
from affray.encounters.settings import house_rules_over, merged
from affray.errors import BadInput, mistakes_in
from affray.kit import Ruleset, Side
from affray.kit.forms import MISTAKES_SHOWN, fold_keys
from affray.spelling import quoted

FindEncounter = Callable[[str], Mapping[str, Any] | None]
"""From what a step names to that encounter's tables, with its name. None leaves the step as it is."""


def read_adventure(ruleset: Ruleset, outline: Outline, untitled: str, fresh: bool) -> Adventure:
    if outline.enemies:
        raise BadInput("there are both enemies and steps: in an adventure, enemies belong to a step")
    setting = read_setting(ruleset, outline, untitled)
    heroes = tuple(
        read_sheet(ruleset, setting.rules, Side.HEROES, table, number)
        for number, table in enumerate(outline.heroes, 1)
    )
    steps, mistakes = list[Step](), list[str]()
    for number, table in enumerate(outline.steps or (), 1):
        try:
            with mistakes_in(f"step {number}"):
                steps.append(_read_step(ruleset, outline, read_form(StepOutline, table)))
                if fresh and heroes and (encounter := steps[-1].encounter):
                    require_known_favourites(encounter.enemies + encounter.secret, heroes)
        except BadInput as error:
            mistakes += str(error).splitlines()
        if sum(step.repeat for step in steps if step.encounter) > limits.FIGHTS_IN_AN_ADVENTURE:
            raise BadInput(
                f"there are too many fights: the limit is {limits.FIGHTS_IN_AN_ADVENTURE} in an adventure"
            )
        if len(mistakes) > MISTAKES_SHOWN:
            break
    if mistakes:
        raise all_mistakes(mistakes)
    if not (fought := [step.encounter for step in steps if step.encounter]):
        raise BadInput("there is no fight: add a step with enemies, under [[steps]]")
    enemies = tuple(sheet for encounter in fought for sheet in encounter.enemies)
    secret = tuple(sheet for encounter in fought for sheet in encounter.secret)
    if fresh:
        require_known_favourites(heroes, enemies + secret)
    whole = replace(setting, heroes=heroes, enemies=enemies, secret=secret)
    return Adventure(**vars(whole), steps=tuple(steps))


def _read_step(ruleset: Ruleset, whole: Outline, step: StepOutline) -> Step:
    if step.encounter is not None and not (step.rest or step.enemies):
        raise BadInput(f"there is no encounter {quoted(step.encounter)} to be found from here")
    if step.rest + bool(step.enemies) + (step.encounter is not None) != 1:
        raise BadInput('give it just one of enemies, encounter = "a name or a file", or rest = true')
    if step.rest:
        if step.scene or step.house_rules:
            raise BadInput("a rest has no scene or house rules")
        return Step(step.name or "")
    own = {
        "steps": None,
        "name": step.name,
        "description": step.description,
        "enemies": step.enemies,
        "scene": merged(whole.scene, step.scene),
        "house_rules": house_rules_over(ruleset, whole.house_rules, step.house_rules),
    }
    # The heroes are read too, since their sheets must fit this step's house rules.
    encounter: Encounter = read_outline(ruleset, whole.model_copy(update=own), fresh=False)
    changes = {key: table for key in ("scene", "house_rules") if (table := getattr(step, key))}
    return Step(step.name or "", step.repeat, replace(encounter, heroes=()), changes)


def with_encounters_written_out(
    tables: Mapping[str, Any], find: FindEncounter, party: Collection[str] = ()
) -> dict[str, Any]:
    """A step that names an encounter is given its enemies, scene and house rules, under the step's own.

    `party` has the names of those who fight, if the adventure has no heroes.
    """
    if "steps" not in tables:
        return dict(tables)
    ruleset, outline = outline_of(tables)
    heroes = [str(fold_keys(hero).get("name")) for hero in outline.heroes] or party

    def written_out(table: dict[str, Any]) -> dict[str, Any]:
        step = read_form(StepOutline, table)
        if step.encounter is None or step.rest or step.enemies or (found := find(step.encounter)) is None:
            return table
        its_ruleset, its = outline_of(found)
        if its.steps is not None:
            raise BadInput(f"{quoted(step.encounter)} is an adventure: a step can name only an encounter")
        if its_ruleset.id != ruleset.id:
            raise BadInput(f"{quoted(step.encounter)} is for {its_ruleset.name}, and not for {ruleset.name}")
        taken = {
            "scene": merged(its.scene, step.scene),
            "house_rules": house_rules_over(ruleset, its.house_rules, step.house_rules),
            "enemies": [without_absent_favourite(ruleset, enemy, heroes) for enemy in its.enemies],
        }
        own = {key: value for key, value in step.stated().items() if key not in ("encounter", *taken)}
        return {"name": its.name, **own, **{key: value for key, value in taken.items() if value}}

    steps = []
    for number, table in enumerate(outline.steps or (), 1):
        with mistakes_in(f"step {number}"):
            steps.append(written_out(table))
    return {**tables, "steps": steps}
