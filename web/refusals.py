"""How an action says no, and how a form shows it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm
from django.utils.translation import get_language

from engine.fields import Problem

# A valid form's values by field name. Each field decides the type of its own.
CleanedData = dict[str, Any]


class Refusal(Exception):
    """An action turned down, with reasons in the reader's language by field; "" is no field in particular."""

    def __init__(self, reason: str, field: str = "") -> None:
        super().__init__(reason)
        self.reasons: dict[str, list[str]] = {field: [reason]}

    @classmethod
    def check(cls, problems: Iterable[Problem]) -> None:
        """Raise the engine's problems, if there are any."""
        if reasons := reasons_by_field(problems):
            refusal = cls(" ".join(reason for group in reasons.values() for reason in group))
            refusal.reasons = reasons
            raise refusal


def reasons_by_field(problems: Iterable[Problem]) -> dict[str, list[str]]:
    """Word the engine's problems in the reader's language, and group them by field without repeats."""
    reasons: dict[str, list[str]] = {}
    for problem in problems:
        said = problem.message.say(get_language())
        if said not in reasons.setdefault(problem.field, []):
            reasons[problem.field].append(said)
    return reasons


@contextmanager
def shown_on(form: BaseForm) -> Iterator[CleanedData]:
    """Yield the form's cleaned data. A refusal in the block becomes the form's errors, and is not raised."""
    try:
        yield form.cleaned_data
    except Refusal as refusal:
        for field, reasons in refusal.reasons.items():
            for reason in reasons:
                form.add_error(field if field in form.fields else None, reason)
