"""Choosing by a network's scores, and improving it by actor-critic policy gradients."""

import math
from enum import IntEnum, auto

import numpy as np

from affray.engine.learning.episode import Episode
from affray.engine.learning.network import Network
from affray.engine.learning.observation import Observation
from affray.engine.native import Floats, Native
from affray.engine.options import Options
from affray.kit import Outcome, Status
from affray.kit.levels import Levels

NOISE_BITS = 30
TRACE = 0.9
"""λ of generalised advantage estimation."""
DECISIONS_IN_A_BATCH = 1_000
VALUE_WEIGHT = 1.0
DISLIKE_OF_STALEMATE = 0.1
"""Or a side with no hope would learn to drag the fight out."""
NEGLIGIBLE = 2e-3
"""An option with less chance than this adds nothing worth its time to the gradient."""


class Manner(IntEnum):
    STANDARD = auto()
    TOP_SCORE = auto()
    BY_CHANCE = auto()
    """The higher the score, the likelier. This cannot stall, as taking the top score can."""
    LEARNING = auto()


class Agent(Native):
    network: Network
    observation: Observation
    options: Options
    episode: Episode
    manners: tuple[Manner, ...]
    """Of the heroes, and of the enemies."""
    payoffs: Floats
    """By the value of each Outcome."""
    step: float
    curiosity: float
    """The weight of the policy's entropy."""
    shaping: float
    """The weight of the lead in health at the end, which shows the way where victory is too rare to."""
    in_batch: int
    work: int

    def __init__(
        self,
        network: Network,
        observation: Observation,
        options: Options,
        levels: Levels,
        manners: tuple[Manner, ...],
    ) -> None:
        self.network, self.observation, self.options, self.manners = network, observation, options, manners
        self.episode = Episode(network.owners, 3 * network.owners + 1 + len(observation.fields))
        self.payoffs = np.array([0, *map(levels.payoff, Outcome)], np.float64)
        self.payoffs[Outcome.STALEMATE] -= (
            DISLIKE_OF_STALEMATE * self.payoffs[[Outcome.VICTORY, Outcome.DEFEAT]].sum()
        )
        self.step = self.curiosity = self.shaping = 0.0
        self.in_batch = self.work = 0

    def decide(self, standard: int) -> int:
        """Given which of the options is the standard one, which to take."""
        options, episode = self.options, self.episode
        manner = self.manners[options.actor >= self.network.heroes]
        if (manner is Manner.STANDARD and standard >= 0) or options.count == 1:
            return max(0, standard)
        if manner is not Manner.LEARNING:
            episode.clear()
        features, decision = episode.features, episode.add_decision(options, standard)
        self.observation.add_features(episode, options)
        self.network.see(episode, decision)
        first, best = episode.first_option[decision], episode.first_option[decision]
        for option in range(first, first + options.count):
            episode.chance[option] = self.network.score(episode, decision, option, 0.0)
            best = option if episode.chance[option] > episode.chance[best] else best
        if manner is Manner.BY_CHANCE or manner is Manner.LEARNING:
            best = self.draw(first, first + options.count, episode.chance[best])
        episode.chosen[decision] = best
        work = 100 + len(self.observation.word) + 5 * (episode.features - features) + 30 * options.count
        self.work += work * 3 // 2 if manner is Manner.LEARNING else work
        return int(best - first)

    def draw(self, first: int, end: int, top_score: float) -> int:
        """Turns the scores into chances."""
        chance, total = self.episode.chance, 0.0
        for option in range(first, end):
            behind = top_score - chance[option]
            chance[option] = math.exp(-behind) if behind < 12 else 0.0
            total += chance[option]
        left, drawn = (self.options.noise & (1 << NOISE_BITS) - 1) / (1 << NOISE_BITS), first
        for option in range(first, end):
            chance[option] *= 1 / total
            drawn = option if left >= 0 and chance[option] else drawn
            left -= chance[option]
        return drawn

    def learn(self, outcome: int) -> int:
        """From the fight that has just ended."""
        episode, network = self.episode, self.network
        later, advantage = self.payoffs[outcome] + self.shaping * self.lead_in_health(), 0.0
        for decision in range(episode.decisions - 1, -1, -1):
            advantage = later - episode.value[decision] + TRACE * advantage
            later = episode.value[decision]
            self.reinforce(decision, advantage if episode.actor[decision] < network.heroes else -advantage)
            network.learn_to_see(episode, decision, VALUE_WEIGHT * advantage)
        self.in_batch += episode.decisions
        episode.clear()
        if self.in_batch >= DECISIONS_IN_A_BATCH:
            network.update(self.step)
            self.in_batch, self.work = 0, self.work + len(network.weights) // 2
        return 0

    def reinforce(self, decision: int, advantage: float) -> None:
        episode, entropy = self.episode, 0.0
        options = range(episode.first_option[decision], episode.first_option[decision + 1])
        for option in options:
            if episode.chance[option] > NEGLIGIBLE:
                entropy -= episode.chance[option] * math.log(episode.chance[option])
        if entropy < 2 * NEGLIGIBLE and episode.chance[episode.chosen[decision]] > NEGLIGIBLE:
            return
        for option in options:
            chance, is_chosen = episode.chance[option], option == episode.chosen[decision]
            if chance > NEGLIGIBLE or is_chosen:
                slope = advantage * (is_chosen - chance) - self.curiosity * chance * (
                    math.log(chance) + entropy
                )
                self.network.score(episode, decision, option, slope)

    def lead_in_health(self) -> float:
        seen, heroes, lead = self.observation, self.network.heroes, 0.0
        for place in range(len(seen.hp)):
            if seen.words[seen.status[place]] == Status.STANDING.value:
                health = (1 + min(1.0, seen.words[seen.hp[place]] * seen.per_hp[place])) / 2
                lead += health / heroes if place < heroes else -health / (len(seen.hp) - heroes)
        return lead
