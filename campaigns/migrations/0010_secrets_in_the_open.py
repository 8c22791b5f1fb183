"""Takes out of view the secrets that were stored in open text, and the marks that secrets left in posts."""

from typing import Any

from django.db import migrations

from campaigns.core.open_text import move_secrets_to_notes
from campaigns.markup.html import stored_versions
from campaigns.markup.segments import Document
from campaigns.posts.actions.writing import readers_of
from web.stored import load


def move_open_secrets(apps: Any, schema_editor: Any) -> None:
    private_notes = apps.get_model("campaigns", "PrivateNote").objects
    for model in apps.get_models():
        move_secrets_to_notes(model._default_manager.all(), private_notes)


def close_up_posts(apps: Any, schema_editor: Any) -> None:
    posts = apps.get_model("campaigns", "Post").objects
    personas = apps.get_model("campaigns", "Persona").objects
    for key in list(posts.filter(rendered__has_key="all").values_list("pk", flat=True)):
        post = posts.get(pk=key)
        document = load(post.segments, Document)
        post.rendered = stored_versions(document)
        post.public, readers = readers_of(document, post.recipients, list(post.rolls.all()))
        post.save(update_fields=["rendered", "public"])
        post.readers.set(personas.filter(id__in=readers))


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0009_unread_gaps"),
        ("characters", "0002_downtime"),
        ("combat", "0004_endings"),
        ("warfare", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(move_open_secrets, migrations.RunPython.noop),
        migrations.RunPython(close_up_posts, migrations.RunPython.noop),
    ]
