"""Who is signed in."""

from django.http import Http404, HttpRequest

from accounts.models import User


def signed_in(request: HttpRequest) -> User:
    """Return the signed-in user, or answer 404."""
    if not isinstance(request.user, User):
        raise Http404
    return request.user
