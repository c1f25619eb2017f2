"""Asking a person: with completion and history at a terminal, and line by line from a pipe."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from affray.cli.display import is_interactive
from affray.cli.output import complain, printable
from affray.errors import BadInput
from affray.referee.log import Request

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession


class Prompts:
    """Each method raises EOFError when there is no more input."""

    @cached_property
    def _session(self) -> "PromptSession[str]":
        from prompt_toolkit import PromptSession

        return PromptSession(reserve_space_for_menu=6)

    def ask(self, question: str, completions: Mapping[str, str] | None = None) -> str:
        """`completions` maps each whole answer to its help."""
        if not is_interactive():
            answer = input(question)
            print(printable(answer))
            return answer.strip()
        from prompt_toolkit.completion import WordCompleter

        completions = completions or {}
        completer = WordCompleter(list(completions), ignore_case=True, meta_dict=completions, sentence=True)
        return self._session.prompt(question, completer=completer).strip()

    def ask_for_roll(self, request: Request) -> str:
        who = request.who or "The GM"
        return self.ask(
            f"{who} rolls {request.notation} for {request.why}{request.progress} ({request.face_ranges}): "
        )

    def roll(self, request: Request, mistake: BadInput | None) -> str | None:
        if mistake:
            complain(mistake)
        answer = self.ask_for_roll(request)
        return None if answer.casefold() == "roll" else answer
