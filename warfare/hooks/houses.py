from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.extensions import fills
from campaigns.access.viewers import Viewer
from campaigns.templatetags.play import tab_link
from warfare.access.houses import has_battles


@fills("campaign-tabs", 20)
def houses_tab(request: HttpRequest, viewer: Viewer) -> str:
    if not has_battles(viewer.campaign):
        return ""
    url = reverse("houses", args=[viewer.campaign.id])
    inside = request.path.startswith((url, "/houses/", "/battles/"))
    return tab_link(request, url, _("Houses"), inside=inside)
