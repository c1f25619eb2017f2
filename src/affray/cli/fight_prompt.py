"""A person playing a saved fight at the prompt."""

from collections.abc import Mapping
from contextlib import suppress

from affray.cli import gm
from affray.cli.display import (
    go_back,
    moves_text,
    show_fighters,
    show_kept_rules,
    show_lines,
    show_orders,
    show_result,
    show_ties,
    show_what_is_next,
)
from affray.cli.output import complain, say, say_table
from affray.cli.prompts import Prompts
from affray.errors import AffrayError, CannotStore, Illegal
from affray.kit import Side
from affray.kit.levels import Level
from affray.play.answers import Answer, LeaveAnswer, TakeBackAnswer
from affray.play.campaign import CampaignInPlay
from affray.play.commands import Act, Auto, Roll, SetLevel, SetRealDice, SetTactics, play_turn_at
from affray.play.fight import Command, FightInPlay
from affray.play.seats import GM
from affray.play.settings import levels_named
from affray.play.undoing import Redo, Undo
from affray.play.views import Awaited
from affray.play.words import split_words
from affray.referee.questions import Question
from affray.spelling import listing

HELP = {
    "auto": "leave this turn to standard tactics, or with auto best or auto careless, to that level",
    "tactics": "tactics enemies, heroes, both or none: who plays itself from now on; then a level, if you like",
    "always": "always and an answer: whoever is up gives it from now on without being asked",
    "ask": "ask and a fighter: take back its standing answers",
    "undo": "take back the last action",
    "redo": "put back what was undone",
    "show": "show the order, health and ailments",
    "gm": "the GM's hand, such as: gm heal Ash 5. For the list: gm --help",
    "help": "show this",
    "quit": "stop for now; the fight is saved",
}


class FightPrompt:
    def __init__(
        self,
        in_play: CampaignInPlay,
        fight: FightInPlay,
        tactics: str | None,
        levels: Mapping[str, str],
        typed: bool,
    ) -> None:
        self.in_play, self.fight, self.prompts = in_play, fight, Prompts()
        self.shown_revision = ""
        if fight.needs:
            raise Illegal(f"{fight.needs}. To give it up, and free its heroes: affray gm abandon")
        fight.usual_levels = {Side.ENEMIES: Level.STANDARD}
        if tactics:
            fight.do(GM, SetTactics(tactics))
        for side, level in levels_named(levels).items():
            fight.do(GM, SetLevel(side, level))
        if typed:
            fight.do(GM, SetRealDice(on=True))

    def play(self) -> FightInPlay:
        """The result is the fight that it ended in: an earlier one, if this was taken back."""
        fight = self.fight
        say(f"Fight {fight.id}: {fight.name} ({fight.ruleset.name}). Type help for help.", "bold")
        show_kept_rules(fight)
        show_lines(fight.view(GM, entries=5).view.log)
        try:
            while awaited := (fight := self.fight).awaited:
                if fight.needs_nobody():
                    show_result(fight.play_next())
                else:
                    self.take_an_answer(awaited)
        except (EOFError, KeyboardInterrupt):
            say(f"\nSaved. To go on: affray play --fight {fight.id}")
            return fight
        show_fighters(fight.view(GM).view)
        show_what_is_next(fight)
        say(f"To take back the last action: affray undo --fight {fight.id}", "dim")
        return fight

    def give(self, command: Command) -> None:
        show_result(self.fight.do(GM, command, seen=self.fight.revision))

    def take_an_answer(self, awaited: Awaited) -> None:
        try:
            self.ask(awaited)
        except CannotStore:
            raise
        except AffrayError as error:
            complain(error)
            self.fight.refresh()

    def ask(self, awaited: Awaited) -> None:
        if awaited.roll:
            answer = self.prompts.ask_for_roll(awaited.roll)
            if not self.obey(answer):
                self.give(Roll([None if answer.casefold() in ("roll", "auto") else answer]))
            return
        if awaited.asks:
            self.ask_for_answer(awaited.asks)
            return
        shown = self.fight.view(GM)
        if self.shown_revision != shown.revision:
            self.shown_revision = shown.revision
            show_fighters(shown.view)
            show_orders(shown)
            say(
                f"Can do: {moves_text(shown.moves)}"
                if awaited.who
                else f"{awaited.question} (gm reveal, gm end)"
            )
        options = {option: move.help for move in shown.moves for option in move.options}
        answer = self.prompts.ask(f"{awaited.who or 'GM'}> ", options | HELP)
        first, _, level = answer.casefold().partition(" ")
        if first == "auto" and answer not in options:
            for result in play_turn_at(self.fight, Level.named(level.strip() or "standard"), Auto()):
                show_result(result)
        elif answer and (answer in options or not self.obey(answer)):
            self.give(Act(answer))

    def ask_for_answer(self, question: Question) -> None:
        who, why, answers, usual = question
        prompt = f"{who}, {why}: {listing(answers)}? [{usual}] "
        answer = self.prompts.ask(prompt, dict.fromkeys(answers, "") | HELP) or usual
        if answer in answers or not self.obey(answer):
            self.give(Answer(answer))

    def obey(self, answer: str) -> bool:
        """Carry out what is not an action or a roll. False if the answer is none of these."""
        word, _, rest = answer.partition(" ")
        match word.casefold(), rest.strip():
            case ("quit" | "exit" | "q", ""):
                raise EOFError
            case ("help" | "?", _):
                self.show_help()
            case ("show", ""):
                show_fighters(self.fight.view(GM).view)
                show_ties(self.fight.view(GM).view)
            case ("undo", "") if self.fight.can_go_back:
                self.fight = go_back(self.in_play, self.fight)
            case ("undo", ""):
                self.give(Undo())
            case ("redo", ""):
                self.give(Redo())
            case ("tactics", words):
                sides, _, level = words.partition(" ")
                self.give(SetTactics(sides, Level.named(level.strip() or "standard")))
            case ("always", words) if words and (awaited := self.fight.awaited) and awaited.who:
                self.give(Answer(words, always=True) if awaited.asks else LeaveAnswer(awaited.who, words))
            case ("ask", who) if who:
                self.give(TakeBackAnswer(who))
            case ("gm", words):
                self.use_hand(words)
            case _:
                return False
        return True

    def use_hand(self, words: str) -> None:
        with suppress(SystemExit):
            gm.app(split_words(words) or ["--help"], prog_name="gm", obj=self.fight)

    def show_help(self) -> None:
        shown = self.fight.view(GM)
        if shown.view.waits_for:
            say(
                "Type what the dice show, such as 4, 3+4 or 07, or =7 for their total. Or type roll to have them rolled for you."
            )
        if shown.view.asks:
            say("Type one of the answers, or press Enter for the usual one, which is in brackets.")
        say_table([("Type", ""), *((move.name, move.help) for move in shown.moves), *HELP.items()])
        say("Name a target after the action. The start of a name is enough, and Tab completes.", "dim")
