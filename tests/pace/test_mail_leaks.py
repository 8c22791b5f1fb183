"""The leak test's campaign, with its secrets, mailed to everyone through a reminder and a deadline."""

from datetime import timedelta

import pytest

from accounts.notifications.mail import set_mail_preference
from tests.leaks.world import World
from tests.pace.table import told, work


@pytest.mark.parametrize("mode", ["at_once", "digest"])
def test_no_mail_or_notification_holds_a_secret_that_its_reader_may_not_know(db, smtp, clock, mode):
    world, seen = World(), {}
    for role, user in world.users.items():
        user.email = f"{role}@example.org"
        user.save()
        set_mail_preference(user, mode, 8, True)
    for hours in (0, 23, 14, 10, 2, 24):
        clock.shift(timedelta(hours=hours))
        work()
        for role in world.users:
            seen[role] = seen.get(role, "") + " ".join(told(world, role))
    for role in world.users:
        for message in smtp.to(role):
            parts = (part.get_content() for part in message.iter_parts())
            seen[role] += " ".join((*map(str, message.values()), *parts))

    found = [(role, marker) for role, text in seen.items() for marker in world.markers if marker in text]
    assert [(role, marker) for role, marker in found if role not in world.markers[marker]] == []
    assert {("ana", "zqleftscenezq"), ("ana", "zqawaitedinhidingzq"), ("gm", "zqawaitedinhidingzq")} <= set(found)
    assert all(smtp.to(role) for role in ("gm", "ana", "luis", "spectator"))
