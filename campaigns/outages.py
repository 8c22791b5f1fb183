"""Noticing that Redis has gone. The channel layer reconnects in silence, and never says that it missed something."""

import asyncio
import logging
from weakref import WeakKeyDictionary

from django.conf import settings
from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

logger = logging.getLogger(__name__)
WAIT = 20
_watches: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Task[None]] = WeakKeyDictionary()


def next_outage() -> asyncio.Task[None]:
    """Finishes when Redis is lost, or at once if it is down. A process's sockets share it."""
    loop = asyncio.get_running_loop()
    if loop not in _watches or _watches[loop].done():
        _watches[loop] = loop.create_task(_watch())
    return _watches[loop]


async def _watch() -> None:
    never = Retry(NoBackoff(), 0)
    try:
        async with Redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=3, socket_timeout=WAIT + 10, retry=never
        ) as redis:
            while True:
                # Nothing is ever put on this list. Waiting on it fails as soon as the connection does.
                await redis.blpop(["tirada:watch"], WAIT)
    except (RedisError, OSError) as error:
        logger.warning("Live updates are off until Redis answers: %s", error)
