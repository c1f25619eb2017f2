"""A task for a worker, in a module that its process can import."""

import os
import signal


def dies_the_first_times(job, tally, times):
    tally.write_text(tally.read_text() + "x")
    if len(tally.read_text()) <= times:
        os.kill(os.getpid(), signal.SIGTERM)
    yield "done"
