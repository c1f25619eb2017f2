"""The decisions of one fight, kept until its end shows how good they were."""

import numpy as np

from affray.engine.compiler.machine import LANES
from affray.engine.native import Floats, Native, Numbers, Singles, enlarged, in_python
from affray.engine.options import Options


class Episode(Native):
    owners: int
    """Of features: each fighter, and the fight."""
    most_features: int
    """In one decision."""
    decisions: int
    actor: Numbers
    standard: Numbers
    chosen: Numbers
    value: Floats
    hidden: Singles
    """LANES for each decision."""

    first_option: Numbers
    options: int
    move: Numbers
    target: Numbers
    """A fighter's place or, for none, the number of fighters."""
    chance: Floats

    first_feature: Numbers
    """For each owner in each decision."""
    spans: int
    features: int
    feature: Numbers
    amount: Floats

    def __init__(self, owners: int, most_features: int) -> None:
        self.owners, self.most_features = owners, most_features
        self.decisions = self.options = self.spans = self.features = 0
        self.actor, self.standard, self.chosen, self.first_option = np.zeros((4, 1), np.int32)
        self.move, self.target, self.first_feature, self.feature = np.zeros((4, 1), np.int32)
        self.value, self.chance, self.amount = np.zeros((3, 1))
        self.hidden = np.zeros(LANES, np.float32)

    def clear(self) -> None:
        self.decisions = self.options = self.spans = self.features = 0

    def add_decision(self, options: Options, standard: int) -> int:
        decision, first = self.decisions, self.options
        self.decisions, self.options = decision + 1, first + options.count
        is_full = self.decisions >= len(self.actor) or self.options > len(self.move)
        if is_full or self.features + self.most_features > len(self.feature):
            self.grow()
        self.actor[decision], self.standard[decision] = (
            options.actor,
            first + standard if standard >= 0 else standard,
        )
        self.first_option[decision + 1] = self.options
        for option in range(options.count):
            target = options.target[option]
            self.move[first + option] = options.move[option]
            self.target[first + option] = target if target >= 0 else self.owners - 1
        return decision

    def add_feature(self, feature: int, amount: float) -> None:
        self.feature[self.features], self.amount[self.features] = feature, amount
        self.features += 1

    def end_owner(self) -> None:
        self.spans += 1
        self.first_feature[self.spans] = self.features

    def features_of(self, decision: int, owner: int) -> range:
        span = decision * self.owners + owner
        return range(self.first_feature[span], self.first_feature[span + 1])

    @in_python
    def grow(self) -> None:
        decisions = 4 * self.decisions
        for size, names in (
            (decisions, ("actor", "standard", "chosen", "value", "first_option")),
            (decisions * LANES, ("hidden",)),
            (decisions * self.owners, ("first_feature",)),
            (4 * self.options, ("move", "target", "chance")),
            (4 * (self.features + self.most_features), ("feature", "amount")),
        ):
            for name in names:
                setattr(self, name, enlarged(getattr(self, name), size))
