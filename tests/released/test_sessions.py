from django.contrib.sessions.backends.db import SessionStore
from django.urls import reverse
from django.utils.crypto import salted_hmac

from tests.factories import UserFactory


def test_a_session_as_the_first_release_stored_it_stays_signed_in(db, client):
    user = UserFactory()
    salt = "django.contrib.auth.models.AbstractBaseUser.get_session_auth_hash"
    session = SessionStore()
    session["_auth_user_id"] = user.id
    session["_auth_user_backend"] = "allauth.account.auth_backends.AuthenticationBackend"
    session["_auth_user_hash"] = salted_hmac(salt, user.password, algorithm="sha256").hexdigest()
    session.create()
    client.cookies["sessionid"] = session.session_key
    assert client.get(reverse("preferences")).status_code == 200
