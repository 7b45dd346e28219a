"""How numbers and cells are written in the report and on the terminal."""

from collections.abc import Mapping

from context_ner.evaluation.bootstrap import Interval
from context_ner.experiments.cells import Cell

Answer = tuple[str, str]  # the main point, and its evidence


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")


def bounds(interval: Interval) -> str:
    if not interval.rules_anything_out:
        return "too few books"
    return f"{signed(interval.low)} to {signed(interval.high)}"


def points(interval: Interval) -> str:
    if not interval.rules_anything_out:
        return f"{signed(interval.effect)} (too few books for an interval)"
    return f"{signed(interval.effect)} (95% interval {bounds(interval)})"


def method_name(cell: Cell) -> str:
    return f"oracle {cell.heuristic}" if cell.is_oracle else cell.heuristic


def full_name(cell: Cell, labels: Mapping[str, str] | None = None) -> str:
    name = (labels or {}).get(cell.heuristic, cell.heuristic)
    context = f"{name} at k = {cell.k}" if cell.k else "no retrieval"
    return f"{context}, with {cell.decoding} decoding"


def label(cell: Cell) -> str:
    parts = [f"{method_name(cell)}, k = {cell.k}" if cell.k else "no context"]
    return ", ".join(parts + ([] if cell.has_plain_decoding else [cell.decoding]))
