import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from campaigns.models.pace import Alarm
from campaigns.pace.actions import alarms
from campaigns.pace.actions.reminders import set_alarm
from combat.models import RoundResult
from tests.pace.table import attack, paced, work
from web import jobs


def race(workers=4):
    start = threading.Barrier(workers)

    def run(_):
        start.wait()
        try:
            work()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(run, range(workers)))


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_send_each_mail_once(mailed, smtp):
    for _ in range(5):
        mailed.say(None, "@ana @luis @spectator")
        race()
    assert [len(smtp.to(role)) for role in ("ana", "luis", "spectator")] == [5, 5, 5]


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_answer_an_alarm_once(cast, monkeypatch):
    rung = []
    monkeypatch.setattr(alarms, "alarm_tasks", [rung.append])
    for _ in range(5):
        set_alarm(cast.campaign)
        race()
    assert len(rung) == 5


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_commit_a_round_once(cast, known_dice):
    paced(cast, self_commit=True)
    fight = cast.fight()
    attack(cast, fight, "ana")
    attack(cast, fight, "luis")
    race()
    assert RoundResult.objects.count() == 1


def fail(*arguments):
    raise RuntimeError


def test_a_campaign_whose_work_fails_is_tried_again_later(cast, clock, monkeypatch):
    monkeypatch.setattr(alarms, "alarm_tasks", [fail])
    set_alarm(cast.campaign)
    due = Alarm.objects.get().due_at
    work()
    assert Alarm.objects.get().due_at == due + alarms.RETRY_AFTER


@pytest.mark.django_db(transaction=True)
def test_a_job_that_fails_does_not_stop_the_next(monkeypatch):
    done = []
    monkeypatch.setattr(jobs, "jobs", [jobs.Job(fail, 1), jobs.Job(lambda: done.append(True), 2)])
    assert (jobs.Worker().work(), done) == (False, [True])
