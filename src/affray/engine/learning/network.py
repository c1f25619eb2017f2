"""A small neural network that scores each option of a decision, and values the state.

One hidden layer sees the whole fight. Beside it, each score has linear terms in the features of the
actor and of the target, which learn the plain lessons quickly: finish the wounded, spare the sleeper.
"""

import math
from itertools import accumulate

import numpy as np

from affray.engine.compiler.machine import LANES, add_scaled, dot
from affray.engine.learning.episode import Episode
from affray.engine.native import Native, Singles

TRUST_IN_STANDARD = 3.0
"""How much higher the standard option scores at first."""
FIRST_SPREAD = 1.0
MOMENTUM, VARIANCE_MEMORY = 0.8, 0.99
HIDDEN_STEP = 0.25
"""Of the linear terms' step."""


class Network(Native):
    """All weights are in one array. The fields from `seen` on say where each table of them begins."""

    weights: Singles
    gradient: Singles
    mean: Singles
    variance: Singles
    updates: int
    hidden_gradient: Singles
    owners: int
    features: int
    heroes: int

    # A row of LANES for each...
    seen: int
    """owner and feature"""
    acting: int
    """actor"""
    of_move: int
    of_target: int
    """side and target"""
    of_standard: int
    """side"""
    of_value: int

    # One weight for each...
    actor_terms: int
    """move and feature"""
    target_terms: int
    """move and feature"""
    shared_terms: int
    """side, side of the target, and feature"""
    pair_terms: int
    """move and target"""
    aim_terms: int
    """side and target"""
    standard_terms: int
    """side, and then move"""

    def __init__(self, fighters: int, heroes: int, features: int, moves: int, seed: int) -> None:
        self.owners, self.features, self.heroes, self.updates = (owners := fighters + 1), features, heroes, 0
        rows = (owners * features, fighters, moves, 2 * owners, 2, 1)
        terms = (moves * features, moves * features, 4 * features, moves * owners, 2 * owners, 2 + moves)
        *starts, size = accumulate([*(LANES * each for each in rows), *terms], initial=0)
        self.seen, self.acting, self.of_move, self.of_target, self.of_standard, self.of_value = starts[:6]
        self.actor_terms, self.target_terms, self.shared_terms = starts[6:9]
        self.pair_terms, self.aim_terms, self.standard_terms = starts[9:]
        self.weights, self.gradient, self.mean, self.variance = np.zeros(
            (4, size - size % -LANES), np.float32
        )
        self.hidden_gradient = np.zeros(LANES, np.float32)
        spread = FIRST_SPREAD / math.sqrt(4 * owners)
        self.weights[: self.of_move] = np.random.default_rng(seed).normal(0, spread, self.of_move)
        self.weights[self.standard_terms : self.standard_terms + 2] = TRUST_IN_STANDARD

    def see(self, episode: Episode, decision: int) -> None:
        """Work out the hidden layer and the value, to the heroes."""
        hidden, at = episode.hidden, decision * LANES
        for lane in range(LANES):
            hidden[at + lane] = 0.0
        add_scaled(hidden, at, self.weights, self.acting + episode.actor[decision] * LANES, 1.0)
        for owner in range(self.owners):
            for feature in episode.features_of(decision, owner):
                row = self.seen + (owner * self.features + episode.feature[feature]) * LANES
                add_scaled(hidden, at, self.weights, row, episode.amount[feature])
        for lane in range(LANES):
            hidden[at + lane] = max(hidden[at + lane], 0.0)
        hidden[at] = 1.0
        episode.value[decision] = VALUE_SCALE * dot(hidden, at, self.weights, self.of_value)

    def score(self, episode: Episode, decision: int, option: int, slope: float) -> float:
        """With a `slope`, it also adds that many times the score's gradient to the gradient."""
        actor, move, target = episode.actor[decision], episode.move[option], episode.target[option]
        side = int(actor >= self.heroes)
        score = self.row(episode, decision, self.of_move + move * LANES, slope)
        score += self.terms(episode, decision, actor, self.actor_terms + move * self.features, slope)
        if target < self.owners - 1:
            shared = self.shared_terms + (2 * side + (target >= self.heroes)) * self.features
            score += self.row(
                episode, decision, self.of_target + (side * self.owners + target) * LANES, slope
            )
            score += self.terms(episode, decision, target, self.target_terms + move * self.features, slope)
            score += self.terms(episode, decision, target, shared, slope)
            score += self.term(self.pair_terms + move * self.owners + target, 1.0, slope)
            score += self.term(self.aim_terms + side * self.owners + target, 1.0, slope)
        if option == episode.standard[decision]:
            score += self.row(episode, decision, self.of_standard + side * LANES, slope)
            score += self.term(self.standard_terms + side, 1.0, slope)
            score += self.term(self.standard_terms + 2 + move, 1.0, slope)
        return score

    def term(self, weight: int, amount: float, slope: float) -> float:
        if slope:
            self.gradient[weight] += slope * amount
        return float(self.weights[weight] * amount)

    def terms(self, episode: Episode, decision: int, owner: int, first: int, slope: float) -> float:
        total = 0.0
        for feature in episode.features_of(decision, owner):
            total += self.term(first + episode.feature[feature], episode.amount[feature], slope)
        return total

    def row(self, episode: Episode, decision: int, row: int, slope: float) -> float:
        if slope:
            add_scaled(self.gradient, row, episode.hidden, decision * LANES, slope)
            add_scaled(self.hidden_gradient, 0, self.weights, row, slope)
        return dot(episode.hidden, decision * LANES, self.weights, row)

    def learn_to_see(self, episode: Episode, decision: int, value_slope: float) -> None:
        """Pass back through the hidden layer what the value and the scores have asked of it."""
        self.row(episode, decision, self.of_value, value_slope * VALUE_SCALE)
        passing = self.hidden_gradient
        for lane in range(LANES):
            passing[lane] *= episode.hidden[decision * LANES + lane] > 0
        add_scaled(self.gradient, self.acting + episode.actor[decision] * LANES, passing, 0, 1.0)
        for owner in range(self.owners):
            for feature in episode.features_of(decision, owner):
                row = self.seen + (owner * self.features + episode.feature[feature]) * LANES
                add_scaled(self.gradient, row, passing, 0, episode.amount[feature])
        for lane in range(LANES):
            passing[lane] = 0.0

    def update(self, step: float) -> None:
        """Adam, upwards, on the rows that have a gradient."""
        self.updates += 1
        step *= math.sqrt(1 - VARIANCE_MEMORY**self.updates) / (1 - MOMENTUM**self.updates)
        for row in range(0, len(self.weights), LANES):
            if dot(self.gradient, row, self.gradient, row):
                own_step = step * HIDDEN_STEP if row < self.actor_terms else step
                for at in range(row, row + LANES):
                    slope, self.gradient[at] = self.gradient[at], 0.0
                    mean = self.mean[at] = MOMENTUM * self.mean[at] + (1 - MOMENTUM) * slope + TINY
                    variance = (
                        VARIANCE_MEMORY * self.variance[at] + (1 - VARIANCE_MEMORY) * slope * slope + TINY
                    )
                    self.variance[at] = variance
                    self.weights[at] += own_step * mean / (math.sqrt(variance) + DAMPING)


VALUE_SCALE = 0.3
TINY = 1e-20
"""Keeps averages from decaying to denormal numbers, which are slow."""
DAMPING = 0.1
"""A weight that only a decision or two bear on does not take a whole step."""
