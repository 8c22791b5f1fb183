"""Links by which players take up imported characters. They are for the GM, and for whoever holds one."""

from django.db.models import QuerySet

from campaigns.access.viewers import Viewer
from campaigns.models.imports import Claim


def open_claims() -> QuerySet[Claim]:
    """Giving the character to someone by other means puts its link out of use."""
    return Claim.objects.filter(persona__player=None).select_related("persona__campaign")


def claims_in(viewer: Viewer) -> QuerySet[Claim]:
    viewer.require_gm()
    return open_claims().filter(persona__campaign=viewer.campaign).order_by("persona__created_at")
