"""What the state machines share: a seeded run, in which each example starts from the same database."""

from django.core.cache import cache
from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)
        # The limit on writes counts there.
        cache.clear()


def pick(data, options):
    return data.draw(st.sampled_from(list(options)))


def run(make_machine, examples, steps):
    """Play the same sequences every time. A failure prints its steps unshrunk, since shrinking takes minutes."""
    budget = settings(
        max_examples=examples,
        stateful_step_count=steps,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(make_machine, settings=budget)
