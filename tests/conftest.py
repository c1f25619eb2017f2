import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parent.parent / ".compiled_cache"))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts compiles Affray again

pytest.register_assert_rewrite("support", "scenarios")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_runtest_setup():
    """Compiled kernels are never freed, and the collector would go through them all again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def campaign_path(tmp_path, monkeypatch):
    """No test may touch the campaign of whoever runs it."""
    monkeypatch.setenv("AFFRAY_CAMPAIGN", str(tmp_path / "campaign.db"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("AFFRAY_RULES", "")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "campaign.db"


@pytest.fixture
def campaign(campaign_path):
    from affray import Campaign

    with Campaign(campaign_path) as opened:
        yield opened
