from engine import systems
from engine.contract.checks import Attempt


def test_another_attribute_is_offered_for_a_skill_and_not_for_an_attribute():
    checks = systems.load("ryf").checks
    assert [field.key for field in checks.offered({}, Attempt("skill_drive"))] == ["attribute"]
    assert checks.offered({}, Attempt("strength")) == ()
