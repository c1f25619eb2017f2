"""Run a command in the project's own environment, setting that up first if need be.

    python3 run.py affray odds guard-room
    python3 run.py pytest

The environment is the folder .venv beside this file. The system's Python is left as it is.
"""

import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def missing_wheels():  # with no annotation, which a Python too old for Affray could not read
    """Why pip would have to build a library here, if it would."""
    system = sysconfig.get_platform()
    if system.startswith("macosx") and platform.machine() == "x86_64":
        return (
            "Affray needs Numba, which is not built for Intel Macs, nor for an Intel Python on Apple silicon: "
            "there, install Python for Apple silicon."
        )
    if system == "win-arm64":
        return (
            "Affray needs Numba and vl-convert, which are not both built for Windows on Arm: "
            "install Python for 64-bit Intel, which Windows 11 can run too."
        )
    if (
        sys.maxsize < 2**32
        or system == "win32"
        or "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or "")
    ):
        return "Affray needs Numba, which is not built for a 32-bit Python, nor for a Linux with musl, such as Alpine."
    return None


def install(target: str) -> None:
    """Install `target`, unless this environment already has it as pyproject.toml now describes it."""
    wanted = (PROJECT / "pyproject.toml").read_bytes()
    receipt = ENVIRONMENT / f"installed{target}.toml"
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    if (why := missing_wheels()) and not any(ENVIRONMENT.glob("**/site-packages/numba")):
        sys.exit(why)
    print(f"Setting up {ENVIRONMENT} (once; this takes a minute or so)", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", target], cwd=PROJECT, stdout=sys.stderr):
        sys.exit("The set-up failed: see pip's message above.")
    receipt.write_bytes(wanted)


def what_is_needed(command: str, *arguments: str) -> str:
    if command != "affray":
        return ".[dev]"
    return ".[discord]" if "discord" in arguments else "."


def main(command: str = "affray", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Affray needs Python 3.11 or later.")
    install(what_is_needed(command, *arguments))
    program = shutil.which(command, path=PROGRAMS)
    if program is None:
        sys.exit(f"There is no command {command!r} here. Try: python3 run.py affray {command}")
    running = subprocess.Popen([program, *arguments])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the command's to handle
    return running.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
