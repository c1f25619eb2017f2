"""For a front end with an event loop: careless and best play, worked out in the worker's process."""

from functools import partial

from affray.errors import Illegal
from affray.play.advice import Advice, Consultation, advise
from affray.play.fight import FightInPlay
from affray.play.worker import Failure, Worker


class Consulting:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._asked: dict[int, Consultation] = {}
        self._heard: dict[int, Advice | Failure] = {}

    def is_ready(self, fight: FightInPlay) -> bool:
        """Whether `play` would move the fight on. If not, the work is under way: ask again soon."""
        wanted = fight.consultation()
        if wanted != self._asked.get(fight.id):
            self._forget(fight)
            if wanted:
                self._asked[fight.id] = wanted
                self._worker.ask(
                    ("advice", fight.id), partial(self._heard.__setitem__, fight.id), advise, wanted
                )
        return wanted is None or fight.id in self._heard

    def play(self, fight: FightInPlay) -> str:
        """As `FightInPlay.play_until_seen`."""
        advice = self._forget(fight)
        if isinstance(advice, Failure):
            raise Illegal(advice)
        return fight.play_until_seen(advice)

    def _forget(self, fight: FightInPlay) -> Advice | Failure | None:
        self._worker.drop(("advice", fight.id))
        self._asked.pop(fight.id, None)
        return self._heard.pop(fight.id, None)
