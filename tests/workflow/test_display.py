"""What a person sees of a run."""

import re


def test_a_run_prints_its_stages_and_ends_with_the_report(study):
    study.configure(oracles=["bm25"])
    lines = study.run(display=True).splitlines()
    assert len(lines) < 25
    assert any(re.fullmatch(r".*draw.*: \d+ of \d+ jobs done.*", line) for line in lines)
    assert lines[-1] == "To read the results, open results/tiny/report.html"
    assert "done in" in (study.results / "logs/write_report.log").read_text()
    figures = {file.stem for file in study.results.glob("figures/[!.]*")}
    assert "figure_2" in figures
    assert "figure_4" not in figures  # it needs an oracle that the config no longer has


def test_a_failure_shows_its_cause_and_its_log(study):
    study.configure(heuristics=["none"], oracles=[], training={"learning_rate": 1e30})
    output = study.run("metrics", display=True, succeeds=False)
    assert re.search(
        r"Error: The loss became .*\nIts log: results/tiny/logs/train/none/\S+", output
    )
    assert len(output.splitlines()) < 15


def test_the_gpu_profile_says_when_there_is_no_gpu(study, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    target = "results/tiny/predictions/none/fold0/run0/plain_k0.json"
    assert "finds no GPU" in study.run(target, "--force", "--workflow-profile=gpu", display=True)


def test_an_unknown_target_lists_the_known_ones(empty):
    output = empty.run("metric", display=True, succeeds=False)
    assert re.search(r"(?s)No rule to produce metric.*The targets are all, corrected", output)


def test_help_names_the_command(empty):
    assert "usage: context-ner run" in empty.run("--help")
