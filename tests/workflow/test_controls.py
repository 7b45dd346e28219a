"""The controls and the options beyond the paper, in real runs."""

import json

import pandas as pd


def stored(study, path):
    return json.loads((study.results / path).read_text())["data"]


def test_every_model_is_tested_without_context_and_every_oracle_with_helpful_only(finished_study):
    controls = pd.read_csv(finished_study.results / "controls.csv").query("decoding == 'plain'")
    names = ("bm25", "bm25_restricted", "samenoun")
    cells = [
        (name, *cell) for name in names for cell in (("helpful", 1), ("helpful", 2), ("plain", 0))
    ]
    assert list(controls[["heuristic", "mode", "k"]].itertuples(index=False, name=None)) == cells
    searches = stored(finished_study, "predictions/bm25/fold0/run0/searches_k1-2.json")
    helpful = pd.read_csv(finished_study.results / "distances.csv").query("heuristic == 'bm25'")
    assert helpful["helpful"].sum() == sum(max(s["gains"], default=0) > 0 for s in searches) > 0


def test_the_costly_controls_the_guided_retrievers_and_a_users_own(study):
    own = (
        "def opening(sentences, rng):\n    return [[0] if n else [] for n in range(len(sentences))]"
    )
    (study.folder / "mine.py").write_text(own)
    study.configure(
        heuristics=["bm25", "names", "reranker", "mine:opening"],
        oracles=[],
        decodings=[],
        controls={"target_loss": ["bm25"], "long_context": ["bm25"]},
        training={"shared_on": ["bm25"], "epochs": 2},
    )
    models = ("bm25", "bm25-target_loss")  # the first, because it now trains on long context
    assert study.plan()["train"] == {f"models/{model}/fold0/run0" for model in models}
    study.run("results/tiny/report.html")
    assert "mine:opening: " in (study.results / "provenance/versions.yaml").read_text()
    ks = pd.read_csv(study.results / "metrics.csv").groupby("heuristic")["k"].agg(list)
    assert (ks["bm25"], ks["reranker"], ks["mine:opening"]) == ([1, 2, 4, 6], [1, 2], [1, 2])
    controls = pd.read_csv(study.results / "controls.csv")
    assert controls.query("mode == 'target_loss'")["k"].tolist() == [0, 1, 2]
    whole, target = (
        stored(study, f"models/{model}/fold0/run0/training.json")["step_losses"] for model in models
    )
    assert len(whole) == len(target)
    assert whole != target
    rows = stored(study, "predictions/mine:opening/fold0/run0/plain_k1-2.json")
    assert {tuple(row["context"]) for row in rows if row["k"] and row["sentence"]} == {(0,)}
    assert "Context: mine:opening helps" in (study.results / "report.html").read_text()

    study.edit("mine.py", "[0] if n", "[n - 1] if n")
    assert study.plan()["predict"] == {"predictions/mine:opening/fold0/run0/plain_k1-2.json"}
    study.edit("mine.py", "[n - 1] if n", "[0] if n")
    study.edit(
        "project/src/context_ner/prediction/guided_retrieval.py",
        "gains[other] > 0",
        "gains[other] > 1",
    )
    guided = {f"predictions/{name}/fold0/run0/plain_k1-2.json" for name in ("names", "reranker")}
    assert guided <= study.plan()["predict"]


def test_the_controls_of_the_open_questions(baseline):
    study = baseline
    study.configure(
        heuristics=["before", "names"],
        oracles=["before"],
        decodings=["valid_path", "pooled"],
        controls={"target_first": ["before"], "greedy": ["before"], "other_seed": ["before"]},
        k=[1, 2],
        reach=[210],
        runs=2,
        only_runs=[0],
        training={"k": [1, 2], "shared_on": ["before"], "first_words": 420},
    )
    study.run("results/tiny/report.html")

    def contexts(name, run=0):
        rows = stored(study, f"predictions/{name.format(f'fold0/run{run}')}_k1-2.json")
        return [row["context"] for row in rows]

    assert contexts("before/{}/other_seed") == contexts("before/{}/oracle", run=1)
    assert contexts("before/{}/other_seed") != contexts("before/{}/oracle")
    assert contexts("before/{}/target_first") == contexts("before/{}/plain")
    for name in ("before", "names"):
        assert contexts(name + "/{}/reach210") != contexts(name + "/{}/plain")
    counts = pd.read_csv(study.results / "counts.csv")
    ks = counts.query("heuristic == 'before'").groupby("mode")["k"].agg(set).to_dict()
    controls = ("oracle", "helpful", "greedy", "other_seed", "target_first", "reach210")
    assert ks == {"plain": {0, 1, 2}, **{mode: {1, 2} for mode in controls}}
    sums = counts.query("heuristic == 'before' and decoding == 'plain' and k == 2")
    sums = sums.groupby("mode")[["gold", "correct"]].sum()
    wrong = sums["gold"] - sums["correct"]
    by_position = pd.read_csv(study.results / "positions.csv").query("k == 2").sum()
    assert by_position[["mentions", "wrong", "wrong_target_first"]].tolist() == [
        sums["gold"]["plain"],
        wrong["plain"],
        wrong["target_first"],
    ]
    page = (study.results / "report.html").read_text()
    for claim in ("pooling gains from beyond 210", "with the sentence first", "greedy", "is luck"):
        assert claim in page
    assert (study.results / "figures/figure_reach.png").exists()
    study.configure(reach=[210, 500])
    assert "train" not in study.plan()


def test_validation_uses_no_book_of_the_test_fold(baseline):
    study = baseline
    study.configure(folds=4, validation=True, only_folds=[3])
    study.run("metrics")
    fold_of = stored(study, "split/folds.json")
    trained = stored(study, "models/none/fold3/run0/training.json")["documents"]
    scored = pd.read_csv(study.results / "counts.csv")["document"]
    assert {fold_of[name] for name in trained} == {1, 2}
    assert {fold_of[name] for name in scored} == {0}
