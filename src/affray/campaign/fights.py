"""A fight in a campaign. Every command is on disk before it returns."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from affray.campaign.fight_as_read import FightAsRead
from affray.campaign.heroes import transfers_for, transfers_on_abandoning
from affray.campaign.history import History
from affray.campaign.store import Store, from_json, to_json
from affray.dice.stream import Stream, seeded
from affray.encounters.encounter import Encounter
from affray.errors import Illegal, Stale
from affray.kit import Fighter, Outcome
from affray.referee import hand, steps  # noqa: F401  (a waiting command may be one of the hand's)
from affray.referee.game import Game
from affray.referee.log import Request, Sentence
from affray.referee.questions import Answered, Answerer, Question, as_usual
from affray.referee.runner import DiceSource, OwnDice, rolled, typed_roll
from affray.referee.snapshot import SetUp, state_of
from affray.referee.steps import Command, Step, take_step
from affray.referee.view import Line, lines_of


def enrolment_key(fight: int) -> str:
    return f"enrolled/{fight}"


def adventure_key(fight: int) -> str:
    return f"adventure/{fight}"


def sequel_key(fight: int) -> str:
    return f"sequel/{fight}"


class SavedFight(FightAsRead):
    """A command is refused if anyone has changed the fight since it was last read."""

    def __init__(self, store: Store, fight_id: int) -> None:
        super().__init__(store, fight_id)
        self.answerer: Answerer = as_usual
        self._last_written: tuple[SetUp, str] | None = None

    @classmethod
    def start(
        cls, store: Store, encounter: Encounter, seed: int, own_dice: OwnDice, answerer: Answerer = as_usual
    ) -> "SavedFight":
        game = steps.new_game(encounter)
        with store.transaction():
            fight_id = store.insert(
                "fights",
                name=encounter.name,
                ruleset=encounter.ruleset.id,
                dice=seeded(seed).position,
                own_dice=to_json(own_dice),
            )
            history = History(store, fight_id)
            transfers = list(transfers_for(history.holdings, fight_id, {}, game))
            columns = _columns(store, game, to_json(SetUp.of(game).as_json()))
            history.append(Command("set_up", {"seed": seed}), (), transfers, **columns)
            fight = cls(store, fight_id)
            fight.answerer = answerer
            fight.do(steps.begin())
        return fight

    def do(self, command: Command, offered: Sequence[str] | None = None) -> list[Line]:
        self.require_no_wait()
        dice = self._dice_for(self.game, command, offered=offered)
        step = take_step(self.game, command, dice)
        self._record(self.game, command, step, dice.stream, in_place_of_head=False, asked=None)
        return lines_of(step.sentences)

    def roll(self, typed: Sequence[str | None] = (None,)) -> list[Line]:
        """Give the rolls that a step waits for, in order. None leaves one to the generator."""
        self.require_playable()
        if not self.waits_for:
            raise Illegal("no roll is being waited for")
        before, (_, command, made, answers) = self.game_before(), self.unfinished()
        request: Request | None = self.waits_for
        dice, spare = self._dice_for(before, command), list[str]()
        step = Step(before, [], made)
        for text in typed:
            if step.asks and text:
                spare.append(text)
                continue
            if request is None:
                raise Illegal(f"too many dice: {text} is left over, with no roll waiting for it")
            made.append(rolled(request, dice.stream) if text is None else typed_roll(request, text))
            step = take_step(before, command, replace(dice, made=made, answered=answers))
            request, made, answers = step.waits_for, step.rolls, step.answers
        return self._go_on(before, replace(step, spare=spare), dice.stream)

    def answer(
        self, answer: str, offered: Sequence[str] | None = None, is_a_choice: bool = True
    ) -> list[Line]:
        """Give the answer that a step waits for. Undo comes back to the question if it `is_a_choice` of a person's."""
        self.require_playable()
        if not self.asks:
            raise Illegal("no answer is being waited for")
        before, (_, command, made, answers) = self.game_before(), self.unfinished()
        answers.append(Answered(self.asks.who, self.asks.why, answer))
        spare = self._waiting["spare"] if offered is None else ()
        dice = self._dice_for(before, command, made=made, answered=answers, offered=offered, spare=spare)
        return self._go_on(before, take_step(before, command, dice), dice.stream, is_a_choice)

    def undo(self) -> list[Line]:
        self.require_playable()
        if not self.can_undo:
            progress = self.history.holdings.get(adventure_key(self.id))
            if progress and progress["stage"]:
                raise Illegal("there is nothing to undo in this fight, but going on to it can be taken back")
            raise Illegal("there is nothing to undo")
        with self._changing():
            self._require_nothing_follows()
            was_opening = self.command.name == "begin" and not self.history.question_in(self._head)
            undone = self.history.undo()
            if was_opening:
                self.reload()
                self.do(steps.begin())
        return undone

    def withdraw(self) -> None:
        """Undo its opening and its setting up, after which it is no longer in the campaign."""
        if self.can_undo:
            raise Illegal(f"fight {self.id} has been played in: undo that first")
        self._require_nothing_follows()
        while self.history.head():
            self.history.undo()

    def _require_nothing_follows(self) -> None:
        if self.history.holdings.get(enrolment_key(self.id)):
            raise Illegal("this cannot be undone, as later play depends on it: its heroes have been enrolled")
        if sequel := self.history.holdings.get(sequel_key(self.id)):
            raise Illegal(f"this cannot be undone, as the adventure has gone on to fight {sequel}")

    def redo(self) -> list[Line]:
        self.require_playable()
        with self._changing():
            return self.history.redo()

    def set_own_dice(self, own_dice: OwnDice) -> None:
        with self._changing():
            self.store.rows("UPDATE fights SET own_dice = ? WHERE id = ?", to_json(own_dice), self.id)

    def set_settings(self, settings: dict[str, Any]) -> None:
        with self._changing():
            self.store.rows("UPDATE fights SET settings = ? WHERE id = ?", to_json(settings), self.id)

    def abandon(self) -> list[Line]:
        """End it with no help from its rules. The party gets its heroes back, wounded but unrewarded."""
        if self.game.is_finished:
            raise Illegal("the fight is over")
        with self._changing():
            entry, game, ending = self._head, self.game, Outcome.STALEMATE.key
            told = f"The fight is abandoned in round {game.round}."
            sentences, state = [Sentence("Ended", game.round, told, told)], from_json(entry["state"])
            self.history.append(
                Command("abandon", {}),
                sentences,
                list(transfers_on_abandoning(self.history.holdings, self.id, game)),
                round=game.round,
                outcome=ending,
                set_up=entry["set_up"],
                state=to_json(state | {"is_finished": True, "fight": state["fight"] | {"outcome": ending}}),
            )
        return lines_of(sentences)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.store.transaction():
            now = self.store.row("SELECT revision FROM fights WHERE id = ?", self.id)
            if now is None or now["revision"] != self.revision:
                raise Stale("somebody else acted first, so this was not done: look again before you act")
            yield
        self.reload()

    def _dice_for(self, before: Game, command: Command, **sources: Any) -> DiceSource:
        """A turn that is left to tactics leaves them that fighter's own decisions too."""
        left = before.actor if command.name == "auto" else None

        def answerer(who: Fighter, question: Question) -> str | None:
            answer = self.answerer(who, question)
            return question.usual if answer is None and left and who.place == left.place else answer

        return DiceSource(self.stream, self.own_dice, answerer=answerer, **sources)

    def _go_on(self, before: Game, step: Step, stream: Stream, is_a_choice: bool = False) -> list[Line]:
        head, earlier = self._head, self.history.question_in(self._head)
        asked = head["id"] if is_a_choice else earlier and earlier["id"]
        self._record(before, self.command, step, stream, in_place_of_head=True, asked=asked)
        return lines_of(step.sentences[len(from_json(head["sentences"])) :])

    def _record(
        self,
        before: Game,
        command: Command,
        step: Step,
        stream: Stream,
        in_place_of_head: bool,
        asked: int | None,
    ) -> None:
        waiting: dict[str, Any] = {}
        if step.waits_for:
            waiting = {"for": step.waits_for.as_json()}
        elif step.asks:
            waiting = {"asks": step.asks._asdict(), "spare": step.spare}
        if waiting:
            waiting["rolls"] = [roll.as_json() for roll in step.rolls]
        with self._changing():
            # An unfinished step takes nothing from the party and gives nothing to it.
            transfers = (
                []
                if waiting
                else list(transfers_for(self.history.holdings, self.id, before.party, step.game))
            )
            self.history.append(
                command,
                step.sentences,
                transfers,
                in_place_of_head,
                {"answers": step.answers, "asked": asked} if step.answers else None,
                waiting=to_json(waiting) if waiting else None,
                **_columns(self.store, step.game, self._written_out(SetUp.of(step.game))),
            )
            self.store.rows("UPDATE fights SET dice = ? WHERE id = ?", stream.position, self.id)

    def _written_out(self, set_up: SetUp) -> str:
        if not (self._last_written and set_up.is_same_as(self._last_written[0])):
            self._last_written = set_up, to_json(set_up.as_json())
        return self._last_written[1]


def _columns(store: Store, game: Game, set_up: str) -> dict[str, Any]:
    digest = hashlib.sha256(set_up.encode()).hexdigest()[:32]
    store.rows("INSERT OR IGNORE INTO set_ups VALUES (?, ?)", digest, set_up)
    outcome = game.outcome and game.outcome.key
    return {"round": game.round, "outcome": outcome, "set_up": digest, "state": to_json(state_of(game))}
