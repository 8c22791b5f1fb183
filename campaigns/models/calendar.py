"""A campaign's clock, which stands still on its days off and while it is paused."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

Span = tuple[datetime, datetime]


def start_of(day: date, zone: tzinfo) -> datetime:
    """Return when a day begins in a zone, in UTC, where subtraction is not upset by daylight saving."""
    return datetime.combine(day, time.min, zone).astimezone(UTC)


@dataclass(frozen=True)
class Calendar:
    """When a campaign's clock runs. `days_off` count from 0 for Monday and leave a day, and `pauses` are in order."""

    zone: tzinfo = UTC
    days_off: Collection[int] = ()
    pauses: Sequence[Span] = ()

    def after(self, start: datetime, length: timedelta) -> datetime:
        """Return when the clock will have run for `length`, rounded up to a minute."""
        for opens, closes in self._running_from(start):
            if length <= closes - opens:
                break
            length -= closes - opens
        end = opens + length
        return end + timedelta(seconds=-end.second, microseconds=-end.microsecond) % timedelta(minutes=1)

    def between(self, start: datetime, end: datetime) -> timedelta:
        """Return how long the clock runs between two moments."""
        total = timedelta()
        for opens, closes in self._running_from(start):
            if opens >= end:
                break
            total += min(closes, end.astimezone(UTC)) - opens
        return total

    def _running_from(self, start: datetime) -> Iterator[Span]:
        """Yield, without end, the spans in which the clock runs."""
        at, day = start.astimezone(UTC), start.astimezone(self.zone).date()
        while True:
            midnight = start_of(day + timedelta(days=1), self.zone)
            if day.weekday() not in self.days_off:
                for paused, resumed in self.pauses:
                    if paused < midnight and resumed > at:
                        if paused > at:
                            yield at, paused
                        at = resumed
                if at < midnight:
                    yield at, midnight
            at, day = max(at, midnight), day + timedelta(days=1)
