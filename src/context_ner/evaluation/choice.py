"""Chooses the method that a study recommends.

A method is a heuristic, together with a number of context sentences and a decoding. The study's
report gives the chosen method's score as its main score. The study's model also uses that method to
tag new text.
"""

from dataclasses import dataclass

import pandas as pd

from context_ner.errors import UserError
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.selection import recommended_cell
from context_ner.experiments.cells import PLAIN_MODE, Cell
from context_ner.prediction.decoding import place_of
from context_ner.study.config import Study
from context_ner.study.grid import planned_cell
from context_ner.study.results import DEV_METRICS, Results


@dataclass(frozen=True)
class Choice:
    cell: Cell
    reason: str  # a sentence that says how the method was chosen


def choose_method(results: Results) -> Choice:
    study, tables = results.study, results.tables
    if study.model:
        needed = "wordpieces"
    elif study.dev_corpus:
        needed = DEV_METRICS
    else:
        needed = "counts"
    if needed not in tables:
        raise UserError(f"The study {study.study} has no {needed}.csv yet. Run it to its end.")
    if not study.model:
        return choose_for_trained(study, tables.get(DEV_METRICS))
    cell = recommended_cell(Bootstrap(tables["counts"]), tables["wordpieces"])
    return Choice(
        cell, "It has the highest F1 of the methods whose gain on these documents is significant."
    )


def choose_for_trained(study: Study, dev_metrics: pd.DataFrame | None) -> Choice:
    """Choose the method for a study that trains its own model, without using any test score.

    The method with the highest F1 on the development set is chosen. A tie goes to the method with
    fewer context sentences, and then to the one with the simpler decoding. If there is no
    development set, or if all methods tie, the study's settings determine the method.
    """
    if dev_metrics is None or not study.dev_corpus:
        reason = "With no development set to choose on, that method follows from the settings."
        return Choice(planned_cell(study), reason)
    means = dev_metrics.groupby(["heuristic", "k", "decoding"], as_index=False)[["f1"]].mean()
    scores = {
        Cell(row["heuristic"], PLAIN_MODE, row["k"], row["decoding"]): round(row["f1"], 9)
        for row in means.to_dict("records")
    }
    if len(set(scores.values())) == 1:
        reason = "All methods tied on the development set, so that one follows from the settings."
        return Choice(planned_cell(study), reason)
    cell = min(scores, key=lambda each: (-scores[each], each.k, place_of(each.decoding)))
    reason = (
        f"Of {len(scores)} methods, it had the highest F1 on the development set, "
        f"{scores[cell]:.2f}. The test set had no part in that choice."
    )
    return Choice(cell, reason)
