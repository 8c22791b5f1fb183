"""The composer's hidden fields, and a saved draft put back into its forms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from django.http import QueryDict
from django.utils import timezone

from accounts.pages import whole_number
from campaigns.actions.drafts import Sending
from campaigns.drafts import POST_FIELDS, Version, new_token
from campaigns.forms.composer import PostForm

_TOKEN = re.compile(r"[a-z0-9]{1,32}")
_STAMP = re.compile(r"([a-z0-9]{1,32})-([0-9]{1,9})")
_OLDEST = timedelta(days=3650)


@dataclass(frozen=True)
class Hidden:
    """What a composer carries so that the server knows it again."""

    seen: str
    base: str
    token: str
    stamp: str = field(default_factory=lambda: f"{new_token()}-0")
    roll_token: str = field(default_factory=new_token)


def as_typed(sent: str | None) -> str:
    return (sent or "").replace("\r\n", "\n").replace("\x00", "")


def read_sending(data: QueryDict) -> Sending:
    def token(name: str) -> str:
        return found[0] if (found := _TOKEN.fullmatch(data.get(name, ""))) else ""

    entries = {
        name: [as_typed(value) for value in values]
        for name, values in data.lists()
        if name in POST_FIELDS or (name.startswith("roll-") and name.isprintable())
    }
    stamp = _STAMP.fullmatch(data.get("draft-stamp", ""))
    writer, count = (stamp[1], int(stamp[2])) if stamp else (new_token(), 0)
    # How long ago rather than when, because a device's clock can be wrong.
    age = min(timedelta(seconds=whole_number(data.get("draft-age"), 0)), _OLDEST)
    version = Version(entries, timezone.now() - age, writer, count, token("draft-token"))
    return Sending(version, data.get("draft-base", ""), token("draft-seen"), token("draft-roll"))


def resume(form: PostForm, saved: Version) -> None:
    """Fill an unbound form from a draft. A quote that the form already holds goes after the draft's text."""
    quote, quoted_for = form.initial["body"], form.initial["recipients"]
    body = saved.body if quote.strip() in saved.body else f"{saved.body.rstrip()}\n\n{quote}".lstrip()
    audience, recipients = saved.entry("audience") or "everyone", saved.entries.get("recipients", [])
    if quoted_for is not None:
        recipients = _narrowed(audience, recipients, quoted_for)
        audience = "some" if recipients else "gm"
    form.initial.update(
        body=body, notes=saved.notes, speaker=saved.entry("speaker"), audience=audience, recipients=recipients
    )


def _narrowed(audience: str, recipients: list[str], quoted_for: Sequence[str]) -> list[str]:
    """Neither the draft nor a quoted whisper may reach anyone it was not meant for."""
    return [each for each in quoted_for if audience == "everyone" or (audience == "some" and each in recipients)]
