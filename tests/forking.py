"""The `affray` command, or a script, in a process of its own that is forked with its libraries loaded."""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

TESTS = str(Path(__file__).parent)

# Elsewhere forking is missing or unsafe, and each process loads its own libraries.
context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
multiprocessing.set_forkserver_preload(["preloaded"])


class Started:
    """Its three streams are files, so it never waits for a reader."""

    def __init__(self, *command, typing="", learns_fully=False):
        self.command, self.folder = [*map(str, command)], tempfile.TemporaryDirectory()
        self.streams = [Path(self.folder.name, name) for name in ("stdin", "stdout", "stderr")]
        for stream, text in zip(self.streams, (typing, "", ""), strict=True):
            stream.write_text(text, encoding="utf-8")
        arguments = self.command, dict(os.environ), self.streams, learns_fully
        self.process = context.Process(target=_become, args=arguments)
        # Before Python 3.13, the fork server is not given its parent's sys.path.
        with patch.dict(os.environ, PYTHONPATH=os.pathsep.join([TESTS, *sys.path])):
            self.process.start()

    def first_line(self):
        while "\n" not in (printed := self.streams[1].read_text(encoding="utf-8")):
            assert self.process.is_alive(), self.finished().stderr
            self.process.join(0.01)
        return printed.partition("\n")[0]

    def finished(self, timeout=300):
        with self.folder:
            try:
                self.process.join(timeout)
                assert not self.process.is_alive(), f"{self.command} is still running"
            finally:
                self.process.kill()
            printed = (stream.read_text(encoding="utf-8") for stream in self.streams[1:])
            return subprocess.CompletedProcess(self.command, self.process.exitcode, *printed)


def _become(command, environment, streams, learns_fully):
    os.environ.clear()
    os.environ.update(environment)
    if sys.platform != "win32":
        time.tzset()
    for number, (path, flags) in enumerate(
        zip(streams, (os.O_RDONLY, os.O_WRONLY, os.O_WRONLY), strict=True)
    ):
        os.dup2(os.open(path, flags), number)
    sys.stdin, sys.argv = open(0, encoding="utf-8"), command  # noqa: SIM115
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not learns_fully:
        from brief_learning import learn_briefly

        learn_briefly()
        sys.modules["__main__"].__spec__ = find_spec("in_a_worker")  # a spawned process runs its parent's
    if command[0] == "affray":
        from affray.cli.main import main

        main()
    else:
        warnings.simplefilter("error", UserWarning)
        runpy.run_path(command[0], run_name="__main__")
