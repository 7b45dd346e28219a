"""Counts wrongly tagged mentions by their position in the model's input, in wordpieces."""

from collections.abc import Mapping, Sequence

import pandas as pd

from context_ner.corpus.documents import Document
from context_ner.corpus.tags import find_entities
from context_ner.prediction.inputs import Frame, Pieces, build_inputs
from context_ner.prediction.tagger import Prediction

BAND = 64  # positions are grouped into bands of this many wordpieces
GROUP = ["k", "document", "position"]
WRONG = ["wrong_alone", "wrong", "wrong_target_first"]


def count_by_position(
    pieces: Mapping[str, Sequence[Pieces]],
    frame: Frame,
    documents: Mapping[str, Document],
    plain: Sequence[Prediction],
    target_first: Sequence[Prediction],
) -> pd.DataFrame:
    """Count the gold mentions in each band of positions, and how many of them are tagged wrongly.

    Errors are counted for three layouts of the input. The first layout is the sentence without
    context. The second is the usual input, which has the sentence and its context in the document's
    order. The third puts the sentence before all its context. `plain` holds the predictions for the
    first two layouts, and `target_first` holds those for the third.

    A mention is always assigned to the band of its position in the usual input.
    """
    alone = {(p.document, p.sentence): p for p in plain if not p.k}
    rows = []
    for usual, moved in zip(plain, target_first, strict=True):
        gold = find_entities(documents[usual.document].sentences[usual.sentence].tags)
        if gold and usual.k:
            inputs = build_inputs(pieces[usual.document], usual.sentence, usual.context, frame)
            positions = [int(at) for part in inputs for at in part.read_at]
            layouts = alone[usual.document, usual.sentence], usual, moved
            for entity in gold:
                wrong = (0 if entity in find_entities(layout.tags) else 1 for layout in layouts)
                band = positions[entity.start] // BAND * BAND
                rows.append((usual.k, usual.document, band, 1, *wrong))
    table = pd.DataFrame(rows, columns=[*GROUP, "mentions", *WRONG])
    return table.groupby(GROUP, as_index=False).sum()
