"""The limit sits where posts and rolls are made, so it holds for every page and API route that makes one."""

from django.db.models.signals import pre_save
from django.dispatch import receiver

from accounts.limits import count_write
from campaigns.models import LoggedRoll, Post


@receiver(pre_save, sender=Post)
@receiver(pre_save, sender=LoggedRoll)
def count_new(instance: Post | LoggedRoll, **signal: object) -> None:
    if instance._state.adding and instance.author_id:
        count_write(instance.author_id)
