import pytest

pytest.register_assert_rewrite("simulated")


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """Whatever got past the simulation would stop here."""

    def refuse(*arguments, **options):
        raise AssertionError("a test of the bot tried to reach the network")

    monkeypatch.setattr("aiohttp.ClientSession._request", refuse)
