from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from campaigns.models.calendar import Calendar
from tests.pace.table import at

WEEKEND = (5, 6)


@pytest.mark.parametrize(
    ("zone", "days_off", "start", "hours", "end"),
    [
        ("Europe/Madrid", WEEKEND, "2027-03-01 10:00", 48, "2027-03-03 10:00"),
        ("Europe/Madrid", WEEKEND, "2027-03-05 10:00", 48, "2027-03-09 10:00"),
        ("Europe/Madrid", WEEKEND, "2027-03-06 15:00", 48, "2027-03-10 00:00"),
        ("Europe/Madrid", WEEKEND, "2027-03-04 00:00", 48, "2027-03-06 00:00"),
        ("Europe/Madrid", (), "2027-03-05 10:00", 48, "2027-03-07 10:00"),
        # The clocks go forward on 28 March and back on 31 October, both Sundays.
        ("Europe/Madrid", WEEKEND, "2027-03-26 10:00", 48, "2027-03-30 10:00"),
        ("Europe/Madrid", WEEKEND, "2027-10-29 10:00", 48, "2027-11-02 10:00"),
        ("Europe/Madrid", (), "2027-03-27 10:00", 48, "2027-03-29 11:00"),
        ("Europe/Madrid", (), "2027-10-30 10:00", 48, "2027-11-01 09:00"),
        # In Santiago 5 September has no midnight.
        ("America/Santiago", WEEKEND, "2027-09-03 20:00", 24, "2027-09-06 20:00"),
        ("America/Santiago", (5,), "2027-09-03 20:00", 24, "2027-09-05 21:00"),
        ("Asia/Kolkata", (4,), "2027-03-04 23:30", 1, "2027-03-06 00:30"),
        ("UTC", (0, 1, 2, 3, 4, 5), "2027-03-01 10:00", 30, "2027-03-14 06:00"),
    ],
)
def test_a_deadline_counts_real_hours_on_the_days_that_count(zone, days_off, start, hours, end):
    calendar, length = Calendar(ZoneInfo(zone), days_off), timedelta(hours=hours)
    assert calendar.after(at(start, zone), length) == at(end, zone)
    assert calendar.between(at(start, zone), at(end, zone)) == length


def test_the_weekend_is_that_of_the_campaigns_zone():
    friday = at("2027-03-05 14:00", "UTC")
    ends = [
        Calendar(ZoneInfo(zone), WEEKEND).after(friday, timedelta(hours=6))
        for zone in ("America/Mexico_City", "Pacific/Auckland")
    ]
    assert ends == [at("2027-03-05 20:00", "UTC"), at("2027-03-08 06:00", "Pacific/Auckland")]


def test_a_pause_that_overlaps_a_weekend_is_not_skipped_twice():
    pauses = [(at("2027-03-04 12:00"), at("2027-03-04 13:00")), (at("2027-03-05 12:00"), at("2027-03-08 12:00"))]
    calendar = Calendar(ZoneInfo("Europe/Madrid"), WEEKEND, pauses)
    assert calendar.after(at("2027-03-04 10:00"), timedelta(hours=48)) == at("2027-03-09 11:00")


def test_a_deadline_is_a_whole_minute_and_never_early():
    assert Calendar().after(at("2027-03-01 10:00:00.5"), timedelta(hours=1)) == at("2027-03-01 11:01")
