"""Where the apps above add to accounts. They register here at start-up, from their `hooks`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from django.http import HttpRequest

if TYPE_CHECKING:
    from accounts.models import User
    from accounts.models.notifications import Notification
    from accounts.notifications.actions import Notice, NoticeReader

# Further grounds on which someone may sign up at an invite-only site.
sign_up_grounds: list[Callable[[HttpRequest], bool]] = []

# Called with an account that has just been made, in the same transaction.
on_sign_up: list[Callable[[HttpRequest, "User"], None]] = []

# Called with the id of a user who has just been suspended, in the same transaction.
on_suspension: list[Callable[[str], None]] = []

# The same, for one who has just been reinstated.
on_reinstatement: list[Callable[[str], None]] = []

# Runs in the reader's language, and gives None if the thing is gone or they may no longer see it.
Describer = Callable[["NoticeReader", "Notification"], "Notice | None"]
# By kind of notification.
describers: dict[str, Describer] = {}


def describes(*kinds: str) -> Callable[[Describer], Describer]:
    """Register the function that puts notifications of these kinds into words."""

    def register(describer: Describer) -> Describer:
        describers.update(dict.fromkeys(kinds, describer))
        return describer

    return register
