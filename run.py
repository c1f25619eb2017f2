"""Run a command in the project's own environment, setting that up first if need be.

    python3 run.py affray odds guard-room
    python3 run.py pytest

The environment is the folder .venv beside this file. The system's Python is left as it is.
"""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def install(target: str) -> None:
    """Install `target`, unless this environment already has it as pyproject.toml now describes it."""
    wanted = (PROJECT / "pyproject.toml").read_bytes()
    receipt = ENVIRONMENT / f"installed{target}.toml"
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT} (once; this takes a minute or so)", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", target], cwd=PROJECT, stdout=sys.stderr):
        sys.exit("The set-up failed: see pip's message above.")
    receipt.write_bytes(wanted)


def main(command: str = "affray", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Affray needs Python 3.11 or later.")
    install("." if command == "affray" else ".[dev]")
    program = shutil.which(command, path=PROGRAMS)
    if program is None:
        sys.exit(f"There is no command {command!r} here. Try: python3 run.py affray {command}")
    running = subprocess.Popen([program, *arguments])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the command's to handle
    return running.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
