"""Picks the cells that the report and its figures single out."""

from collections.abc import Sequence

from context_ner.evaluation.bootstrap import BASELINE_CELL, Bootstrap, Cell
from context_ner.retrieval.heuristics import in_usual_order
from context_ner.study.config import DECODINGS
from context_ner.study.grid import reach_of

POOLING = "pooling"


def without_context(cells: Sequence[Cell]) -> Cell:
    """Pooling also allows only valid tags, so it is measured against a baseline that does."""
    valid = BASELINE_CELL._replace(decoding="valid_path")
    return valid if valid in cells else BASELINE_CELL


def ways_to_give_context(cells: Sequence[Cell]) -> dict[str, Cell]:
    """Each heuristic at its largest k without pooling, and pooling without retrieval."""
    decoding = without_context(cells).decoding
    own = [cell for cell in cells if cell.k and (cell.mode, cell.decoding) == ("plain", decoding)]
    at_every_reach = [c for c in own if all(c._replace(mode=m) in cells for m in reaches(cells))]
    largest = {cell.heuristic: cell for cell in sorted(at_every_reach)}
    ways = {name: largest[name] for name in in_usual_order(largest)}
    pooled = BASELINE_CELL._replace(decoding="pooled")
    return ways | ({POOLING: pooled} if pooled in cells else {})


def reaches(cells: Sequence[Cell]) -> dict[str, int]:
    """The modes that limit the reach, from the shortest, with their words."""
    limits = {cell.mode: words for cell in cells if (words := reach_of(cell.mode))}
    return dict(sorted(limits.items(), key=lambda limit: limit[1]))


def best_cell(bootstrap: Bootstrap, mode: str) -> Cell | None:
    """With context and plain decoding. It is picked on test scores, so it only illustrates."""
    cells = [c for c in bootstrap.cells if c.mode == mode and c.k and c.decoding == "plain"]
    return max(cells, key=lambda cell: bootstrap.score(cell)[0], default=None)


def methods_of(bootstrap: Bootstrap) -> list[Cell]:
    return [c for c in bootstrap.cells if c.is_in_grid and c.mode == "plain" and c != BASELINE_CELL]


def highest_of(bootstrap: Bootstrap, cells: list[Cell]) -> Cell:
    """Of equals, the simplest."""
    cells = sorted(cells, key=lambda cell: (cell.k, DECODINGS.index(cell.decoding)))
    return max([BASELINE_CELL, *cells], key=lambda cell: round(bootstrap.score(cell)[0], 9))


def best_method(bootstrap: Bootstrap) -> Cell:
    """With any decoding, and without an oracle."""
    return highest_of(bootstrap, methods_of(bootstrap))
