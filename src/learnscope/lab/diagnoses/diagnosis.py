"""What a check finds."""

from typing import NamedTuple


class Diagnosis(NamedTuple):
    name: str  # for programs, such as "not-separable"
    title: str
    finding: str  # one sentence, with the measured numbers
    advice: str  # one sentence, with settings as the lab labels them

    def __str__(self) -> str:
        return f"{self.title}: {self.finding} {self.advice}"


def percent(share: float) -> str:
    """Never 0 % for some, nor 100 % for nearly all."""
    whole = round(100 * share)
    return f"{min(max(whole, 1), 99) if 0 < share < 1 else whole} %"
