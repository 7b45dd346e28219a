"""Writes the three or four answers that open a report, such as whether context helps.

The answers are worded for a reader who knows none of the project's terms. In the code, a `Cell` is
one method: a heuristic, a number of context sentences and a decoding. The baseline is the cell that
has no context and gives each word its likeliest tag.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from context_ner.evaluation.bootstrap import Bootstrap, Interval
from context_ner.evaluation.choice import Choice
from context_ner.evaluation.selection import (
    methods_of,
    steps_to,
    ways_to_give_context,
    without_context,
)
from context_ner.experiments.cells import BASELINE_CELL, Cell
from context_ner.prediction.decoding import DECODINGS
from context_ner.report.claims import CONTEXT_HELPS, GLOBAL_MATCHES_LOCAL
from context_ner.report.terms import context_in_words, method_in_words
from context_ner.report.verdicts import Finding, Measurement, verdict_of
from context_ner.report.wording import Answer, counted, signed, with_adjustment
from context_ner.retrieval.heuristics import heuristic_named

CONTEXT_VERDICTS = {
    "supported": "Context helps.",
    "contradicted": "Context does harm.",
    "undecided": "This study cannot tell whether context helps.",
}
KIND_VERDICTS = {
    "supported": "Context from anywhere in the document is better than the neighbouring sentences.",
    "contradicted": "The neighbouring sentences are better than context from anywhere else.",
    "undecided": "Neither local nor global context is significantly better.",
}


@dataclass(frozen=True)
class StudyOutcome:
    """The results from which the report's opening answers are written."""

    bootstrap: Bootstrap
    findings: Mapping[str, Sequence[Finding]]
    choice: Choice
    unit: str = "document"  # the noun for one test document, such as "book"
    folds: int = 1
    runs: int = 1  # the number of training seeds, or 0 if the study tests an already trained model

    def measured(self, title: str) -> Measurement | None:
        """Return the measurement of one of the paper's claims, if the study tests it."""
        claims = self.findings.get("claims", ())
        return next((m for f in claims if f.claim.title == title for m in f.measurements), None)


def opening_answers(outcome: StudyOutcome) -> list[Answer]:
    """Return the answers that open the report.

    The answers about context usually come first. However, a study may train a model without testing
    the paper's claim that context helps. The aim of such a study is the model itself, so the answer
    that gives the model's score comes first.
    """
    on_context = [*_whether_context_helps(outcome), *_local_or_global(outcome)]
    method, certainty = _what_to_use(outcome), _how_sure(outcome)
    if outcome.runs and not outcome.measured(CONTEXT_HELPS):
        return [method, *on_context, certainty]
    return [*on_context, method, certainty]


def _whether_context_helps(outcome: StudyOutcome) -> Iterator[Answer]:
    if measured := outcome.measured(CONTEXT_HELPS):
        change = with_adjustment(measured.alone, measured.adjusted)
        text = f"The paper's rules for picking context change F1, on average, by {change}"
        yield CONTEXT_VERDICTS[measured.verdict], text
        return
    bootstrap, chosen = outcome.bootstrap, outcome.choice.cell
    rivals = [c for c in methods_of(bootstrap) if c.k and c.decoding == chosen.decoding]
    if not rivals:
        return
    cell = chosen if chosen.k else max(rivals, key=lambda each: bootstrap.score(each)[0])
    gain, adjusted = _gain_from_context(outcome, cell)
    point = CONTEXT_VERDICTS[verdict_of(adjusted)]
    text = f"The model read each sentence together with {context_in_words(cell)}. "
    if not DECODINGS[cell.decoding].pools:
        yield point, f"{text}That changes F1 by {with_adjustment(gain, adjusted)}"
        return
    unpooled = cell._replace(decoding=without_context(bootstrap.cells).decoding)
    own_gain, own_adjusted = _gain_from_context(outcome, unpooled)
    if (verdict_of(adjusted), verdict_of(own_adjusted)) == ("undecided", "supported"):
        point = "Context helps on its own, but not clearly in combination with pooling."
    text += (
        f"By itself, that changes F1 by {with_adjustment(own_gain, own_adjusted)} "
        "Pooling averages the model's predictions over all mentions of a name. "
        f"On top of pooling, context changes F1 by {with_adjustment(gain, adjusted)}"
    )
    yield point, text


