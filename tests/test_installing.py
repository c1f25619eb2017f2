import ast
import re
import runpy
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from affray.cli import main
from support import PROJECT

LOADED_BY_NAME = {"wsproto"}


def distribution(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_by(source):
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_all_that_is_imported_is_declared_and_nothing_else():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    modules = {module for source in (PROJECT / "src").rglob("*.py") for module in imported_by(source)}
    providers = packages_distributions()
    used = {
        distribution(providers.get(module, [module])[0])
        for module in (modules | LOADED_BY_NAME) - {"affray", *sys.stdlib_module_names}
    }
    extras = project["optional-dependencies"]
    assert used == set(map(distribution, project["dependencies"] + extras["cluster"] + extras["discord"]))


@pytest.mark.parametrize(
    ("platform", "said"), [("macosx-10.9-x86_64", "Numba"), ("win-arm64", "64-bit Intel"), ("win32", "Numba")]
)
def test_run_py_says_where_there_are_no_wheels_before_it_installs(monkeypatch, platform, said):
    run = runpy.run_path(str(PROJECT / "run.py"))
    monkeypatch.setattr("sysconfig.get_platform", lambda: platform)
    monkeypatch.setattr("platform.machine", lambda: platform.rpartition("-")[2])
    assert said in run["missing_wheels"]()


def test_run_py_has_nothing_to_say_on_a_mac_with_apple_silicon(monkeypatch):
    run = runpy.run_path(str(PROJECT / "run.py"))
    monkeypatch.setattr("sysconfig.get_platform", lambda: "macosx-10.9-universal2")
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    assert run["missing_wheels"]() is None


def test_on_windows_an_argument_is_not_taken_for_a_wildcard(monkeypatch, capsys, tmp_path):
    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(sys.modules["os"], name)

    (tmp_path / "1d1").touch()
    monkeypatch.setattr("typer.core.os", Windows())
    monkeypatch.setattr(sys, "argv", ["affray", "roll", "***"])
    monkeypatch.setattr("warnings.formatwarning", None)  # which main sets
    with pytest.raises(SystemExit):
        main.main()
    assert "cannot read '***'" in capsys.readouterr().err
