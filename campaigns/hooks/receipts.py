from datetime import timedelta

from django.utils import timezone

from accounts.jobs import Job, jobs
from campaigns.models.drafts import Receipt

# As long as a session lasts, and so as long as a forgotten tab could send its form again.
KEPT_FOR = timedelta(days=90)


def forget_old_receipts() -> None:
    Receipt.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


jobs.append(Job(forget_old_receipts, every=timedelta(hours=6)))
