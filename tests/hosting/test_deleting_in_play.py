"""A campaign is deleted between one query of a request and the next, at each place in turn."""

from itertools import count

import pytest
from django.db import connection, transaction
from django.urls import reverse

from campaigns.models import Campaign


def statuses_with_a_deletion_at_each_query(campaign, send):
    statuses = set()
    for place in count():
        with transaction.atomic():
            deletion = Deletion(campaign, place)
            with connection.execute_wrapper(deletion):
                status = send().status_code
            transaction.set_rollback(True)
        if deletion.queries_left >= 0:
            break
        statuses.add(status)
    return statuses


class Deletion:
    """Deletes the campaign ahead of one query. It leaves a request's transactions alone, as the lock would."""

    def __init__(self, campaign, place):
        self.campaign, self.queries_left, self.depth = campaign, place, len(connection.atomic_blocks)

    def __call__(self, execute, sql, *rest):
        if len(connection.atomic_blocks) == self.depth and "RELEASE" not in sql and "ROLLBACK" not in sql:
            self.queries_left -= 1
            if self.queries_left == -1:
                Campaign.objects.filter(id=self.campaign.id).delete()
        return execute(sql, *rest)


@pytest.mark.parametrize("doing", ["home", "reading", "watching", "declaring", "editing"])
def test_whoever_is_in_the_middle_of_something_gets_their_page_or_a_404(cast, doing):
    post, fight, ana = cast.say(cast.ana, "I wait. [[1d6]]"), cast.fight(), cast.client("ana")
    ana.raise_request_exception = False
    declare = reverse("declare", args=[fight.id, cast.game.piece(fight, "Ana")])
    orders = {"intent": "declare", "0.action": "melee", "0.melee.target": cast.game.piece(fight, "Thug")}
    edit = reverse("api:post", args=[post.id])
    send = {
        "home": lambda: ana.get("/"),
        "reading": lambda: ana.get(cast.scene.get_absolute_url()),
        "watching": lambda: ana.get(fight.get_absolute_url()),
        "declaring": lambda: ana.post(declare, orders),
        "editing": lambda: ana.patch(edit, {"body": "I run."}, content_type="application/json"),
    }[doing]
    statuses = statuses_with_a_deletion_at_each_query(cast.campaign, send)
    assert statuses and statuses <= {200, 302, 400, 404}
    assert send().status_code in (200, 302)
