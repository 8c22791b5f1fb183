"""Campaigns in mid-play, built through the real actions. Each module here with a `build(table)` adds its own."""

from django.db import transaction

from accounts.models import User
from tirada.demo.table import Table
from web.features import modules_of


@transaction.atomic
def build_demo() -> None:
    """Build the demo's users and campaigns, unless the site already has accounts."""
    if User.objects.exists():
        return
    gm = User.objects.create_user("gm", is_superuser=True)
    table = Table(gm, User.objects.create_user("player1"), User.objects.create_user("player2"))
    for module in modules_of(__name__):
        if hasattr(module, "build"):
            module.build(table)
