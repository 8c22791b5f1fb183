"""Template tags for the sign-up link and the notification bell."""

from django import template

from accounts.models import User
from accounts.notifications.actions import unread_count
from accounts.sign_up.actions import may_sign_up

register = template.Library()


@register.simple_tag(takes_context=True)
def sign_up_open(context: template.Context) -> bool:
    return may_sign_up(context["request"])


@register.inclusion_tag("notifications/bell.html")
def bell(user: User) -> dict[str, int]:
    return {"count": unread_count(user)}
