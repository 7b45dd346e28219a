"""Selects among a study's methods, for example the best-scoring one or the recommended one.

A `Cell` is one method that the study scores. It names a heuristic, a number k of context sentences,
a decoding and a mode. The mode says how the heuristic is tested. In the plain mode, the model reads
the heuristic's first k sentences. In the oracle mode, the gold tags are used to pick among its
sentences.

The baseline is the cell with no context and plain decoding, which gives each word its likeliest
tag. Pooling is a decoding that averages the model's probabilities over all mentions of a name.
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
    """Return the cell against which the gains of context and of pooling are measured.

    Pooled decoding does two things: it pools, and it allows only valid sequences of tags. To
    measure the pooling alone, we return the no-context cell that also allows only valid sequences.
    If the study has no such cell, we return the baseline.
    """
    valid = BASELINE_CELL.decoded(VALID_PATH)
    return valid if valid in cells else BASELINE_CELL


def ways_to_give_context(cells: Sequence[Cell]) -> dict[str, Cell]:
    """Return one cell for each heuristic and one for pooling, keyed by name.

    A heuristic's cell has that heuristic's largest k, and does not pool. The cell for pooling has
    no context sentences.
    """
    decoding = without_context(cells).decoding
    own = [cell for cell in cells if cell.k and cell.is_plain and cell.decoding == decoding]
    at_every_reach = [c for c in own if all(c._replace(mode=m) in cells for m in reaches(cells))]
    largest = {cell.heuristic: cell for cell in sorted(at_every_reach)}
    ways = {name: largest[name] for name in in_usual_order(largest)}
    pooled = BASELINE_CELL.decoded(POOLED)
    return ways | ({POOLING: pooled} if pooled in cells else {})


def steps_to(cell: Cell, cells: Sequence[Cell]) -> list[Cell]:
    """Return the cells that lead from the baseline to `cell`, one change at a time.

    The first steps have no context, and go through the decodings from the simplest to that of
    `cell`. The last step adds the context, if `cell` has any.
    """
    decodings = list(DECODINGS)[: place_of(cell.decoding) + 1]
    alone = [BASELINE_CELL._replace(decoding=name) for name in decodings]
    return [each for each in dict.fromkeys([*alone, cell]) if each in cells]


def reaches(cells: Sequence[Cell]) -> dict[str, int]:
    """Return the reach of each mode that has one, from the shortest reach to the longest.

    A reach is a limit, in words, on how far from a sentence retrieval and pooling may look.
    """
    limits = {cell.mode: words for cell in cells if (words := reach_of(cell.mode))}
    return dict(sorted(limits.items(), key=lambda limit: limit[1]))


def best_cell(bootstrap: Bootstrap, mode: str) -> Cell | None:
    """Return the cell with the highest F1 among those with this mode, context and plain decoding.

    The cell is picked by its test score, so it serves only as an illustration.
    """
    cells = [c for c in bootstrap.cells if c.mode == mode and c.k and c.has_plain_decoding]
    return max(cells, key=lambda cell: bootstrap.score(cell)[0], default=None)


def methods_of(bootstrap: Bootstrap) -> list[Cell]:
    """Return the cells of the report's main table, apart from the oracles and the baseline."""
    return [c for c in bootstrap.cells if c.is_in_grid and c.is_plain and c != BASELINE_CELL]


def highest_of(bootstrap: Bootstrap, cells: list[Cell]) -> Cell:
    """Return the cell with the highest F1, among `cells` and the baseline.

    A tie goes to the cell with the smaller k, and then to the cell with the simpler decoding.
    """
    cells = sorted(cells, key=lambda cell: (cell.k, place_of(cell.decoding)))
    return max([BASELINE_CELL, *cells], key=lambda cell: round(bootstrap.score(cell)[0], 9))


def best_method(bootstrap: Bootstrap) -> Cell:
    """Return the cell with the highest test F1, among all decodings and excluding the oracles."""
    return highest_of(bootstrap, methods_of(bootstrap))


def recommended_cell(bootstrap: Bootstrap, wordpieces: pd.DataFrame) -> Cell:
    """Return the method to recommend in a study that tests an already trained model.

    We recommend the method with the highest F1 among those whose gain is significant. Some methods
    make the model read more wordpieces than it reads without context. Such a method must also be
    significantly better than the best method that has no such extra cost.
    """
    sure = [cell for cell in methods_of(bootstrap) if has_a_sure_gain(bootstrap, cell)]
    best = highest_of(bootstrap, sure)
    free = highest_of(bootstrap, [cell for cell in sure if more_read(cell, wordpieces) <= 0])
    return best if surely_beats(bootstrap, best, free) else free


def has_a_sure_gain(bootstrap: Bootstrap, cell: Cell) -> bool:
    """Tell whether a method significantly beats the baseline.

    A method with context must also significantly beat the method that has the same decoding and no
    context.
    """
    others = {BASELINE_CELL, BASELINE_CELL._replace(decoding=cell.decoding)} - {cell}
    return all(surely_beats(bootstrap, cell, other) for other in others)


def surely_beats(bootstrap: Bootstrap, cell: Cell, other: Cell) -> bool:
    """Tell whether `cell` is significantly better than `other`.

    The cells to compare are picked by their test scores, which favours a cell that was lucky. The
    confidence interval is therefore widened for the number of methods (Bonferroni correction).
    """
    lead = (bootstrap.score(cell) - bootstrap.score(other)).round(9)
    return bootstrap.interval(lead, max(1, len(methods_of(bootstrap)))).low > 0


def more_read(cell: Cell, wordpieces: pd.DataFrame) -> float:
    """Return how many more wordpieces the model reads with a method than without context.

    The result is a fraction. For example, 0.5 means that the model reads 50% more wordpieces.
    """
    read = wordpieces.set_index(["heuristic", "k"])["wordpieces"].to_dict()
    return float(read[cell.heuristic, cell.k] / read[BASELINE_CELL.heuristic, 0] - 1)
