"""Rate limits count in Redis, and in each process's own memory while Redis is down, so that nobody is locked out."""

import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

RETRY_AFTER = 5


def _falling_back(name: str) -> Callable[..., Any]:
    def call(self: "FallbackCache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= FallbackCache.down_until:
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError:
                FallbackCache.down_until = time.monotonic() + RETRY_AFTER
        return getattr(FallbackCache.local, name)(*args, **kwargs)

    return call


class FallbackCache(RedisCache):
    # On the class, because Django makes an instance for each request.
    down_until = 0.0
    local = LocMemCache("fallback", {"OPTIONS": {"MAX_ENTRIES": 10_000}})

    add, get, set, touch, delete = map(_falling_back, ("add", "get", "set", "touch", "delete"))
    incr, has_key, clear = map(_falling_back, ("incr", "has_key", "clear"))
    get_many, set_many, delete_many = map(_falling_back, ("get_many", "set_many", "delete_many"))
