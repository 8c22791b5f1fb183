"""From the notation to the total. Both libraries remember what they have parsed."""

from collections.abc import Iterator
from functools import partial

from benchmarks.findings import Finding, faster
from benchmarks.rivals import rival
from benchmarks.run import Run
from benchmarks.timing import cpu_seconds, medians
from engine.dice import SecureDice, parse, roll

NOTATIONS = ("1d20+5", "4d6kh3", "8d6kh5+2")
BATCH = 500


def _one_roll(notation: str) -> float:
    dice = SecureDice()
    return cpu_seconds(lambda: [roll(parse(notation), dice).total for _ in range(BATCH)]) / BATCH


def measure(run: Run) -> Iterator[Finding]:
    with rival("roller.py") as ask:
        for notation in NOTATIONS:
            jobs = {"ours": partial(_one_roll, notation), "d20": partial(ask, [notation, BATCH])}
            seconds = medians(jobs, run.repeats)
            yield faster(f"Rolling `{notation}`", seconds["ours"], seconds["d20"], factor=1, rival="d20")
