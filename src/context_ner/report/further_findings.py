"""Writes the report's further findings, which appear in a collapsed list below its main answers.

In this module, k is the number of context sentences. Plain decoding gives each word its likeliest
tag. Pooling is a decoding that averages the model's probabilities over all mentions of a name.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb

import pandas as pd

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.selection import (
    best_cell,
    best_method,
    methods_of,
    more_read,
    surely_beats,
    without_context,
)
from context_ner.experiments.cells import BASELINE_CELL, ORACLE_MODE, PLAIN_MODE, Cell
from context_ner.prediction.decoding import POOLED
from context_ner.report.opening import StudyOutcome
from context_ner.report.verdicts import Finding, verdict_of
from context_ner.report.wording import Answer, full_name, points
from context_ner.retrieval.heuristics import in_usual_order

ENOUGH_DOCUMENTS = 20


def further_findings(outcome: StudyOutcome, wordpieces: pd.DataFrame | None) -> Iterator[Answer]:
    """Yield the findings that follow the report's main answers.

    `wordpieces` gives the number of wordpieces that the model reads with each method. It is None
    unless the study tests an already trained model.
    """
    bootstrap, findings, choice = outcome.bootstrap, outcome.findings, outcome.choice
    yield f"The recommended method is {full_name(choice.cell)}.", choice.reason
    yield from _highest_method(bootstrap, choice.cell)
    if wordpieces is not None:
        yield from _each_kind_of_context(bootstrap, wordpieces)
    else:
        yield from _highest(bootstrap, PLAIN_MODE, "heuristic")
    yield from _highest(bootstrap, ORACLE_MODE, "oracle in the figure of the oracles")
    verdicts = Counter(f.verdict if f.measurements else "not tested" for f in findings["claims"])
    if set(verdicts) != {"not tested"}:
        counts = ", ".join(f"{verdict}: {count}" for verdict, count in verdicts.most_common())
        yield "The paper makes six claims.", f"Their verdicts here are {counts}."
    if questions := findings.get("questions"):
        yield "This study also tests further questions.", _decided(questions)


def types_never_predicted(counts: pd.DataFrame, cell: Cell) -> Iterator[Answer]:
    own = counts[(counts[list(Cell._fields)] == list(cell)).all(axis="columns")]
    sums = own.groupby("type")[["gold", "predicted"]].sum()
    if names := sums.query("gold > 0 and predicted == 0").index.tolist():
        share = sums.loc[names, "gold"].sum() / sums["gold"].sum()
        yield (
            f"The model never predicts {', '.join(names)}.",
            f"It therefore misses {share:.0%} of the gold mentions. It has probably seen too few "
            "examples of them, or knows them under another name.",
        )


def _decided(findings: Sequence[Finding]) -> str:
    decided = [f"“{f.claim.title}” is {f.verdict}." for f in findings if f.verdict != "undecided"]
    rest = f"It leaves {len(findings) - len(decided)} of its {len(findings)} claims undecided."
    return " ".join([*decided, rest])


def _highest_method(bootstrap: Bootstrap, chosen: Cell) -> Iterator[Answer]:
    best = best_method(bootstrap)
    if bootstrap.score(best)[0] <= bootstrap.score(chosen)[0]:
        return
    is_significant = surely_beats(bootstrap, best, chosen)
    text = (
        f"That is the highest of {len(methods_of(bootstrap)) + 1} methods on the test set, so it "
        f"is optimistic. Its lead over the recommended method is {_lead(bootstrap, best, chosen)}. "
        f"Allowing for all those methods, {_significance(is_significant)}."
    )
    if bootstrap.books < ENOUGH_DOCUMENTS and not is_significant:
        text += " With so few documents, even a large lead cannot be told from chance."
    yield f"The highest test F1 is {bootstrap.score(best)[0]:.2f}, for {full_name(best)}.", text


def _highest(bootstrap: Bootstrap, mode: str, noun: str) -> Iterator[Answer]:
    """Describe the highest point in Figure 1 (the heuristics) or Figure 2 (the oracles).

    An oracle uses the gold tags to pick the context. Both figures show only plain decoding.
    """
    cells = [c for c in bootstrap.cells if c.mode == mode and c.k and c.has_plain_decoding]
    if not (best := best_cell(bootstrap, mode)) or best == best_method(bootstrap):
        return
    scores = bootstrap.score(best)

    def is_beaten(cell: Cell) -> bool:
        # The best method was picked by these same test scores. The interval of its lead is
        # therefore widened for the number of pairs of methods that could have been compared.
        lead = bootstrap.interval(scores - bootstrap.score(cell), comb(len(cells), 2))
        return verdict_of(lead) == "supported"

    gain = _lead(bootstrap, best, BASELINE_CELL)
    text = f"With plain decoding it scores {scores[0]:.2f}, a change of {gain} from no context."
    if others := [cell for cell in cells if cell.heuristic != best.heuristic]:
        text += f" Against the others, {_significance(all(map(is_beaten, others)))}."
    if mode == ORACLE_MODE:
        text += " An oracle picks its context by the gold tags, so it cannot be used on new text."
    yield f"The highest {noun} is {best.heuristic} at k = {best.k}.", text


def _each_kind_of_context(bootstrap: Bootstrap, wordpieces: pd.DataFrame) -> Iterator[Answer]:
    """Describe how much each heuristic changes F1, and how much pooling changes it.

    Each heuristic is measured at its best k and without pooling. Pooling is measured without
    context sentences.
    """
    alone, pooled = without_context(bootstrap.cells), BASELINE_CELL.decoded(POOLED)
    retrieving = [c for c in methods_of(bootstrap) if c.k and c.decoding == alone.decoding]
    if alone != BASELINE_CELL:
        change = _lead(bootstrap, alone, BASELINE_CELL)
        point = f"Allowing only valid sequences of tags changes F1 by {change}."
        yield point, "The changes below are measured on top of that."
    for name in in_usual_order(cell.heuristic for cell in retrieving):
        own = (cell for cell in retrieving if cell.heuristic == name)
        cell = max(own, key=lambda each: bootstrap.score(each)[0])
        change = _lead(bootstrap, cell, alone)
        point = f"Without pooling, {name} at k = {cell.k} changes F1 by {change}."
        yield point, _cost(more_read(cell, wordpieces))
    if pooled in bootstrap.cells:
        point = f"Without retrieval, pooling changes F1 by {_lead(bootstrap, pooled, alone)}."
        yield point, "Pooling averages the model's probabilities over all mentions of a name."


def _lead(bootstrap: Bootstrap, cell: Cell, other: Cell) -> str:
    return points(bootstrap.interval(bootstrap.score(cell) - bootstrap.score(other)))


def _significance(is_significant: bool) -> str:
    return "its lead is significant" if is_significant else "its lead may be chance"


def _cost(more: float) -> str:
    if more < 0:
        return f"The model then reads {-more:.0%} fewer wordpieces, since sentences share an input."
    return f"The model then reads {more:.0%} more wordpieces."
