"""Installs the full-text index after migrations, and opens search to visitors of public campaigns."""

from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from campaigns.models import Post
from campaigns.models.passages import Passage
from campaigns.search import databases, index
from web.extensions import public_routes


@receiver(post_migrate)
def install_index(sender: AppConfig, using: str, **rest: Any) -> None:
    """Create the database's index, and index every post if none is indexed yet."""
    if sender.label == "campaigns" and databases.TABLE in connections[using].introspection.table_names():
        databases.install(connections[using])
        if not Passage.objects.exists():
            index.reindex(Post.objects.all())


public_routes.add("search")
