"""What the cache promises, each checked by a dry run on a finished study."""

import shutil

import pytest

SUMMARY = {"collect_metrics", "list_errors", "plot_curves", "record_provenance", "write_report"}
DISTANCES = {"measure_distances", "plot_distances"}
EVALUATION = {"predict", "predict_with_oracle", "score"} | SUMMARY | DISTANCES
SOURCE = "project/src/context_ner"
CORPUS = "my {books}; $HOME <i>"


def test_a_second_run_does_nothing(study):
    assert "Nothing to be done" in study.run()


def test_one_figure_is_redrawn_by_naming_its_file(study):
    plan = study.plan("--force", "results/tiny/figures/figure_2.pdf")
    assert plan == {"plot_curves": {"figures/figure_2.png"}}


def test_a_new_heuristic_computes_only_its_own(study):
    study.configure(heuristics=["bm25", "before"])
    plan = study.plan()
    assert set(plan) == {"retrieve", "train", "predict", "score"} | SUMMARY
    assert all("/before/" in path for rule in set(plan) - SUMMARY for path in plan[rule])


def test_a_new_run_computes_only_its_own(study):
    study.configure(runs=2)
    plan = study.plan()
    assert plan["retrieve"] == {"rankings/samenoun/run1.json"}
    assert len(plan["train"]) == 4
    assert all("/run1" in path for rule in set(plan) - SUMMARY - DISTANCES for path in plan[rule])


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
    assert set(study.plan()) == {"train"} | EVALUATION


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
    assert set(study.plan()) == {"record_provenance", "write_report"}
    study.edit(f"{tiny_bert.name}/config.json", '"gelu"', '"relu"')
    assert set(study.plan()) == {"download_encoder", "train"} | EVALUATION


@pytest.mark.parametrize(
    ("file", "old", "new", "rules"),
    [
        ("model/training_loop.py", "fused=True", "eps=1e-6", {"train"} | EVALUATION),
        ("model/__init__.py", '"32"', '"16"', {"train"} | EVALUATION),
        ("prediction/inputs.py", "width // 4", "width // 8", {"train"} | EVALUATION),
        ("model/inference.py", "softmax(-1)", "softmax(0)", EVALUATION),
        (
            "prediction/oracle.py",
            "-self.gains[index]",
            "self.gains[index]",
            EVALUATION - {"predict"},
        ),
        ("evaluation/scoring.py", "100 * float", "float", {"score"} | SUMMARY),
        (
            "report/figures/style.py",
            "#D54000",
            "#FF0000",
            {"plot_curves", "plot_distances", "write_report"},
        ),
        ("prediction/decoding.py", "rows.argmax(-1)", "rows.argmin(-1)", {"score"} | SUMMARY),
        ("report/report.html.j2", "<nav>", "<nav> ", {"write_report"}),
    ],
)
def test_changed_logic_reruns_what_depends_on_it(study, file, old, new, rules):
    study.edit(f"{SOURCE}/{file}", old, new)
    assert set(study.plan()) == rules


def test_a_changed_heuristic_retrains_only_its_own_model(study):
    study.edit(
        f"{SOURCE}/retrieval/heuristics.py",
        "np.flatnonzero(is_candidate)",
        "np.flatnonzero(is_candidate)[::-1]",
    )
    assert study.plan()["train"] == {"models/samenoun/fold0/run0"}


def test_a_heuristic_added_to_the_code_retrains_no_other(study):
    entry = 'def opening(sentences, rng):\n    ...\nHEURISTICS = {"opening": Heuristic(opening, 0),'
    study.edit(f"{SOURCE}/retrieval/heuristics.py", "HEURISTICS = {", entry)
    study.configure(heuristics=["bm25", "opening"])
    assert study.plan()["train"] == {"models/opening/fold0/run0"}


def test_comments_and_wording_rerun_nothing(study):
    training = f"{SOURCE}/model/training.py"
    study.edit(training, "def train(", "# A comment.\n\n\ndef train(")
    study.edit(training, "The fine-tuned encoder", "The encoder")
    study.edit(f"{SOURCE}/model/training_loop.py", "The loss became", "The loss is")
    study.edit(training, "training on", "learning on")
    study.edit("project/workflow/scripts/train.py", "def main(", "# A comment.\ndef main(")
    study.edit("project/workflow/rules/model.smk", "rule train:", "# A comment.\nrule train:")
    study.edit(f"{SOURCE}/corpus/line_errors.py", "Write _ in it", "Fill it in")
    assert "Nothing to be done" in study.run("--dry-run")


def test_a_reinstall_a_mirror_and_a_touched_corpus_rerun_nothing(study):
    shutil.rmtree(study.project)
    study.install("another place")
    study.configure(mirror="somewhere")
    (study.folder / CORPUS / "NightTrain.conll").touch()
    assert study.plan() == {}


def test_models_that_are_not_kept_are_retrained_only_when_needed(study):
    study.configure(keep_models=False, heuristics=["none"], oracles=[])
    study.run("metrics", "--forcerun", "train")
    assert not (study.results / "models/none/fold0/run0").exists()
    assert study.plan("metrics") == {}
    study.configure(training={"learning_rate": 1e-3})
    assert "train" in study.plan("metrics")
