from django.urls import reverse

from accounts.models import User
from tests.factories import PASSWORD


def test_the_first_account_administers_the_site_and_needs_no_mail(db, client):
    for name in ("first", "second"):
        client.post(reverse("account_signup"), {"username": name, "password1": PASSWORD, "password2": PASSWORD})
        assert client.get(reverse("site")).status_code == (200 if name == "first" else 404)
        client.logout()
    assert list(User.objects.order_by("username").values_list("is_superuser", flat=True)) == [True, False]


def test_pages_follow_the_reader_s_language_and_time_zone(cast):
    post = cast.say(None, "Dusk.")
    cast.client("ana").post(reverse("preferences"), {"language": "es", "time_zone": "Asia/Tokyo"})
    page = cast.page("ana", post.get_absolute_url())
    assert "Narrador" in page
    assert '+09:00"' in page
