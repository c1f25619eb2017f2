"""The engine's tests say how well it learns. Most others need only that it does."""

from affray.engine import methods
from affray.engine.learning import training


def learn_briefly(set_attribute=setattr):
    set_attribute(training, "USUAL_WORK", 40_000_000)
    set_attribute(methods, "BRIEF_WORK", 20_000_000)
