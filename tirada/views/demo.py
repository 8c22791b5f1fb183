"""Signing in to the demo, without a password."""

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.models import User


@login_not_required
@require_POST
def enter_demo(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    user = get_object_or_404(User, username=request.POST.get("as") or "gm")
    login(request, user, settings.AUTHENTICATION_BACKENDS[0])
    return redirect("home")


urlpatterns = [path("demo/", enter_demo, name="enter-demo")]
