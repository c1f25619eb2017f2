import pytest


@pytest.fixture(autouse=True)
def brief_learning(monkeypatch):
    """The engine's tests say how well it learns. These need only that it does."""
    monkeypatch.setattr("affray.engine.learning.training.USUAL_WORK", 40_000_000)
    monkeypatch.setattr("affray.engine.methods.BRIEF_WORK", 20_000_000)
