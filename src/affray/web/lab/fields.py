"""The fields of a tool's form. What is typed in them is remembered, so a form can be drawn again at any time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nicegui import ui

from affray import limits
from affray.encounters.encounter import Encounter
from affray.lab.parameters import Parameter, parameters_in
from affray.lab.variations import value_text
from affray.web.widgets import box, field, menu, text


@dataclass
class Fields:
    memory: dict[str, Any]
    """By label."""
    submit: Callable[[], Any]

    def entry(self, label: str, usual: str = "") -> ui.input:
        entry = field(label, self.memory.setdefault(label, usual), on_enter=self.submit)
        return entry.on_value_change(lambda event: self.memory.update({label: event.value}))

    def choice(self, label: str, choices: Mapping[str, str], usual: str | None, **options: Any) -> ui.select:
        """With a search box."""
        if self.memory.get(label, "") not in ({*choices, None} if options.get("clearable") else choices):
            self.memory[label] = usual
        chooser = menu(label, dict(choices), self.memory[label], with_input=True, **options)
        return chooser.on_value_change(lambda event: self.memory.update({label: event.value}))

    def variation(
        self,
        encounter: Encounter,
        labels: Sequence[str],
        suggest: Callable[[Parameter], str],
        usual: str | None = None,
        if_none: str = "nothing",
    ) -> Callable[[], list[str]]:
        """A parameter and its values, under those two `labels`. Gives them as the lab reads them, if chosen."""
        parameters = {parameter.name: parameter for parameter in parameters_in(encounter)}
        remembered = self.memory.get(labels[0])

        def show(with_suggestion: bool) -> None:
            parameter = parameters.get(name.value)
            if with_suggestion:
                values.value = suggest(parameter) if parameter else ""
            values.set_enabled(parameter is not None)
            name.props["placeholder"] = "" if parameter else if_none
            meaning.text = _meaning(parameter) if parameter else ""

        with box(".variation"):
            name = self.choice(labels[0], {each: each for each in parameters}, usual, clearable=True)
            values, meaning = self.entry(labels[1]), text("p.note")
        name.on_value_change(lambda: show(with_suggestion=True))
        show(with_suggestion=name.value != remembered)
        return lambda: [name.value + f"={values.value}" * bool(values.value.strip())] if name.value else []


def _meaning(parameter: Parameter) -> str:
    description, legal = parameter.field and parameter.field.description, parameter.whole_numbers
    bounds = f" It can be from {legal[0]:,} to {legal[-1]:,}." if legal and legal[-1] < limits.STAT else ""
    return f"Now {value_text(parameter.value)}" + f" ({description})" * bool(description) + f".{bounds}"
