"""The page on which a user makes and revokes API tokens."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.models.tokens import ApiToken
from accounts.users.access import signed_in
from web.once import acts_once
from web.pages import posted


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name", "read_only"]
        help_texts = {"read_only": _("It reads all that you can, and changes nothing.")}


@never_cache
@acts_once
def tokens(request: HttpRequest) -> HttpResponse:
    """List the user's tokens, and issue a new one, which is shown only this once."""
    user, form = signed_in(request), TokenForm(posted(request))
    issued = ApiToken.issue(user, **form.cleaned_data) if form.is_valid() else ""
    context = {
        "form": TokenForm() if issued else form,
        "issued": issued,
        "tokens": ApiToken.objects.filter(user=user).order_by("created_at"),
    }
    response = render(request, "tokens/list.html", context)
    if issued:
        # No redirect could carry the token, but a reload can be sent here.
        response["Location"] = request.path
    return response


@require_POST
def revoke(request: HttpRequest, token_id: str) -> HttpResponse:
    get_object_or_404(ApiToken, user=signed_in(request), id=token_id).delete()
    return redirect("tokens")


urlpatterns = [path("tokens/", tokens, name="tokens"), path("tokens/<token_id>/revoke/", revoke, name="revoke-token")]
