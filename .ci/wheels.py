"""Check that every platform and Python that the README claims can install Affray with no compiler."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]


def failure_on(platform: str, python: str) -> str:
    uv = shutil.which("uv", path=Path(sys.executable).parent)
    target = ["--python-platform", platform, "--python-version", python]
    command = [uv, "pip", "compile", "--quiet", "--only-binary", ":all:", *target, PROJECT / "pyproject.toml"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    return f"Python {python} on {platform}: {done.stderr}" if done.returncode else ""


if __name__ == "__main__":
    with ThreadPoolExecutor(4) as pool:
        failures = "".join(pool.map(lambda target: failure_on(*target), product(PLATFORMS, PYTHONS)))
    if failures:
        sys.exit(failures)
    print(f"There are wheels for Python {PYTHONS[0]} to {PYTHONS[-1]} on {', '.join(PLATFORMS)}")
