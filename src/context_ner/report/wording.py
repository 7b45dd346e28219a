"""Formats numbers and the names of methods, for the report and for the terminal."""

from collections.abc import Mapping

from context_ner.evaluation.bootstrap import Interval
from context_ner.experiments.cells import Cell

Answer = tuple[str, str]  # an answer in the report: its main point, and the evidence for that point


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def bounds(interval: Interval) -> str:
    if not interval.rules_anything_out:
        return "too few documents"
    return f"{_bound(interval.low)} to {_bound(interval.high)}"


def _bound(value: float) -> str:
    """Format one bound of a confidence interval.

    A bound that would round to 0.00 gets a third decimal, because its sign decides whether the
    effect is significant.
    """
    return f"{value:+.3f}".replace("-", "−") if 0 < abs(value) < 0.005 else signed(value)


def points(interval: Interval) -> str:
    """Format an effect in F1 points, followed by its interval."""
    if not interval.rules_anything_out:
        return f"{signed(interval.effect)} (too few documents for an interval)"
    return f"{signed(interval.effect)} (95% interval {bounds(interval)})"


def with_adjustment(alone: Interval, adjusted: Interval) -> str:
    """Return the end of a sentence, which gives an effect and its 95% interval `alone`.

    `adjusted` is the same interval, widened for multiple comparisons. If `adjusted` includes 0 and
    `alone` does not, a second sentence gives `adjusted` too.
    """
    if (alone.low <= 0 <= alone.high) == (adjusted.low <= 0 <= adjusted.high):
        return f"{points(alone)}."
    return (
        f"{points(alone)}. Allowing for the study's other comparisons widens that interval to "
        f"{bounds(adjusted)}."
    )


def method_name(cell: Cell) -> str:
    return f"oracle {cell.heuristic}" if cell.is_oracle else cell.heuristic


def full_name(cell: Cell, labels: Mapping[str, str] | None = None) -> str:
    name = (labels or {}).get(cell.heuristic, cell.heuristic)
    context = f"{name} at k = {cell.k}" if cell.k else "no retrieval"
    return f"{context}, with {cell.decoding} decoding"


def label(cell: Cell) -> str:
    parts = [f"{method_name(cell)}, k = {cell.k}" if cell.k else "no context"]
    return ", ".join(parts + ([] if cell.has_plain_decoding else [cell.decoding]))
