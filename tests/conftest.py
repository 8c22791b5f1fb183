import pytest
from django.core.cache import cache
from django.utils import translation

from tests.cast import Cast


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture(autouse=True)
def fresh_process_state():
    """A request leaves its language active, and rate limits count in the cache."""
    yield
    translation.deactivate()
    cache.clear()
