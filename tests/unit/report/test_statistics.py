"""The bootstrap and the verdicts, on made-up counts whose true effects are known."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from made_up import grid_of, made_up, store

from context_ner.bundle import ROOT
from context_ner.evaluation.baselines import with_papers_baseline
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.choice import Choice
from context_ner.experiments.cells import BASELINE_CELL, PAPERS_BASELINE_CELL, Cell
from context_ner.experiments.claims import Claim, Condition, difference
from context_ner.files.tables import read_table
from context_ner.report import claims
from context_ner.report.breakdowns import featured_cells
from context_ner.report.main_table import main_table, rows_by_cell
from context_ner.report.verdicts import judge

BEFORE = Cell("before", "plain", 1)


def gain_of(counts):
    bootstrap = Bootstrap(counts)
    return bootstrap.interval(bootstrap.score(BEFORE) - bootstrap.score(BASELINE_CELL))


PLANNED = Choice(BASELINE_CELL, "It was planned.")


def verdicts(family, counts, **options):
    bootstrap = Bootstrap(counts)
    findings = judge(family(bootstrap.cells, [1, 2, 4], **options), bootstrap, {})
    return {f.claim.title: f.verdict for f in findings if f.measurements}


def test_the_score_is_the_mean_over_folds_and_runs_of_micro_f1():
    counts = made_up({}, books=7, folds=3, runs=2).assign(predicted=lambda rows: rows["gold"] + 99)
    sums = counts.groupby(["fold", "run"])[["gold", "predicted", "correct"]].sum()
    expected = (200 * sums["correct"] / (sums["gold"] + sums["predicted"])).mean()
    shuffled = counts.sample(frac=1, random_state=0)
    assert Bootstrap(shuffled).score(BASELINE_CELL)[0] == pytest.approx(expected)


@pytest.mark.parametrize(("effect", "books", "folds"), [(0, 8, 2), (1.5, 40, 5), (0, 6, 6)])
def test_about_95_in_100_intervals_hold_the_true_effect(effect, books, folds):
    intervals = [gain_of(made_up({BEFORE: effect}, seed, books, folds)) for seed in range(200)]
    assert 0.91 <= np.mean([i.low <= effect <= i.high for i in intervals]) <= 0.99


@pytest.mark.parametrize(("folds", "runs", "seed_noise"), [(5, 2, 0.6), (5, 3, 0), (1, 3, 1)])
def test_a_method_that_is_trained_again_differs_from_itself_about_5_times_in_100(
    folds, runs, seed_noise
):
    studies = (made_up({BEFORE: 0}, seed, 20, folds, runs, 1.2, seed_noise) for seed in range(200))
    assert 0.015 <= np.mean([i.low * i.high > 0 for i in map(gain_of, studies)]) <= 0.09


def test_the_seed_does_not_widen_a_gain_that_every_model_has():
    counts = made_up({}, runs=3, seed_noise=2)
    better = counts.assign(**BEFORE._asdict(), correct=counts["correct"] + counts["gold"] / 500)
    assert astuple(gain_of(pd.concat([counts, better]))) == pytest.approx([0.2] * 3)


def test_pairing_finds_an_effect_far_smaller_than_the_spread_of_books():
    assert all(gain_of(made_up({BEFORE: 1.2}, seed)).low > 0 for seed in range(20))


def test_with_no_effect_a_family_of_claims_rarely_gets_any_verdict():
    cells = [BEFORE._replace(k=k) for k in range(1, 9)]
    family = [Claim("", [Condition("", difference([([c], [BASELINE_CELL])]))]) for c in cells]
    adjusted = unadjusted = 0
    for seed in range(100):
        findings = judge(family, Bootstrap(made_up(dict.fromkeys(cells, 0), seed, 20)), {})
        adjusted += any(f.verdict != "undecided" for f in findings)
        unadjusted += any(m.alone.low * m.alone.high > 0 for f in findings for m in f.measurements)
    assert adjusted <= 8 < 16 <= unadjusted


def test_one_book_decides_nothing():
    counts = made_up({BEFORE: 9}, books=1, folds=1)
    assert set(verdicts(claims.papers_claims, counts).values()) == {"undecided"}


def test_a_world_in_which_the_paper_is_right():
    oracles = {"before": [4, 3, 2], "bm25": [6, 5, 4], "bm25_restricted": [6, 5, 4]}
    counts = made_up(grid_of({"before": [2] * 3, "bm25": [2] * 3}, oracles), noise=0.3)
    counts.loc[counts["k"] > 0, "predicted"] += counts["gold"] // 50
    assert list(verdicts(claims.papers_claims, counts).values()) == ["supported"] * 6


def test_a_world_in_which_it_is_wrong():
    oracles = {"before": [6, 5, 8], "bm25": [4, 3, 6], "bm25_restricted": [2, 1, 4]}
    counts = made_up(grid_of({"before": [-1] * 3, "bm25": [-3] * 3}, oracles), noise=0.3)
    assert list(verdicts(claims.papers_claims, counts).values()) == ["contradicted"] * 6


def test_no_difference_found_is_no_proof_of_a_match():
    counts = made_up(grid_of({"before": [0] * 3, "bm25": [0] * 3}, {}), books=10, noise=4)
    assert verdicts(claims.papers_claims, counts)["Global context matches local"] == "undecided"


def test_the_controls_tell_training_from_retrieval():
    gains = {Cell("bm25", "plain", k): 2 for k in (0, 1, 2, 4)}
    gains |= {Cell("bm25", "plain", 6): -1, Cell("bm25", "target_loss", 1): 0}
    gains |= {Cell("bm25", "oracle", 1): 6, Cell("bm25", "oracle", 2): 4}
    gains |= {Cell("bm25", "helpful", 1): 6, Cell("bm25", "helpful", 2): 7}
    gains |= {Cell("random", "oracle", 1): 4}
    assert verdicts(claims.controls, made_up(gains, noise=0.3), shares_model=False) == {
        "Training on context helps by itself": "supported",
        "Retrieval helps a given model": "undecided",
        "The loss on context tokens helps": "supported",
        "Having to fill k harms an oracle": "supported",
        "With helpful sentences only, oracles still peak at k = 1": "contradicted",
        "Good candidates beat chance": "supported",
        "bm25 falls after k = 4": "supported",
    }


@pytest.mark.parametrize(
    ("run", "named"),
    [(["bm25"], "Oracle bm25"), (["bm25", "samenoun"], "Oracles samenoun and bm25")],
)
def test_a_measure_names_only_the_oracles_that_were_run(run, named):
    cells = [Cell(name, "oracle", 1) for name in (*run, "random")]
    controls = {claim.title: claim for claim in claims.controls(cells, [1], shares_model=True)}
    measure = controls["Good candidates beat chance"].conditions[0].measure
    assert measure == f"{named} − oracle random"


def test_context_and_decoding_get_their_own_credit():
    gains = {BASELINE_CELL._replace(decoding="pooled"): 3, Cell("names", "oracle", 1): 4}
    gains |= {Cell("names", "plain", 1): 1, Cell("names", "plain", 1, "pooled"): 2}
    assert verdicts(claims.improvements, made_up(gains, noise=0.3)) == {
        "Decoding helps": "supported",
        "Context: names helps, with plain decoding": "supported",
        "Context: names helps, with pooled decoding": "contradicted",
        "An oracle beats names": "supported",
    }


def test_a_gain_is_over_no_context_with_the_same_decoding(tmp_path):
    gains = {BASELINE_CELL._replace(decoding="joined"): 5, BEFORE._replace(decoding="joined"): 3}
    counts = made_up(gains, noise=0)
    store(tmp_path, counts)
    table = main_table(Bootstrap(counts), read_table(tmp_path / "metrics.csv"))
    assert table["gain"].tolist() == pytest.approx([0, 0, -2])


def test_a_shared_model_is_also_measured_against_the_papers_baseline(tmp_path):
    paper = made_up({}, noise=0)
    store(tmp_path, paper.assign(correct=paper["correct"] - paper["gold"] / 50))
    ours = made_up({BEFORE: 0}, noise=0.3).query("fold < 3")
    both = with_papers_baseline(ours, tmp_path / "counts.csv")
    assert verdicts(claims.papers_claims, both)["Context helps"] == "undecided"
    assert verdicts(claims.against_papers_baseline, both)["Context helps"] == "supported"
    controls = verdicts(claims.controls, both, shares_model=True)
    assert controls["Training on context helps by itself"] == "supported"
    other_books = with_papers_baseline(made_up({}, seed=1), tmp_path / "counts.csv")
    assert PAPERS_BASELINE_CELL not in Bootstrap(other_books).cells


def test_decoding_is_judged_on_passages_where_the_study_reads_them():
    passages, merged = Cell("passage", "plain", 32), {"decoding": "merged"}
    gains = {BASELINE_CELL._replace(**merged): 1, passages: 2, passages._replace(**merged): 5}
    bootstrap = Bootstrap(made_up(gains, noise=0))
    [decoding, *_] = judge(claims.improvements(bootstrap.cells, [32]), bootstrap, {})
    assert decoding.measurements[0].alone.effect == pytest.approx(3)


def test_the_same_measure_is_taken_on_the_published_curves():
    published = rows_by_cell(read_table(ROOT / "resources/acl2023.csv").assign(decoding="plain"))
    bootstrap = Bootstrap(made_up({BEFORE: 1}))
    [helps, *_] = judge(claims.papers_claims(bootstrap.cells, [1]), bootstrap, published)
    assert helps.measurements[0].published == pytest.approx(90.90 - 90.30)


def test_the_error_tables_show_passages_even_where_another_heuristic_scores_higher():
    passages, concordances = (Cell(name, "plain", 32) for name in ("passage", "concordance"))
    bootstrap = Bootstrap(made_up({passages: 1, concordances: 3}))
    assert featured_cells(bootstrap, "plain") == [BASELINE_CELL, passages, concordances]
