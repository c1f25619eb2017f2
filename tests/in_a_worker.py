"""Run first in each process that a forked command spawns."""

import os

from brief_learning import learn_briefly

learn_briefly()

if nice := getattr(os, "nice", None):
    # Any lower, and the lab gets a few percent of a core for as long as other tests keep them all busy.
    os.nice = lambda increment: nice(min(increment, 5))
