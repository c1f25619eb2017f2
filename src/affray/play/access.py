"""Using the campaign from the event loop, which must never wait for the disk or another program's lock.

The lock is asked for without waiting, again and again, and the work starts only once it is held.
Work that grows with a file, a bestiary or a log is done `apart`, on a thread.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

from affray.campaign.campaign import Campaign
from affray.campaign.store import SECONDS_TO_WAIT_FOR_OTHERS, Busy, Store

T = TypeVar("T")

SECONDS_BETWEEN_TRIES = 0.01
SECONDS_BEFORE_SAYING_SO = 0.5
IN_USE = "Another program is using the campaign."


class CampaignAccess:
    """`on_wait` is called once, if the wait is long enough to notice."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._connection = asyncio.Lock()
        self._writers = asyncio.Lock()
        # Not the loop's own, which could all be waiting for a lock that only a COMMIT on one of them frees.
        self._threads = ThreadPoolExecutor()
        store.rows("PRAGMA busy_timeout = 0")

    async def read(self, work: Callable[[], T], on_wait: Callable[[], object] = lambda: None) -> T:
        async with self._locked(("BEGIN", "PRAGMA schema_version"), on_wait):
            return work()

    async def write(self, work: Callable[[], T], on_wait: Callable[[], object] = lambda: None) -> T:
        """All of `work` or none, in the order asked, and on disk when this returns."""
        async with self._writers, self._locked(("BEGIN EXCLUSIVE",), on_wait):
            result = work()
            await asyncio.to_thread(self._store.rows, "COMMIT")
            return result

    async def apart(self, work: Callable[[Campaign], T]) -> T:
        """On a thread, which opens the campaign for itself as another program would. It must touch no page."""

        def run() -> T:
            with Campaign(self._store.path) as campaign:
                return work(campaign)

        return await asyncio.get_running_loop().run_in_executor(self._threads, run)

    @asynccontextmanager
    async def _locked(self, begin: tuple[str, ...], on_wait: Callable[[], object]) -> AsyncIterator[None]:
        start, has_said = time.monotonic(), False
        while (waited := time.monotonic() - start) < SECONDS_TO_WAIT_FOR_OTHERS:
            async with self._connection:
                try:
                    if self._began(begin):
                        yield
                        return
                finally:
                    if self._store.connection.in_transaction:
                        self._store.rows("ROLLBACK")
            if waited > SECONDS_BEFORE_SAYING_SO and not has_said:
                has_said = True
                on_wait()
            await asyncio.sleep(SECONDS_BETWEEN_TRIES)
        raise Busy(f"{IN_USE} Nothing was changed: close that program, and try again")

    def _began(self, statements: tuple[str, ...]) -> bool:
        try:
            for statement in statements:
                self._store.rows(statement)
        except Busy:
            return False
        return True
