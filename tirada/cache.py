"""Rate limits count in Redis, and in each process's own memory while Redis is down, so that nobody is locked out."""

import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

RETRY_AFTER_SECONDS = 5


def _falling_back(name: str) -> Callable[..., Any]:
    """Make a cache method that tries Redis, and uses local memory for a while after Redis fails."""

    def call(self: "FallbackCache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= FallbackCache.down_until:
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError:
                FallbackCache.down_until = time.monotonic() + RETRY_AFTER_SECONDS
        return getattr(FallbackCache.local, name)(*args, **kwargs)

    return call


class FallbackCache(RedisCache):
    # On the class, because Django makes an instance for each request.
    down_until = 0.0
    local = LocMemCache("fallback", {"OPTIONS": {"MAX_ENTRIES": 10_000}})

    add = _falling_back("add")
    get = _falling_back("get")
    set = _falling_back("set")
    touch = _falling_back("touch")
    delete = _falling_back("delete")
    incr = _falling_back("incr")
    has_key = _falling_back("has_key")
    clear = _falling_back("clear")
    get_many = _falling_back("get_many")
    set_many = _falling_back("set_many")
    delete_many = _falling_back("delete_many")
