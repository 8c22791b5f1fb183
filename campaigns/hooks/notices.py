"""What each notification about a campaign says. Access is checked here again, whenever one is read or sent."""

from html import unescape

from django.urls import reverse
from django.utils.html import strip_tags
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.models.notifications import Notification
from accounts.notifications import Notice, Reading, describes
from campaigns.access.mentions import mentions
from campaigns.access.personas import names_known
from campaigns.access.posts import sees_post
from campaigns.access.stretches import first_unread
from campaigns.access.viewers import Viewer
from campaigns.access.waiting import pace_of, seats_of, sources, waits_in
from campaigns.actions.prompting import LATE, REMINDER, WAITING, occasion_of
from campaigns.display.notices import absence_in_words, member, members, place_of
from campaigns.display.posts import speaker_name
from campaigns.markup.fiction import SLOT
from campaigns.models import Post, Scene
from campaigns.models.pace import Absence


@describes(WAITING, REMINDER, LATE)
def wait_notice(reading: Reading, notification: Notification) -> Notice | None:
    source, kind = notification.occasion.split(":")[0], notification.kind
    if source not in sources:
        return None
    seats = reading.once("seats", lambda: seats_of(members(reading).values()))
    for seat, wait in reading.once(f"waits:{source}", lambda: waits_in(seats, source)):
        owed = seat.owes(wait)
        if occasion_of(source, kind, wait) != notification.occasion or (kind == REMINDER and wait.late):
            continue
        if kind == WAITING and owed:
            text = _("Waiting on you: %(task)s")
        elif kind == REMINDER and owed:
            text = _("The deadline is near: %(task)s")
        elif kind == LATE and wait.has_fallback and owed:
            text = _("The deadline has passed, so standing orders fill in unless you are quick: %(task)s")
        elif kind == LATE and not wait.has_fallback and wait.user_id and seat.viewer.is_gm:
            late = User.objects.get(id=wait.user_id).username
            said = _("%(name)s has missed a deadline: %(task)s") % {"name": late, "task": wait.task}
            return Notice(said, wait.url, place_of(seat.viewer, wait.scene), deadline=wait.deadline)
        else:
            continue
        return Notice(text % {"task": wait.task}, wait.url, place_of(seat.viewer, wait.scene), deadline=wait.deadline)
    return None


@describes("mention", "whisper")
def post_notice(reading: Reading, notification: Notification) -> Notice | None:
    post = Post.objects.filter(id=notification.subject).select_related("scene", "author").first()
    viewer = member(reading, post.scene.campaign_id) if post else None
    if post is None or viewer is None or not sees_post(viewer, post):
        return None
    if notification.kind == "mention" and not mentions(viewer, post):
        return None
    text = _("%(name)s mentioned you") if notification.kind == "mention" else _("%(name)s wrote to you in private")
    said = text % {"name": speaker_name(viewer, post).name}
    return Notice(said, post.get_absolute_url(), place_of(viewer, post.scene), _excerpt(post))


@describes("posts")
def new_posts_notice(reading: Reading, notification: Notification) -> Notice | None:
    scene = Scene.objects.filter(id=notification.subject).first()
    viewer = member(reading, scene.campaign_id) if scene else None
    if scene is None or viewer is None or (post := first_unread(viewer, scene)) is None:
        return None
    post.scene = scene
    said = _("%(name)s has posted") % {"name": speaker_name(viewer, post).name}
    return Notice(said, reverse("scene-unread", args=[scene.id]), place_of(viewer, scene), _excerpt(post))


def _excerpt(post: Post) -> str:
    """Mail gets forwarded and shows on lock screens, so it quotes no secret or spoiler, even to its reader."""
    story, notes = post.rendered["none"]
    html = story if strip_tags(story).strip() else notes
    if not post.public or post.scene.private or 'class="spoiler"' in html or "<details" in html:
        return ""
    return Truncator(" ".join(unescape(strip_tags(SLOT.sub("", html.replace("<br", " <br")))).split())).chars(240)


@describes("paused", "resumed", "back")
def campaign_notice(reading: Reading, notification: Notification) -> Notice | None:
    if (viewer := member(reading, notification.subject)) is None:
        return None
    if notification.kind != "back" and pace_of(viewer.campaign).paused != (notification.kind == "paused"):
        return None
    said = {
        "paused": _("The campaign is paused"),
        "resumed": _("The campaign is under way again"),
        "back": _("Welcome back: your characters are yours again"),
    }
    return Notice(said[notification.kind], viewer.campaign.get_absolute_url(), place_of(viewer))


@describes("absence", "standing-in")
def absence_notice(reading: Reading, notification: Notification) -> Notice | None:
    absence = Absence.objects.filter(id=notification.subject).select_related("user", "stand_in").first()
    viewer = member(reading, absence.campaign_id) if absence else None
    if absence is None or viewer is None:
        return None
    said = absence_in_words(absence) if notification.kind == "absence" else _standing_in(viewer, absence)
    return Notice(said, reverse("absences", args=[absence.campaign_id]), place_of(viewer))


def _standing_in(viewer: Viewer, absence: Absence) -> str:
    names = ", ".join(names_known(viewer, absence.lent.values_list("id", flat=True)))
    return _("You play %(names)s while %(player)s is away") % {"names": names, "player": absence.user.username}
