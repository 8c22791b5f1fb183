from collections.abc import Collection
from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate, post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.extensions import fills, public_parts, public_routes
from campaigns.access.viewers import Viewer
from campaigns.models import Post
from campaigns.models.passages import Passage
from campaigns.search import databases, index
from campaigns.templatetags.play import tab_link


@receiver(post_save, sender=Post)
def index_saved_post(
    instance: Post, created: bool, raw: bool, update_fields: Collection[str] | None, **rest: Any
) -> None:
    if not raw and (update_fields is None or index.SOURCES.intersection(update_fields)):
        index.index_post(instance, new=created)


@receiver(post_migrate)
def install_index(sender: AppConfig, using: str, **rest: Any) -> None:
    if sender.label == "campaigns" and databases.TABLE in connections[using].introspection.table_names():
        databases.install(connections[using])
        if not Passage.objects.exists():
            index.reindex(Post.objects.all())


@fills("campaign-tabs", 80)
def search_tab(request: HttpRequest, viewer: Viewer) -> str:
    return tab_link(request, reverse("search", args=[viewer.campaign.id]), _("Search"))


public_routes.add("search")
public_parts.add(search_tab)
