from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.urls import path

from campaigns.live import group_name, user_group_name
from campaigns.models import Membership

NOT_ALLOWED = 4403


class CampaignSocket(AsyncWebsocketConsumer):
    """Carries the word "changed" and nothing else."""

    async def connect(self) -> None:
        scope: Any = self.scope
        campaign_id, user_id = scope["url_route"]["kwargs"]["campaign_id"], scope["user"].id
        if user_id and _from_this_site(dict(scope["headers"])):
            # Joining before the check leaves no moment in which a removal could be missed.
            self.groups = [group_name(campaign_id, user_id), user_group_name(user_id)]
            for group in self.groups:
                await self.channel_layer.group_add(group, self.channel_name)
            membership = Membership.objects.filter(campaign=campaign_id, user=user_id, user__is_active=True)
            if await database_sync_to_async(membership.exists)():
                await self.accept()
                return
        await self.close(NOT_ALLOWED)

    async def changed(self, notice: object) -> None:
        await self.send("changed")

    async def removed(self, notice: object) -> None:
        await self.close(NOT_ALLOWED)


def _from_this_site(headers: dict[bytes, bytes]) -> bool:
    origin = headers.get(b"origin", b"").decode("latin-1")
    return bool(origin) and (origin == settings.BASE_URL or urlsplit(origin).netloc.encode() == headers.get(b"host"))


routes: Any = [path("live/<slug:campaign_id>/", CampaignSocket.as_asgi())]  # type: ignore[arg-type]
