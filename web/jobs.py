"""Timed work. Apps register jobs from their `hooks`; each job claims its rows, so any number of workers may run."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from asgiref.sync import sync_to_async
from django.db import close_old_connections, connections
from django.utils import timezone

from web.extensions import jobs

logger = logging.getLogger(__name__)
SECONDS_BETWEEN_PASSES = 5


@dataclass(frozen=True)
class Job:
    run: Callable[[], None]
    # Mail goes last, so that it carries what the other jobs had to say.
    order: int = 50
    every: timedelta = timedelta()


class Worker:
    def __init__(self) -> None:
        self._last_run: dict[Job, datetime] = {}

    def work(self) -> bool:
        """One pass. A job that fails is logged and does not stop the rest; returns whether none did."""
        sound = True
        for job in sorted(jobs, key=lambda job: job.order):
            if job in self._last_run and timezone.now() < self._last_run[job] + job.every:
                continue
            self._last_run[job] = timezone.now()
            try:
                job.run()
            except Exception:
                logger.exception("The timed job %s failed.", job.run.__name__)
                close_old_connections()
                sound = False
        return sound

    async def work_until(self, stop: asyncio.Event) -> None:
        """On the server's own loop, which is the only place from which its in-memory live updates go out at once."""
        while not stop.is_set():
            await sync_to_async(self._work_and_disconnect, thread_sensitive=False)()
            try:
                await asyncio.wait_for(stop.wait(), SECONDS_BETWEEN_PASSES)
            except TimeoutError:
                continue

    def _work_and_disconnect(self) -> None:
        try:
            self.work()
        finally:
            connections.close_all()