def _gain_from_context(outcome: StudyOutcome, cell: Cell) -> tuple[Interval, Interval]:
    """Return two intervals of the cell's gain over the same decoding without context.

    The first is the ordinary 95% interval. The second is widened for multiple comparisons.
    """
    # If the study trains its model, the report's table of improvements may already hold this
    # comparison. We then reuse the intervals from that table, so that the answer agrees with it.
    improvements = outcome.findings.get("improvements", ()) if outcome.runs else ()
    for finding in improvements:
        for measured in finding.measurements:
            if {each for _, each, _ in measured.condition.terms} == {cell, _alone(cell)}:
                return measured.alone, measured.adjusted
    bootstrap = outcome.bootstrap
    gain = (bootstrap.score(cell) - bootstrap.score(_alone(cell))).round(9)
    return bootstrap.interval(gain), bootstrap.interval(gain, len(methods_of(bootstrap)))


def _local_or_global(outcome: StudyOutcome) -> Iterator[Answer]:
    bootstrap = outcome.bootstrap
    if measured := outcome.measured(GLOBAL_MATCHES_LOCAL):
        lead, adjusted = measured.alone, measured.adjusted
    else:
        ways = ways_to_give_context(bootstrap.cells).values()
        kinds = {cell: heuristic_named(cell.heuristic).kind for cell in ways}
        near, far = ([c for c in ways if kinds[c] == kind] for kind in ("local", "global"))
        if not (near and far):
            return
        means = [np.mean([bootstrap.score(cell) for cell in each], axis=0) for each in (far, near)]
        lead = adjusted = bootstrap.interval((means[0] - means[1]).round(9))
    text = (
        "Taking sentences from anywhere in the document (global context) in place of the "
        f"neighbouring ones (local context) changes F1 by {with_adjustment(lead, adjusted)}"
    )
    yield KIND_VERDICTS[verdict_of(adjusted)], text


def _what_to_use(outcome: StudyOutcome) -> Answer:
    bootstrap, cell = outcome.bootstrap, outcome.choice.cell
    score, baseline = bootstrap.interval(bootstrap.score(cell)), bootstrap.score(BASELINE_CELL)
    if not outcome.runs and cell == BASELINE_CELL:
        text = f"No method significantly improves on its F1 of {baseline[0]:.2f}."
        return "Use the model as it is.", text
    mean = f", as a mean over {outcome.folds} folds" if outcome.folds > 1 else ""
    point = f"With the recommended method, the test F1 is {_score_in_words(score)}{mean}."
    sentences = [method_in_words(cell)]
    if cell != BASELINE_CELL:
        sentences.append(
            f"Giving each word its likeliest tag, with no context, scores {baseline[0]:.2f}."
        )
    if not cell.has_plain_decoding:
        parts = ", ".join(f"{signed(gain)} from {part}" for part, gain in _parts(bootstrap, cell))
        sentences.append(f"The gap between the two scores is the sum of {parts}.")
    return point, " ".join(sentences)


def _parts(bootstrap: Bootstrap, cell: Cell) -> list[tuple[str, float]]:
    """Split a method's gain over the baseline into parts, one for each step of the method.

    The steps are the successive additions to the decoding, and then the context.
    """
    gains: dict[str, float] = defaultdict(float)
    for before, after in pairwise(steps_to(cell, bootstrap.cells)):
        decoding = DECODINGS[after.decoding]
        part = "context" if after.k else decoding.adds or f"{decoding.name} decoding"
        gains[part] += bootstrap.score(after)[0] - bootstrap.score(before)[0]
    return list(gains.items())


def _how_sure(outcome: StudyOutcome) -> Answer:
    tested = counted(outcome.bootstrap.books, f"test {outcome.unit}")
    meaning = (
        "F1 is a score from 0 to 100 for finding names. "
        "A change whose interval includes 0 may be chance."
    )
    if outcome.runs == 1:
        return f"These answers rest on {tested} and one training seed.", (
            f"{meaning} The answers are about these trained models, and not about the methods, "
            "because another seed could change them."
        )
    seeds = f" and {outcome.runs} training seeds" if outcome.runs else ""
    return f"These answers rest on {tested}{seeds}.", meaning


def _score_in_words(score: Interval) -> str:
    if not score.rules_anything_out:
        return f"{score.effect:.2f}"
    return (
        f"{score.effect:.2f} (95% interval {max(score.low, 0):.2f} to {min(score.high, 100):.2f})"
    )


def _alone(cell: Cell) -> Cell:
    """Return the cell with the same decoding and no context."""
    return BASELINE_CELL._replace(decoding=cell.decoding)
