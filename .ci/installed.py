"""Install Affray into a clean environment, and use it there: installed.py PYTHON WHEEL_OR_URL"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener


def files_in(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def use(affray: str) -> None:
    def run(*arguments: str) -> str:
        return subprocess.run(
            [affray, *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8"
        ).stdout

    assert "in round" in run("play", "ogre-den", "--auto", "--seed", "7")
    odds = json.loads(run("odds", "bridge-duel", "--json"))
    assert (odds["method"], round(odds["outcomes"]["victory"], 4)) == ("exact", 0.6991), odds
    assert json.loads(run("odds", "guard-room", "--method", "simulate", "--json"))["fights"] == 100_000
    Path("camp.csv").write_text("Camp, by night\nName;HP;AC\nWolf, grey;11;13\n", encoding="utf-8")
    assert "armor_class = 13" in run("import", "camp.csv", "--ruleset", "d20")
    run("new", "ruleset", "mine")
    run("--rules", "mine.py", "start", "mine.toml")
    with subprocess.Popen(
        [affray, "serve", "--no-browser", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            link, browser = server.stdout.readline().strip(), build_opener(ProxyHandler({}))
            assert b"Duel on the bridge" in browser.open(link).read()
            assert browser.open(link.partition("/gm/")[0] + "/static/base.css").read()
        finally:
            server.terminate()


def main(python: str, package: str) -> None:
    uv = shutil.which("uv", path=Path(sys.executable).parent)
    with tempfile.TemporaryDirectory() as temporary:
        home, environment = Path(temporary, "home"), Path(temporary, "environment")
        subprocess.run([uv, "venv", "--quiet", "--python", python, environment], check=True)
        subprocess.run([uv, "pip", "install", "--quiet", "--python", environment, package], check=True)
        home.mkdir()
        os.chdir(home)
        for name in [name for name in os.environ if name.startswith(("AFFRAY_", "NUMBA_", "XDG_"))]:
            del os.environ[name]
        # Root can write to any folder, so "works when read-only" is checked as "writes nothing there".
        os.environ.update(HOME=str(home), PYTHONPYCACHEPREFIX=str(Path(temporary, "bytecode")))
        before = files_in(environment)
        use(str(environment / "bin" / "affray"))
        assert not (written := files_in(environment).items() - before.items()), written
    print(f"Installed from {package}, it works on {python}")


if __name__ == "__main__":
    main(*sys.argv[1:])
