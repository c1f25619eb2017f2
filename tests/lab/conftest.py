import pytest

from brief_learning import learn_briefly


@pytest.fixture(autouse=True)
def brief_learning(monkeypatch):
    learn_briefly(monkeypatch.setattr)
