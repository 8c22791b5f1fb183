import pytest
from django.db import transaction
from django.template import Context, Template
from django.urls import reverse

from accounts.models.notifications import Notification
from campaigns.members.actions.members import remove_member
from campaigns.posts.actions.composing import Draft
from campaigns.posts.actions.writing import delete_post, edit_post, reveal_secret, write_post
from campaigns.public.actions import recruiting
from campaigns.scenes.actions.scenes import create_scene, set_cast
from tests.pace.table import told


@pytest.mark.parametrize(
    ("body", "mentioned"),
    [
        ("Look, @luis!", True),
        ("@LUÍS.", True),
        ("[private=Luis]@Luis[/private]", True),
        ("[private=Luis]So [private=Luis]@Luis[/private][/private]", True),
        ("Hello. [private]@Luis[/private]", False),
        ("Hello. [private=Luis]Yes [private]@Luis[/private][/private]", False),
        ("[quote=Someone]@luis[/quote] Quite.", False),
        ("> @luis\n\nQuite.", False),
        ("Write to me@luis or to @luisa", False),
    ],
)
def test_a_mention_reaches_someone_only_in_a_part_that_they_read(cast, body, mentioned):
    cast.say(cast.ana, body)
    assert told(cast, "luis", "mention") == ["Ana mentioned you"] * mentioned
    assert Notification.objects.filter(kind="mention").count() == mentioned


def test_a_character_is_mentioned_by_its_whole_or_first_name_and_the_longest_name_wins(cast):
    cast.game.character(cast.users["luis"], "Ana María", "", cast.sheet)
    cast.game.character(cast.users["luis"], "Nuno Vaz", "", cast.sheet)
    cast.say(None, "@ana maria, your turn.")
    cast.say(None, "And @Nuno?")
    assert (len(told(cast, "luis", "mention")), told(cast, "ana", "mention")) == (2, [])


def test_a_mention_in_a_whisper_or_a_private_scene_reaches_no_outsider(cast):
    write_post(cast.gm, cast.scene, Draft("@luis is lying", speaker="narrator", recipients=[cast.ana.id]))
    cast.game.say(create_scene(cast.gm, [cast.ana.id], title="Cellar"), cast.ana, "@luis @outsider")
    assert not Notification.objects.filter(kind="mention").exists()
    assert (told(cast, "ana", "whisper"), told(cast, "luis", "whisper")) == (["Narrator wrote to you in private"], [])


def test_an_edit_or_a_reveal_mentions_someone_once(cast):
    post = cast.say(None, "Dusk. [private]@luis[/private]")
    reveal_secret(cast.gm, post, 0)
    edit_post(cast.gm, post, Draft("Dawn, @luis and @ana."))
    assert told(cast, "luis", "mention") == told(cast, "ana", "mention") == ["Narrator mentioned you"]


@pytest.mark.parametrize("loss", ["deleted", "edited", "cast", "membership"])
def test_a_notification_says_nothing_once_its_reader_has_lost_sight_of_the_cause(cast, loss):
    cellar = create_scene(cast.gm, [cast.ana.id, cast.luis.id], title="Cellar")
    post = cast.game.say(cellar, None, "The key, @luis")
    {
        "deleted": lambda: delete_post(cast.gm, post),
        "edited": lambda: edit_post(cast.gm, post, Draft("The key. [private]@luis[/private]")),
        "cast": lambda: set_cast(cast.gm, cellar, [cast.ana.id]),
        "membership": lambda: remove_member(cast.gm, cast.campaign.memberships.get(user__username="luis").id),
    }[loss]()
    assert "Cellar" not in cast.page("luis", reverse("notifications"))


def test_a_notification_is_rolled_back_with_its_cause(cast):
    before = Notification.objects.count()
    with transaction.atomic():
        cast.say(cast.ana, "@luis")
        cast.fight()
        assert Notification.objects.count() == before + 3
        transaction.set_rollback(True)
    assert Notification.objects.count() == before


def test_a_notification_is_worded_in_the_language_that_its_reader_has_when_reading(cast):
    cast.say(cast.ana, "@luis <b>mira</b>")
    cast.users["luis"].language = "es"
    cast.users["luis"].save()
    page = cast.page("luis", reverse("notifications"))
    assert "Ana te ha mencionado" in page
    assert "&lt;b&gt;mira" in page


def test_the_bell_counts_in_one_query_and_reading_the_list_clears_it(cast, django_assert_num_queries):
    cast.say(cast.ana, "@spectator")
    bell, reader = Template("{% bell user %}"), Context({"user": cast.users["spectator"]})
    with django_assert_num_queries(1):
        assert ">1</span>" in bell.render(reader)
    cast.page("spectator", reverse("notifications"))
    assert "badge" not in bell.render(reader)


def test_the_gm_hears_of_an_application_and_the_applicant_of_its_answer(cast):
    recruiting.set_listing(cast.gm, "Come in.", 1)
    application = recruiting.apply(cast.users["outsider"], cast.campaign, "May I?")
    assert (told(cast, "gm"), told(cast, "ana", "application")) == (["outsider would like to join"], [])
    recruiting.answer(cast.gm, application.id, accept=False)
    assert (told(cast, "gm"), told(cast, "outsider")) == ([], ["Your application has been declined"])
