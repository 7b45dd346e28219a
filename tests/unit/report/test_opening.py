"""The answers that open a report, and the findings that are folded below them."""

import pandas as pd
import pytest
from made_up import grid_of, made_up

from context_ner.evaluation.bootstrap import Bootstrap, Interval
from context_ner.evaluation.choice import Choice
from context_ner.experiments.cells import BASELINE_CELL, Cell
from context_ner.report import claims
from context_ner.report.further_findings import further_findings, types_never_predicted
from context_ner.report.opening import StudyOutcome, opening_answers
from context_ner.report.questions import open_questions
from context_ner.report.verdicts import judge
from context_ner.report.wording import bounds

BEFORE = Cell("before", "plain", 1)
PASSAGES, CONCORDANCES = Cell("passage", "plain", 32), Cell("concordance", "plain", 32)


def evidence_of(gains, chosen=BASELINE_CELL, runs=1, noise=1):
    bootstrap = Bootstrap(made_up(gains, noise=noise))
    findings = {
        "claims": judge(claims.papers_claims(bootstrap.cells, [1, 2, 4]), bootstrap, {}),
        "questions": judge(open_questions(bootstrap.cells, [1]), bootstrap, {}),
    }
    return StudyOutcome(bootstrap, findings, Choice(chosen, "It was planned."), runs=runs)


def with_decodings(contexts, **decodings):
    """Gains that add up: that of each context and that of each decoding."""
    return {
        cell._replace(decoding=name): own + gain
        for cell, own in {BASELINE_CELL: 0, **contexts}.items()
        for name, gain in {"plain": 0, **decodings}.items()
    }


@pytest.mark.parametrize(
    ("before", "bm25", "context", "kind"),
    [
        (1, 3, "Context helps.", "Context from anywhere"),
        (-1, -3, "Context does harm.", "The neighbouring sentences"),
        (0, 0, "This study cannot tell whether context helps.", "Neither"),
    ],
)
def test_the_answers_say_no_more_than_the_intervals_do(before, bm25, context, kind):
    evidence = evidence_of(grid_of({"before": [before] * 3, "bm25": [bm25] * 3}, {}))
    (helps, _), (better, _), (method, _), (certainty, _) = opening_answers(evidence)
    assert (helps, better.startswith(kind)) == (context, True)
    assert f"{evidence.bootstrap.score(BASELINE_CELL)[0]:.2f}" in method
    assert "one training seed" in certainty


def test_an_undecided_answer_shows_the_interval_that_holds_zero():
    evidence = evidence_of(grid_of({"before": [0.63] * 3, "bm25": [0.63] * 3}, {}))
    measured = evidence.measured(claims.CONTEXT_HELPS)
    assert measured.adjusted.low < 0 < measured.alone.low
    point, text = opening_answers(evidence)[0]
    assert "cannot tell" in point
    assert text.endswith(f"widens that interval to {bounds(measured.adjusted)}.")


def test_a_bound_near_zero_keeps_its_sign():
    assert bounds(Interval(0.3, -0.002, 0.64)) == "−0.002 to +0.64"


def test_a_trained_study_leads_with_its_score_and_credits_each_part():
    gains = with_decodings({PASSAGES: 1, CONCORDANCES: 3}, pooled=0.5, joined=2, merged=4)
    evidence = evidence_of(gains, PASSAGES._replace(decoding="merged"), noise=0.001)
    (point, text), _, (better, _), _ = opening_answers(evidence)
    assert f"F1 is {evidence.bootstrap.score(BASELINE_CELL)[0] + 5:.2f}" in point
    assert text.endswith(
        "+0.50 from pooling, +3.50 from joining names that the model split, +1.00 from context."
    )
    assert better.startswith("Context from anywhere")


def test_a_ready_model_leads_with_context_and_says_if_pooling_does_as_well():
    pooled = BASELINE_CELL._replace(decoding="pooled")
    gains = {PASSAGES: 3, pooled: 4, PASSAGES._replace(decoding="pooled"): 4}
    evidence = evidence_of(gains, pooled, runs=0)
    assert opening_answers(evidence)[0][0].startswith("Context helps on its own, but not clearly")
    read = pd.DataFrame({"heuristic": ["none", "passage"], "k": [0, 32], "wordpieces": [10, 31]})
    assert "reads 210% more wordpieces" in str(list(further_findings(evidence, read)))


def test_the_further_findings_name_the_questions_that_are_decided():
    gains = {Cell("before", mode, 1): 3 for mode in ("oracle", "greedy")}
    gains |= {BEFORE: 0, BEFORE._replace(mode="other_seed"): 0, Cell("before", "greedy", 2): 0}
    *_, (_, text) = further_findings(evidence_of(gains), None)
    assert text == (
        "“A greedy oracle gains from more than one sentence” is contradicted. "
        "“Part of an oracle's gain is luck” is supported. It leaves 1 of its 3 claims undecided."
    )


def test_a_type_that_the_model_never_predicts_is_named():
    counts = made_up({BEFORE: 1})
    assert not list(types_never_predicted(counts, BEFORE))
    counts = pd.concat([counts, counts.assign(type="ORG", predicted=0, correct=0)])
    [(point, text)] = types_never_predicted(counts, BEFORE)
    assert (point, "50%" in text) == ("The model never predicts ORG.", True)
