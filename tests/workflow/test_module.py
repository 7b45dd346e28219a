"""The workflow as other Snakemake users meet it: as a module, a graph and a report."""

import re
import shutil
import zipfile

import pandas as pd
import pytest

from context_ner.bundle import ROOT


def test_the_documented_sweep_and_rule_run_and_share_their_work(empty, tiny_bert, trained):
    page = (ROOT / "docs/extending.md").read_text()
    snakefile = "\n\n".join(re.findall(r"```python\n# Snakefile.*?\n(.*?)```", page, re.DOTALL))
    tiny = (
        f'"correction": {{"model": "{trained}"}}, "k": [1],'
        '"training": {"epochs": 1, "k": [1], "shared_on": ["none"]}, "oracles": []'
    )
    for old, new in (
        ("context-ner/Snakefile", "project/Snakefile"),
        ("sentence-transformers/all-MiniLM-L6-v2", str(tiny_bert)),
        ("distilbert/distilbert-base-uncased", str(trained)),
        ('"oracles": []', tiny),
        ('["none", "bm25"]', '["none"]'),
    ):
        assert old in snakefile
        snakefile = snakefile.replace(old, new)
    (empty.folder / "Snakefile").write_text(snakefile)
    (empty.folder / "config.yaml").write_text("my_own_setting: 1\n")
    output = empty.run("--snakefile", "Snakefile")
    assert len(re.findall(r"_ask_model\] read 8 of 8", output)) == 1
    assert len(re.findall(r"_ask_model\] found in", output)) == 1
    table = pd.read_csv(empty.folder / "results/sweep.csv")
    assert set(table["study"]) == {"minilm", "distilbert"}
    assert "Nothing to be done" in empty.run("--snakefile", "Snakefile")

    empty.run("results/minilm/figures/figure_1.png", "--snakefile", "Snakefile")
    empty.edit("Snakefile", '"study": "minilm"', '"study": "minilm", "decodings": []')
    empty.run("--snakefile", "Snakefile")
    assert not (empty.folder / "results/minilm/figures/figure_1.png").exists()


@pytest.mark.parametrize(
    ("file", "output"),
    [
        ("models/none/fold0/run0/training.json", "models/none/fold0/run0"),
        ("corrected", ".correction/corrected"),
    ],
)
def test_a_rule_may_not_read_a_file_that_could_be_outdated(baseline, file, output):
    with (baseline.project / "Snakefile").open("a") as snakefile:
        snakefile.write(f'\nrule mine:\n    input: "results/tiny/{file}"\n    shell: "true"\n')
    assert f"Ask for results/tiny/{output} in its place" in baseline.run("mine", succeeds=False)
    assert (baseline.results / file).exists()


def test_an_import_by_url_is_refused(empty, server):
    shutil.copytree(empty.project / "workflow", server.folder / "workflow")
    shutil.copy(empty.project / "Snakefile", server.folder)
    module = f'module remote:\n    snakefile: "{server.url}/Snakefile"\n    config: {{}}\n'
    (empty.folder / "Snakefile").write_text(f"{module}use rule * from remote\n")
    output = empty.run("--dry-run", "--snakefile", "Snakefile", succeeds=False)
    assert "from a clone, and not by URL" in output


def test_the_rule_graph_shows_the_stages_and_is_the_documented_one(empty):
    graph = empty.run("--rulegraph", "mermaid-js")
    names = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)}
    assert {("split", "train"), ("train", "predict"), ("predict", "score")} <= edges
    assert [source for source, target in edges if target == "all"] == ["tabulate_jobs"]
    drawn = re.findall(r">(\w+)</text>", (ROOT / "docs/rulegraph.svg").read_text())
    assert set(drawn) == set(names.values())


def test_snakemakes_report_holds_the_figures_and_tables(study):
    study.run("--report", "report.zip")
    names = {
        name.rpartition("/")[2] for name in zipfile.ZipFile(study.folder / "report.zip").namelist()
    }
    assert {f"figure_{n}.png" for n in range(1, 10)} | {
        "table.csv",
        "metrics.csv",
        "jobs.csv",
    } <= names


def test_a_study_ends_with_its_jobs_time_and_memory(finished_study):
    jobs = pd.read_csv(finished_study.results / "jobs.csv").set_index("job")
    assert len(jobs) == len(list(finished_study.results.glob("benchmarks/**/*.tsv")))
    assert (jobs["seconds"] > 0).all()
    assert jobs.loc["train/bm25/fold0/run0", "peak_mb"] > jobs.loc["split", "peak_mb"] > 0
