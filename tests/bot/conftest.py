import pytest

pytest.register_assert_rewrite("simulated")


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """Whatever got past the simulation would stop here."""

    def refuse(*arguments, **options):
        raise AssertionError("a test of the bot tried to reach the network")

    monkeypatch.setattr("aiohttp.ClientSession._request", refuse)


@pytest.fixture(autouse=True)
def rules_are_let_go(monkeypatch):
    """A bot holds them for the rest of its process."""
    monkeypatch.setattr("affray.plugins.catalogue._held", None)


@pytest.fixture(autouse=True)
def short_trials(monkeypatch):
    """A designer's rules are tried out for seconds, which is tested elsewhere."""
    monkeypatch.setattr("affray.referee.trial.STEPS", 20)
