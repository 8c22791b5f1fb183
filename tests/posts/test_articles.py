from django import forms
from django.forms.renderers import DjangoTemplates
from django.urls import reverse

from campaigns.models import Persona


def test_a_speakers_name_stays_text_and_a_post_links_to_its_own_pages(cast):
    first, second = cast.say(cast.ana, "One."), cast.say(cast.luis, "Two.")
    Persona.objects.filter(id=cast.ana.id).update(name='<i>"Ana"')
    page = cast.page("ana")
    assert f'href="{reverse("persona", args=[cast.ana.id])}">&lt;i&gt;&quot;Ana&quot;</a>' in page
    assert '<i>"Ana"' not in page
    assert all(reverse("post-details", args=[post.id]) in page for post in (first, second))
    assert reverse("edit-post", args=[first.id]) in page
    assert reverse("edit-post", args=[second.id]) not in page


def test_a_list_of_options_is_set_as_django_would_set_it():
    widget = forms.Select(choices=[("", "—"), ('a"b', "<b>"), ("Fish & fowl", [(1000, "Eel"), (2, "Heron")])])
    assert widget.render("catch", 2).split() == widget.render("catch", 2, renderer=DjangoTemplates()).split()


def test_a_composer_that_is_kept_between_readers_shows_each_their_own_choices_and_text(cast):
    def composer(role, **headers):
        return cast.client(role).get(cast.scene.get_absolute_url(), headers=headers).text.split('id="composer"')[1]

    cast.game.character(None, "The miller", "", cast.sheet)
    assert "The miller" in composer("gm") and "The miller" not in composer("ana")
    assert "Quién lo lee" in composer("ana", accept_language="es") and "Who reads it" in composer("ana")
    draft = {"intent": "save", "body": "Half a thought", "speaker": "self", "audience": "gm"}
    cast.client("ana").post(reverse("write", args=[cast.scene.id]), draft)
    assert "Half a thought" in composer("ana") and 'value="gm" selected' in composer("ana")
    assert "Half a thought" not in composer("luis") and 'value="gm" selected' not in composer("luis")


def test_a_list_of_choices_with_nothing_in_it_is_left_out(cast):
    assert "<legend>Recipients" in cast.page("gm")
    Persona.objects.update(retired=True)
    assert "<legend>Recipients" not in cast.page("gm")
