"""Text that others read, outside posts and handouts, refuses secret tags. So no stored text may have one."""

import importlib

import pytest
from django.apps import apps
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.urls import reverse

from campaigns.core.access.posts import sees_post
from campaigns.core.open_text import GAME_APPS, KEEPS_SECRETS
from campaigns.markup.segments import Document, Splitter
from campaigns.models import Campaign, LoggedRoll, Persona, Post, Scene
from campaigns.models.notebooks import PrivateNote
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.rolling import RollOrder, roll_first
from campaigns.posts.actions.writing import edit_post
from tests.archive.files import exported, imported
from web.refusals import Refusal
from web.stored import dump

SECRET = "[private]the butler[/private]"
UPGRADE = "0010_secrets_in_the_open"


def text_fields():
    for model in apps.get_models():
        for field in model._meta.fields if model._meta.app_label in GAME_APPS else ():
            is_text = isinstance(field, models.CharField | models.TextField | models.JSONField)
            if is_text and not (field.primary_key or field.choices):
                yield model, field


def test_every_text_field_refuses_a_secret_unless_it_is_known_to_keep_one(db):
    checked = set()
    for model, field in text_fields():
        label = f"{model._meta.label}.{field.name}"
        if field.name != "gm_notes" and not {label, model._meta.label} & KEEPS_SECRETS:
            value = {"rows": [{"name": SECRET}]} if isinstance(field, models.JSONField) else f"Hello\n{SECRET}"
            with pytest.raises(Refusal, match="would not be secret here"):
                model(**{field.name: value}).save()
            checked.add(label)
    assert checked >= {"campaigns.Listing.pitch", "characters.Sheet.stored_values", "warfare.House.description"}


@pytest.mark.parametrize("typed", [SECRET, "[secreto=Ana]the butler", "/w Ana the butler"])
def test_a_form_says_so_and_keeps_the_text(cast, typed):
    fields = {"title": "The hall", "description": f"Dark.\n{typed}"}
    response = cast.client("gm").post(reverse("new-scene", args=[cast.campaign.id]), fields)
    assert response.status_code == 400
    assert "would not be secret here" in response.context["form"].errors["description"][0]
    assert f"Dark.\n{typed}" in response.text
    assert Scene.objects.count() == 1


def test_a_roll_s_reason_is_refused_before_the_dice_fall(cast):
    with pytest.raises(Refusal) as refused:
        roll_first(cast.viewer("ana"), cast.scene, cast.ana.id, RollOrder("1d6", reason=SECRET))
    assert (list(refused.value.reasons), LoggedRoll.objects.exists()) == (["reason"], False)


def store_unchecked(cast):
    Scene.objects.update(description=f"Dark. **{SECRET}**", gm_notes="Mine.")
    Persona.objects.filter(id=cast.ana.id).update(description="Tall. [privado]a spy")
    Campaign.objects.update(name=f"The Mill {SECRET}")


def assert_moved(campaign):
    scene, ana = campaign.scenes.get(), campaign.personas.get(name="Ana")
    assert (scene.description, ana.description, campaign.name) == ("Dark.", "Tall.", "The Mill")
    assert scene.gm_notes == f"Mine.\n\n**Secrets moved out of text that others read**\n\n{SECRET}"
    assert ana.gm_notes.endswith("[privado]a spy")
    assert campaign.gm_notes.endswith(SECRET)


def test_the_upgrade_moves_stored_secrets_to_notes_and_closes_posts_up(cast):
    store_unchecked(cast)
    post = cast.say(cast.ana, f"**{SECRET}**")
    Post.objects.update(public=True, rendered=post.rendered | {"none": ["<hr>", ""]})
    old_apps = MigrationLoader(connection).project_state(("campaigns", UPGRADE)).apps
    for operation in importlib.import_module(f"campaigns.migrations.{UPGRADE}").Migration.operations:
        operation.code(old_apps, None)
    assert_moved(Campaign.objects.get())
    assert PrivateNote.objects.get(user=cast.users["ana"]).body == "[privado]a spy"
    assert Post.objects.get().rendered["none"] == ["", ""]
    assert not sees_post(cast.viewer("luis"), post)


def test_an_import_moves_them_too(cast):
    store_unchecked(cast)
    assert_moved(imported(exported(cast.gm)).campaign)


def test_posts_keep_their_words_rolls_and_secrets_through_an_export(cast):
    old = cast.say(cast.ana, "Old")
    body = "[note=Nobody]Old[/note]\n/gmroll 1d6"
    Post.objects.filter(id=old.id).update(body=body, segments=dump(Document(Splitter(str, version=1).split(body))))
    new = cast.say(cast.ana, "I listen [[1d6 ear]]\n/w Luis psst now\n/br 1d8\n[privado=GM]x[/privado]")
    edit_post(cast.viewer("ana"), new, Draft(new.body.replace("listen [[1d6 ear", "attack [[1d6 axe")))
    campaign = imported(exported(cast.gm)).campaign

    def shape(post):
        segments = [(each.kind, each.text, each.blind, list(each.readers)) for each in post.document.walk()]
        return segments, post.document.roll_changes, [place.lead for place in post.document.first_places]

    copies = Post.objects.filter(scene__campaign=campaign).order_by("position")
    assert [shape(post) for post in copies] == [shape(Post.objects.get(id=post.id)) for post in (old, new)]
    assert copies[1].document.roll_changes[0].reworded
