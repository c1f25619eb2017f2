"""A campaign on disk against a model that is two lists in memory."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from affray import Campaign
from affray.dice.stream import seeded
from affray.engine.runner import OddsRunner
from affray.errors import AffrayError, BadInput, Illegal
from affray.kit import Status
from affray.plugins.catalogue import ruleset_named
from affray.referee import hand, steps
from affray.referee.choices import legal_options
from affray.referee.runner import DiceSource
from affray.referee.snapshot import SetUp, state_of
from affray.referee.view import lines_of
from support import RANDOM_ENCOUNTERS, source

CONDITIONS = ["stun", "sleep", "charm", "poison", "petrify", "knockdown", "hold", "hidden"]


class CampaignAgainstModel(RuleBasedStateMachine):
    @initialize(tables=st.one_of(*RANDOM_ENCOUNTERS.values()), seed=st.integers(0, 999))
    def start(self, tables, seed):
        self.folder = tempfile.TemporaryDirectory()
        self.campaign = Campaign(Path(self.folder.name, "campaign.db"))
        self.campaign.store.rows("PRAGMA synchronous = OFF")
        self.campaign.party.add(ruleset_named(tables["ruleset"]), tables["heroes"])
        secret = tables["enemies"][0] | {"name": "Secret", "secret": True}
        written = source(tables | {"heroes": [], "enemies": tables["enemies"] + [secret] * (seed % 2)})
        self.dice = DiceSource(seeded(seed))
        opening = steps.take_step(
            steps.new_game(self.campaign.encounters.prepare(written)), steps.begin(), self.dice
        )
        self.done, self.undone, self.log = [opening], [], [opening]
        self.fight = self.campaign.start(written, seed)

    def teardown(self):
        with suppress(AttributeError):
            self.campaign.store.close()
            self.folder.cleanup()

    @property
    def game(self):
        return self.done[-1].game

    def give(self, command):
        try:
            step = steps.take_step(self.game, command, self.dice)
        except (BadInput, Illegal) as refusal:
            with pytest.raises(type(refusal)):
                self.fight.do(command)
            return
        self.fight.do(command)
        self.done.append(step)
        self.log.append(step)
        self.undone.clear()

    @precondition(lambda self: self.game.actor)
    @rule(data=st.data())
    def act(self, data):
        options = [str(option) for option in legal_options(self.game.fight)]
        self.give(steps.order_for(self.game, data.draw(st.sampled_from(options))))

    @rule()
    def auto(self):
        self.give(steps.auto())

    @rule(data=st.data(), amount=st.integers(0, 30), what=st.sampled_from(CONDITIONS))
    def edit(self, data, amount, what):
        who, other = (
            data.draw(st.sampled_from([f.name for f in self.game.fight.fighters])) for _ in range(2)
        )
        edits = [
            hand.damage(who=who, amount=amount),
            hand.heal(who=who, amount=amount),
            *[hand.give(who=who, what=what, by=other if what in ("charm", "hold") else None)] * 3,
            hand.cure(who=who, what=what),
            *(hand.set_stats(who=who, stats={key: amount}) for key in ("hp", "speed", "willpower", "max_hp")),
            hand.add(sheet={"name": "Foe A"}, hidden=amount % 2 == 0),
            hand.remove(who=who),
            hand.rejoin(who=who),
            hand.damage(who=[who, "enemies"], amount="1d4"),
            hand.move(who=who, where="after", other=other),
            hand.move(who=who, where="first" if amount % 2 else "back"),
            hand.pin(who=who, text="marked", rounds=amount),
            hand.reveal(),
            hand.surprise(side="heroes" if amount % 2 else "enemies"),
            hand.improvise(text="sings"),
            steps.end(outcome="victory"),
        ]
        self.give(data.draw(st.sampled_from(edits)))

    @rule()
    def undo(self):
        self.move(self.fight.undo, self.done, self.undone, keeping=1)

    @rule()
    def redo(self):
        self.move(self.fight.redo, self.undone, self.done, keeping=0)

    def move(self, really, taken_from, added_to, keeping):
        if len(taken_from) == keeping:
            with pytest.raises(AffrayError, match="nothing to"):
                really()
        else:
            really()
            added_to.append(taken_from.pop())

    @rule()
    def reopen(self):
        self.campaign.store.close()
        self.campaign = Campaign(self.campaign.store.path)
        self.campaign.store.rows("PRAGMA synchronous = OFF")
        self.fight = self.campaign.fight()

    @invariant()
    def the_fight_and_its_log_are_the_models(self):
        assert (state_of(self.fight.game), SetUp.of(self.fight.game)) == (
            state_of(self.game),
            SetUp.of(self.game),
        )
        live = {id(step) for step in self.done}
        assert [(line.sentences, line.undone) for line in self.fight.view().log] == [
            (line.sentences, line.undone)
            for s in self.log
            for line in lines_of(s.sentences, id(s) not in live)
        ]

    @invariant()
    def the_party_has_its_rewards_only_while_the_fight_stands_finished(self):
        heroes, over = self.campaign.party.heroes(), self.game.is_finished
        assert self.campaign.party.purse == (self.game.fight.gold if over else 0)
        assert [(hero.fight, hero.wounds) for hero in heroes] == [
            (None, fighter.sheet.hp - fighter.hp) if over else (1, 0)
            for fighter in self.game.fight.heroes
            if not fighter.is_summoned
        ]

    @invariant()
    def the_rules_can_go_on_from_here(self):
        fight = replace(self.game.fight, runner=OddsRunner())
        assert sorted(fighter.place for fighter in fight.order) == list(range(len(fight.fighters)))
        for fighter in fight.fighters:
            assert 0 <= fighter.hp <= fighter.sheet.hp
            assert fighter.hp or fighter.status is not Status.STANDING
            if holder := getattr(fighter, "holder", None):
                assert (holder.holding, holder.in_fight, fighter.in_fight) == (fighter, True, True)
                assert not holder.is_helpless
            if held := getattr(fighter, "holding", None):
                assert held.holder is fighter
            if fighter.in_fight and (charmer := getattr(fighter, "charmer", None)):
                assert charmer.in_fight
        if not fight.is_over:
            assert all(any(fighter.in_fight for fighter in side) for side in (fight.heroes, fight.enemies))
            assert self.game.actor.in_fight
            assert fight.ruleset.tactics(fight, fight.actor) in [
                option.action for option in legal_options(fight)
            ]


TestCampaignAgainstModel = CampaignAgainstModel.TestCase
TestCampaignAgainstModel.settings = settings(max_examples=120, stateful_step_count=40)
