"""Which jobs an edit reruns, by a dry run on a finished study. The store may spare them work."""

import shutil

import pytest

SUMMARY = {"collect_metrics", "list_errors", "draw", "record_provenance", "write_report"}
SUMMARY |= {"score_by_type", "tabulate_jobs"}
DISTANCES = {"measure_distances"}
LEARNING = {"trace_learning"}
EVALUATION = {"predict", "predict_with_oracle", "score"} | SUMMARY | DISTANCES
SOURCE = "project/src/context_ner"
CORPUS = "my {books}; $HOME <i>"


def test_a_second_run_does_nothing(study):
    assert "Nothing to be done" in study.run()


def test_one_figure_is_redrawn_by_naming_its_file(study):
    plan = study.plan("--force", "results/tiny/figures/figure_2.pdf")
    assert plan == {"draw": {"figures/figure_2.png"}}


def test_a_new_heuristic_computes_only_its_own(study):
    study.configure(heuristics=["bm25", "before"])
    plan = study.plan()
    assert set(plan) == {"retrieve", "train", "predict", "score"} | SUMMARY | LEARNING
    assert all("/before/" in path for rule in set(plan) - SUMMARY - LEARNING for path in plan[rule])


def test_a_new_run_computes_only_its_own(study):
    study.configure(runs=2)
    plan = study.plan()
    assert plan["retrieve"] == {"rankings/samenoun/run1.json"}
    assert len(plan["train"]) == 4
    assert all(
        "/run1" in path
        for rule in set(plan) - SUMMARY - DISTANCES - LEARNING
        for path in plan[rule]
    )


def test_a_new_test_k_computes_only_its_own(study):
    study.configure(k=[1, 2, 4])
    plan = study.plan()
    assert set(plan) == EVALUATION - DISTANCES
    assert all("_k4." in path for rule in set(plan) - SUMMARY for path in plan[rule])


def test_a_shared_model_is_not_retrained_for_a_new_heuristic(study):
    study.configure(training={"shared_on": ["none", "bm25"]})
    study.run("results/tiny/models/shared/fold0/run0")
    study.configure(heuristics=["bm25", "before"])
    plan = study.plan()
    assert "train" not in plan
    assert len(plan["predict"]) == 5


def test_a_new_learning_rate_retrains(study):
    study.configure(training={"learning_rate": 1e-3})
    assert set(study.plan()) == {"train"} | EVALUATION | LEARNING


def test_other_decodings_need_no_model(study):
    study.configure(decodings=["pooled"])
    assert set(study.plan()) == {"score"} | SUMMARY


def test_more_candidates_rerun_only_the_oracles(study):
    study.configure(candidates=6)
    assert set(study.plan()) == EVALUATION - {"predict"}


def test_a_changed_corpus_file_reruns_all_but_the_encoders_download(study):
    study.edit(f"{CORPUS}/NightTrain.conll", "B-LOC", "B-ORG")
    plan = study.plan()
    assert {"correct", "split", "retrieve", "train"} | EVALUATION <= set(plan)
    assert "download_encoder" not in plan


def test_a_changed_encoder_folder_retrains(study, tiny_bert):
    shutil.copytree(tiny_bert, study.folder / tiny_bert.name)
    study.configure(encoder=tiny_bert.name)
    assert set(study.plan()) == {
        "record_provenance",
        "collect_metrics",
        "draw",
        "score_by_type",
        "write_report",
        "tabulate_jobs",
    }
    study.edit(f"{tiny_bert.name}/config.json", '"gelu"', '"relu"')
    assert set(study.plan()) == {"download_encoder", "train"} | EVALUATION | LEARNING


@pytest.mark.parametrize(
    ("file", "rules"),
    [
        ("model/training_loop.py", set()),
        ("evaluation/scoring.py", {"score"} | SUMMARY),
        (
            "report/figures/curves.py",
            {"draw", "write_report", "tabulate_jobs"},
        ),
        ("report/report.html.j2", {"write_report", "tabulate_jobs"}),
    ],
)
def test_edited_code_reruns_the_cheap_jobs_that_imported_it(study, file, rules):
    with (study.folder / SOURCE / file).open("a") as code:
        code.write("# edited\n")
    assert set(study.plan()) == rules


def test_an_edited_heuristic_retrains_only_its_own_model(study):
    old = "np.flatnonzero(is_candidate)"
    study.edit(f"{SOURCE}/retrieval/heuristics.py", old, f"{old}[::-1]")
    targets = (f"results/tiny/models/{name}/fold0/run0" for name in ("bm25", "samenoun"))
    output = study.run(*targets)
    assert "[train model=bm25 fold=0 run=0] found in" in output
    assert "[train model=samenoun fold=0 run=0] trained" in output


def test_a_moved_install_a_mirror_and_a_touched_corpus_rerun_nothing(study):
    shutil.rmtree(study.project)
    study.install("another place")
    study.configure(mirror="somewhere")
    (study.folder / CORPUS / "NightTrain.conll").touch()
    assert study.plan() == {}
