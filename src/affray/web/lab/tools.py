"""The Lab page's tools. A new one is a task in `tasks`, a form here, and a line in `TOOLS`."""

from collections.abc import Callable
from typing import NamedTuple

from affray.errors import AffrayError
from affray.lab.parameters import Parameter, usual_parameter
from affray.lab.tune import TunedChance
from affray.lab.variations import suggested_values, value_text
from affray.web.lab import tasks
from affray.web.lab.choosing_forms import suggest_form, tournament_form
from affray.web.lab.context import Ask, Context
from affray.web.lab.runs import Question
from affray.web.lab.subjects import Subjects
from affray.web.lab.tasks import Task
from affray.web.widgets import text

OTHER_SUBJECT = "With"
"""The label of a form's choice of a second encounter."""


class Tool(NamedTuple):
    title: str
    help: str
    form: Callable[[Context], Ask]
    button: str = ""
    """With none, it runs as soon as it is opened, and again whenever its encounter changes."""
    takes_adventures: bool = True


def _no_form(task: Task) -> Callable[[Context], Ask]:
    return lambda context: lambda _: Question(task, (context.subject,))


def _sweep_form(context: Context) -> Ask:
    fields, encounter = context.fields, context.encounter
    first = fields.variation(encounter, ("Vary", "Values"), suggested_values, usual_parameter(encounter).name)
    second = fields.variation(encounter, ("And", "Its values"), suggested_values)
    return lambda _: Question(tasks.sweeping, (context.subject,), (first() + second(),))


def _tune_form(context: Context) -> Ask:
    def unless_a_number(parameter: Parameter) -> str:
        return "" if parameter.whole_numbers else suggested_values(parameter)

    def ask(subjects: Subjects) -> Question:
        written = subjects.source(context.subject, context.with_party).text
        arguments = written, target.value, first() + second(), aim.value
        return Question(tasks.tuning, (context.subject,), arguments)

    fields, encounter = context.fields, context.encounter
    first = fields.variation(
        encounter, ("Change", "Values to try"), unless_a_number, if_none="every enemy's HP"
    )
    second = fields.variation(encounter, ("And", "Its values"), unless_a_number)
    aim = fields.choice(
        "Aim at", {each.key: str(each) for each in TunedChance}, TunedChance.VICTORY.key
    ).classes("level")
    target = fields.entry("A chance of", "75%").classes("narrow")
    return ask


def _compare_form(context: Context) -> Ask:
    def present(parameter: Parameter) -> str:
        return "" if parameter.value is None else value_text(parameter.value)

    def ask(_: Subjects) -> Question:
        return Question(tasks.comparing, (context.subject, other.value), (change() if change else [],))

    other, change = context.fields.choice(OTHER_SUBJECT, context.subjects.titles, context.subject), None
    other.classes("subject").on_value_change(context.redraw)
    try:
        second = context.subjects.prepare(other.value, context.with_party)
        change = context.fields.variation(
            second, ("In which", "Is"), present, if_none=f"no change to {second.name}"
        )
    except AffrayError as error:
        text("p.mistake", str(error))
    return ask


TOOLS = {
    "report": Tool("Report", "", _no_form(tasks.reporting)),
    "sweep": Tool(
        "Sweep",
        "The odds for each value of one or two things. Write values as 14..20, 10..50..5 or 0,5,15.",
        _sweep_form,
        "Run the sweep",
    ),
    "tune": Tool(
        "Tune",
        "The values that bring a chance nearest to a target. For a number, you need not say which to try.",
        _tune_form,
        "Find the values",
    ),
    "compare": Tool(
        "Compare",
        "This encounter against another, or against itself with a change.",
        _compare_form,
        "Compare them",
    ),
    "moves": Tool(
        "Moves",
        "What each move is worth: how much a side loses when it must play its best without it.",
        _no_form(tasks.weighing_moves),
        "Weigh the moves",
        takes_adventures=False,
    ),
    "rulings": Tool("Our rulings", "", _no_form(tasks.weighing_rulings)),
    "suggest": Tool(
        "Suggest",
        "A few different fights, made from the bestiary. Another seed gives others.",
        suggest_form,
        "Suggest fights",
    ),
    "tournament": Tool(
        "Tournament",
        "Each entrant alone against each other. With points to spend, each first finds its strongest build.",
        tournament_form,
        "Play the tournament",
    ),
}
