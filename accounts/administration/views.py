"""Administering the site. No page here shows anything of a campaign."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.administration import actions
from accounts.administration.actions import administrator
from accounts.models import User
from accounts.models.sign_up import SignUpLink
from accounts.sign_up import actions as sign_up
from web.once import acts_once
from web.pages import confirm_page

PAGE_SIZE = 50


def accounts(request: HttpRequest) -> HttpResponse:
    administrator(request)
    sought = request.GET.get("q", "").strip()
    found = actions.accounts_matching(sought)
    links = SignUpLink.objects.order_by("created_at")
    context = {
        "accounts": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
        "sought": sought,
        "invite_only": sign_up.is_invite_only(),
        "links": [(link, request.build_absolute_uri(link.get_absolute_url())) for link in links],
    }
    return render(request, "administration/site.html", context)


@never_cache
def account(request: HttpRequest, user_id: str) -> HttpResponse:
    """Show one account. Posting to it asks for a link that resets the password."""
    administrator(request)
    user = get_object_or_404(User, id=user_id)
    link = request.build_absolute_uri(actions.password_reset_path(user)) if request.method == "POST" else ""
    return render(request, "administration/account.html", {"account": user, "reset_link": link, "title": user.username})


@require_POST
def set_administrator(request: HttpRequest, user_id: str) -> HttpResponse:
    by, user = administrator(request), get_object_or_404(User, id=user_id)
    actions.set_administrator(by, user, administers=bool(request.POST.get("administrator")))
    return redirect("site-account", user_id)


def suspend(request: HttpRequest, user_id: str) -> HttpResponse:
    by, user = administrator(request), get_object_or_404(User, id=user_id)
    back = reverse("site-account", args=[user_id])

    def act() -> str:
        actions.set_suspended(by, user, suspended=True)
        return back

    title = _("Suspend %(name)s?") % {"name": user.username}
    lead = _("They are signed out everywhere and cannot sign in until reinstated. Their posts and characters stay.")
    return confirm_page(request, act, title=title, lead=lead, button=_("Suspend"), back=back)


@require_POST
def reinstate(request: HttpRequest, user_id: str) -> HttpResponse:
    actions.set_suspended(administrator(request), get_object_or_404(User, id=user_id), suspended=False)
    return redirect("site-account", user_id)


@require_POST
def set_sign_up(request: HttpRequest) -> HttpResponse:
    administrator(request)
    sign_up.set_invite_only(bool(request.POST.get("invite_only")))
    messages.success(request, _("Saved."))
    return redirect("site")


@require_POST
@acts_once
def new_link(request: HttpRequest) -> HttpResponse:
    administrator(request)
    SignUpLink.objects.create()
    return redirect("site")


@require_POST
def revoke_link(request: HttpRequest, link_id: str) -> HttpResponse:
    administrator(request)
    SignUpLink.objects.filter(id=link_id).delete()
    return redirect("site")


@login_not_required
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    """Keep a sign-up link in the session, and go on to the sign-up form."""
    request.session[sign_up.LINK_SESSION_KEY] = get_object_or_404(SignUpLink, token=token).token
    return redirect("account_signup")


urlpatterns = [
    path("site/", accounts, name="site"),
    path("site/sign-up/", set_sign_up, name="set-sign-up"),
    path("site/sign-up/links/", new_link, name="new-sign-up-link"),
    path("site/sign-up/links/<link_id>/revoke/", revoke_link, name="revoke-sign-up-link"),
    path("site/accounts/<user_id>/", account, name="site-account"),
    path("site/accounts/<user_id>/administrator/", set_administrator, name="set-administrator"),
    path("site/accounts/<user_id>/suspend/", suspend, name="suspend-account"),
    path("site/accounts/<user_id>/reinstate/", reinstate, name="reinstate-account"),
    path("join/<token>/", follow_link, name="sign-up-link"),
]
