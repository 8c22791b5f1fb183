"""What a benchmark reports."""

from dataclasses import dataclass


class NotMeasured(Exception):
    """Something that a benchmark needs is missing, or the work was not done as it should be."""


@dataclass(frozen=True)
class Finding:
    work: str
    measured: str
    target: str = ""
    # None for a figure with no target, and for one that could not be measured.
    holds: bool | None = None

    @property
    def verdict(self) -> str:
        return {True: "holds", False: "does not hold", None: "not measured" if self.target else ""}[self.holds]


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def within(work: str, seconds: float, base: float, limit: float, of: str = "the scene page") -> Finding:
    ratio = seconds / base
    return Finding(work, f"{duration(seconds)}, {ratio:.2f}×", f"within {limit:g}× of {of}", ratio <= limit)


def faster(work: str, seconds: float, theirs: float, factor: float, rival: str) -> Finding:
    measured = f"{duration(seconds)} against {duration(theirs)}, {theirs / seconds:.1f}× as fast"
    return Finding(work, measured, f"at least {factor:g}× as fast as {rival}", theirs / seconds >= factor)


def under(work: str, amount: float, limit: float, unit: str) -> Finding:
    return Finding(work, f"{amount:.0f} {unit}", f"under {limit:g} {unit}", amount < limit)


def require(condition: object, otherwise: str) -> None:
    """An empty page or an idle round would be fast, so each benchmark checks the work that it times."""
    if not condition:
        raise NotMeasured(otherwise)


def table(findings: list[Finding]) -> str:
    rows = (f"| {each.work} | {each.measured} | {each.target} | {each.verdict} |" for each in findings)
    return "\n".join(["| Work | Measured | Target | Result |", "|---|---|---|---|", *rows])
