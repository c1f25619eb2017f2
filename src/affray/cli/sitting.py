"""A sitting: a person playing a saved fight at the prompt."""

import shlex
from collections.abc import Callable
from contextlib import suppress

from affray.campaign.fights import SavedFight
from affray.cli import gm
from affray.cli.output import complain, say, say_table
from affray.cli.prompts import Prompts
from affray.cli.screen import options_text, show_fighters, show_lines, show_ties, show_what_is_next
from affray.errors import AffrayError, BadInput, CannotStore, Illegal, Stale
from affray.kit import Side, look_up
from affray.referee import steps
from affray.referee.choices import legal_options
from affray.referee.runner import OwnDice
from affray.referee.view import Line

SIDES = {"enemies": {Side.ENEMIES}, "heroes": {Side.HEROES}, "both": set(Side), "none": set()}

HELP = {
    "auto": "leave this turn to standard tactics",
    "tactics": "tactics enemies, heroes, both or none: who plays itself from now on",
    "undo": "take back the last action",
    "redo": "put back what was undone",
    "show": "show the order, health and ailments",
    "gm": "the GM's hand, such as: gm heal Ash 5. For the list: gm --help",
    "help": "show this",
    "quit": "stop for now; the fight is saved",
}


class Sitting:
    def __init__(self, fight: SavedFight, tactics: str, typed: bool) -> None:
        self.fight, self.autopilot = fight, steps.Autopilot(SIDES[tactics])
        self.prompts = Prompts()
        self.shown_revision = ""
        if typed:
            fight.set_own_dice(OwnDice(everyone=True))

    def play(self) -> None:
        fight = self.fight
        fight.require_playable()
        say(f"Fight {fight.id}: {fight.name} ({fight.game.ruleset.name}). Type help for help.", "bold")
        show_lines(fight.view(last=5).log)
        try:
            while not fight.game.is_finished:
                self.go_on()
        except (EOFError, KeyboardInterrupt):
            say(f"\nSaved. To go on: affray play --fight {fight.id}")
            return
        show_fighters(fight.view(last=0))
        show_what_is_next(fight)
        say(f"To take back the last action: affray undo --fight {fight.id}", "dim")

    def go_on(self) -> None:
        fight = self.fight
        if not fight.waits_for and (order := self.autopilot.order(fight.game, fight.stream)):
            with suppress(Stale):
                show_lines(fight.do(order))
            fight.reload()
            return
        try:
            self.ask()
        except CannotStore:
            raise
        except AffrayError as error:
            complain(error)
            self.fight.reload()

    def is_automatic(self) -> bool:
        actor = self.fight.game.actor
        return actor is not None and actor.side in self.autopilot.sides and not self.fight.waits_for

    def ask(self) -> None:
        fight, game = self.fight, self.fight.game
        if fight.waits_for:
            answer = self.prompts.ask_for_roll(fight.waits_for)
            if not self.obey(answer):
                show_lines(fight.roll([None if answer.casefold() in ("roll", "auto") else answer]))
            return
        if self.shown_revision != fight.revision:
            self.shown_revision = fight.revision
            show_fighters(fight.view(last=0))
            say(
                f"Can do: {options_text(game)}"
                if game.actor
                else f"{steps.verdict_wanted(game)} (gm reveal, gm end)"
            )
        options = (
            {str(option): option.move.help for option in legal_options(game.fight)} if game.actor else {}
        )
        answer = self.prompts.ask(f"{game.actor.name if game.actor else 'GM'}> ", options | HELP)
        if answer.casefold() == "auto":
            show_lines(fight.do(steps.auto()))
        elif answer and not self.obey(answer):
            show_lines(fight.do(steps.order_for(game, answer)))

    def obey(self, answer: str) -> bool:
        """Carry out what is not an action or a roll. False if the answer is none of these."""
        word, _, rest = answer.partition(" ")
        match word.casefold(), rest.strip():
            case ("quit" | "exit" | "q", ""):
                raise EOFError
            case ("help" | "?", _):
                self.show_help()
            case ("show", ""):
                show_fighters(self.fight.view(last=0))
                show_ties(self.fight.view(last=0))
            case ("undo", ""):
                self.back_to_a_choice(self.fight.undo)
            case ("redo", ""):
                self.back_to_a_choice(self.fight.redo)
            case ("tactics", sides):
                self.autopilot.sides = look_up(sides, SIDES, "side")
            case ("gm", words):
                self.use_hand(words)
            case _:
                return False
        return True

    def back_to_a_choice(self, move: Callable[[], list[Line]]) -> None:
        """Past the turns of tactics, which would otherwise just play them again."""
        show_lines(move())
        with suppress(Illegal):
            while self.is_automatic():
                show_lines(move())

    def use_hand(self, words: str) -> None:
        splitter = shlex.shlex(words, posix=True)
        splitter.whitespace_split, splitter.commenters, splitter.quotes = (
            True,
            "",
            '"',
        )  # names have apostrophes
        try:
            arguments = list(splitter)
        except ValueError:
            raise BadInput("a quotation mark is not closed") from None
        with suppress(SystemExit):
            gm.app(arguments or ["--help"], prog_name="gm", obj=self.fight)

    def show_help(self) -> None:
        game = self.fight.game
        if self.fight.waits_for:
            say("Type what the dice show, such as 4, 3+4 or 07, or type roll to have them rolled for you.")
        moves = (
            {option.move.name: option.move.help for option in legal_options(game.fight)} if game.actor else {}
        )
        say_table([("Type", ""), *({} if self.fight.waits_for else moves).items(), *HELP.items()])
        say("Name a target after the action. The start of a name is enough, and Tab completes.", "dim")
