from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.extensions import fills
from campaigns.access.viewers import Viewer


@fills("cast-tools", 90)
def import_link(request: HttpRequest, viewer: Viewer) -> str:
    return render_to_string("archive/links.html#import-character", {"viewer": viewer}) if viewer.can_play else ""
