"""Selects among a study's methods: the highest, the recommended, and those that figures show.

Pooling is a decoding that averages the model's probabilities over all mentions of a name.
"""

from collections.abc import Sequence

import pandas as pd

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.experiments.cells import BASELINE_CELL, Cell
from context_ner.experiments.reach import reach_of
from context_ner.prediction.decoding import DECODINGS, POOLED, VALID_PATH, place_of
from context_ner.retrieval.heuristics import in_usual_order

POOLING = "pooling"


def without_context(cells: Sequence[Cell]) -> Cell:
    """Return the cell against which context and pooling are measured.

    Pooling also allows only valid sequences of tags, so the baseline does so too if the study has
    such a cell.
    """
    valid = BASELINE_CELL.decoded(VALID_PATH)
    return valid if valid in cells else BASELINE_CELL


def ways_to_give_context(cells: Sequence[Cell]) -> dict[str, Cell]:
    """Return each heuristic's cell at its largest k without pooling, and that of pooling alone."""
    decoding = without_context(cells).decoding
    own = [cell for cell in cells if cell.k and cell.is_plain and cell.decoding == decoding]
    at_every_reach = [c for c in own if all(c._replace(mode=m) in cells for m in reaches(cells))]
    largest = {cell.heuristic: cell for cell in sorted(at_every_reach)}
    ways = {name: largest[name] for name in in_usual_order(largest)}
    pooled = BASELINE_CELL.decoded(POOLED)
    return ways | ({POOLING: pooled} if pooled in cells else {})


def steps_to(cell: Cell, cells: Sequence[Cell]) -> list[Cell]:
    """Return the cells from the baseline to a method: each decoding in turn, then the context."""
    decodings = list(DECODINGS)[: place_of(cell.decoding) + 1]
    alone = [BASELINE_CELL._replace(decoding=name) for name in decodings]
    return [each for each in dict.fromkeys([*alone, cell]) if each in cells]


def reaches(cells: Sequence[Cell]) -> dict[str, int]:
    """Map each mode that limits how far context may reach to its limit in words, shortest first."""
    limits = {cell.mode: words for cell in cells if (words := reach_of(cell.mode))}
    return dict(sorted(limits.items(), key=lambda limit: limit[1]))


def best_cell(bootstrap: Bootstrap, mode: str) -> Cell | None:
    """Return the mode's highest cell among those with context and plain decoding.

    The cell is picked on test scores, so it serves only as an illustration.
    """
    cells = [c for c in bootstrap.cells if c.mode == mode and c.k and c.has_plain_decoding]
    return max(cells, key=lambda cell: bootstrap.score(cell)[0], default=None)


def methods_of(bootstrap: Bootstrap) -> list[Cell]:
    """Return the cells of the main table, apart from the oracles and the baseline."""
    return [c for c in bootstrap.cells if c.is_in_grid and c.is_plain and c != BASELINE_CELL]


def highest_of(bootstrap: Bootstrap, cells: list[Cell]) -> Cell:
    """Return the highest in F1 of the cells and the baseline. A tie goes to the simplest."""
    cells = sorted(cells, key=lambda cell: (cell.k, place_of(cell.decoding)))
    return max([BASELINE_CELL, *cells], key=lambda cell: round(bootstrap.score(cell)[0], 9))


def best_method(bootstrap: Bootstrap) -> Cell:
    """Return the cell with the highest test F1, with any decoding and without an oracle."""
    return highest_of(bootstrap, methods_of(bootstrap))


def recommended_cell(bootstrap: Bootstrap, wordpieces: pd.DataFrame) -> Cell:
    """Return the highest method whose gain is significant, in a study of an already trained model.

    A method that makes the model read more wordpieces must also be significantly better than the
    best method that does not.
    """
    sure = [cell for cell in methods_of(bootstrap) if has_a_sure_gain(bootstrap, cell)]
    best = highest_of(bootstrap, sure)
    free = highest_of(bootstrap, [cell for cell in sure if more_read(cell, wordpieces) <= 0])
    return best if surely_beats(bootstrap, best, free) else free


def has_a_sure_gain(bootstrap: Bootstrap, cell: Cell) -> bool:
    """Tell whether a method significantly beats the baseline.

    A method with context must also beat the same decoding without context.
    """
    others = {BASELINE_CELL, BASELINE_CELL._replace(decoding=cell.decoding)} - {cell}
    return all(surely_beats(bootstrap, cell, other) for other in others)


def surely_beats(bootstrap: Bootstrap, cell: Cell, other: Cell) -> bool:
    """Tell whether `cell` is significantly better than `other`.

    Methods are picked on these same scores, so the interval is adjusted for the number of methods.
    """
    lead = (bootstrap.score(cell) - bootstrap.score(other)).round(9)
    return bootstrap.interval(lead, max(1, len(methods_of(bootstrap)))).low > 0


def more_read(cell: Cell, wordpieces: pd.DataFrame) -> float:
    """Return the extra wordpieces that a method reads, as a share of those read without context."""
    read = wordpieces.set_index(["heuristic", "k"])["wordpieces"].to_dict()
    return float(read[cell.heuristic, cell.k] / read[BASELINE_CELL.heuristic, 0] - 1)
