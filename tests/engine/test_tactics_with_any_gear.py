from random import Random

import pytest

from engine.contract.tactics import TACTICS
from tests.engine.tactic_positions import orders_of_first, random_position


@pytest.mark.parametrize("system", ["d6", "ryf"])
@pytest.mark.parametrize("tactic", [tactic for tactic in TACTICS if tactic != "plain"])
def test_a_tactic_gives_legal_orders_whatever_is_carried(system, tactic):
    for seed in range(60):
        random = Random(seed)
        pieces = random_position(system, random)
        assert orders_of_first(system, *pieces, round=random.randint(1, 9), tactic=tactic, ward="p2"), seed
