import re

import pytest
import yaml
from snakemake.cli import parse_config as parse_arguments
from snakemake.utils import update_config

from context_ner.bundle import ROOT
from context_ner.correction.review_folder import gather_decisions
from context_ner.errors import UserError
from context_ner.model.recipe import epochs_for, learning_rate_for
from context_ner.report.figures.catalogue import figures_of
from context_ner.runner.preflight import check_inputs
from context_ner.study import grid
from context_ner.study.config import parse_config
from context_ner.study.config_files import check_config_file
from context_ner.study.loading import check_files, read_study
from context_ner.study.published import design_of

ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))


def study_with(changes):
    study = read_study(yaml.safe_load(changes) or {})
    check_inputs(study)
    gather_decisions(study.review, study.results)
    return study


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ("heuristic: [bm25]", "heuristic: there is no such setting. Did you mean heuristics?"),
        ("correction.model: null", "write it as `model:`, indented under `correction:`"),
        ("types: {CHR: PER}", "Did you mean correction.types?"),
        ("epochs: 3", "Did you mean training.epochs?"),
        ("training: {epochs: two}", "training.epochs: should be a valid integer"),
        ("training: {learning_rate: 0}", "training.learning_rate: should be greater than 0"),
        ("runs: yes", "runs: should be a number"),
        ("k: 3", "k: should be a valid list"),
        ("k: [1, 2, 2]", "k: lists a value twice"),
        ("k: [1, 3]", "k: surrounding needs a k that is a multiple of 2"),
        ("k: [2, 12]", "an oracle cannot keep k = 12 of 8 candidates"),
        ("candidates: 7", "candidates: surrounding needs a multiple of 2"),
        ("heuristics: [bm52]", "heuristics: should be one of none, before"),
        ("heuristics: [mine.py]", "or your own module:function"),
        ("heuristics: ['nowhere:rank']", "there is no file nowhere.py in the working folder"),
        ("heuristics: ['json:rnak']", "has no function rnak"),
        ("oracle_k: [3]", "oracle_k: 3 is not listed in `k`"),
        ("reading: {tag_column: 2}", "reading: this setting works only with your own files"),
        ("decodings: [pool]", "decodings: should be one of plain, valid_path, pooled"),
        ("validation: true", "`folds` must be 3 or more"),
        ("controls: {target_loss: [bm25_restricted]}", "is not listed in `heuristics`"),
        ("training: {nameless_share: 0}", "nameless_share: should be greater than 0"),
        ("controls: {gredy: [bm25]}", "controls.gredy: should be one of target_loss, long_context"),
        ("greedy: [bm25]", "Did you mean controls.greedy?"),
        ("extends: bset", "extends: 'bset' should name a shipped study"),
        ("extend: best", "Did you mean extends?"),
        ("oracles: [none]", "none retrieves nothing"),
        ("{training: {packed: true}, controls: {target_loss: [bm25]}}", "has no target sentence"),
        ("only_folds: [2]", "2 folds are numbered 0 to 1"),
        ("only_runs: [1]", "run 1 needs `runs: 2`"),
        ("folds: 9", "9 folds need at least 9 documents, but the corpus demo has 8"),
        ("study: ../elsewhere", "names a folder"),
        ("corpus: nowhere", "nowhere: there is no such file or folder"),
        ("test_corpus: mine", "test_corpus: this setting works only with your own files, not demo"),
        ("corpus: results/demo/corrected", "which is overwritten"),
    ],
)
def test_a_faulty_config_gets_one_clear_message(changes, message):
    with pytest.raises(UserError, match=re.escape(message)):
        study_with(changes)


def test_a_given_split_runs_one_fold_and_shares_no_document(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.conll").write_text("Orla B-PER\n")
    (tmp_path / "test.conll").write_text("Tam B-PER\nVell B-LOC\n")
    study = study_with("{corpus: train.conll, test_corpus: test.conll, folds: 5}")
    assert {evaluation.fold for evaluation in grid.evaluations(study)} == {0}
    assert "LOC is in the test corpus alone" in capsys.readouterr().err
    with pytest.raises(UserError, match=r"test is in both \. and test\.conll"):
        study_with("{corpus: ., test_corpus: test.conll}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"training: {epochs: 1}\nruns: 1\ntraining: {k: [2]}\n", "3: training is set twice"),
        (b"training:\n  epochs: 1\n  epochs: 2\n", "3: epochs is set twice"),
        (b"runs: 1\ntraining:\n\tepochs: 2\n", "3: while scanning for the next token"),
        (b"runs: 1\ntraining:\n   epochs: 2\n  k: [1]\n", "4: while parsing a block"),
        (b"runs: 1\nk: [1, 2\nseed: 0\nfolds: 2\n", "2: while parsing a flow sequence"),
        (b"runs: 1\nseed:0\nfolds: 2\n", "2: while scanning a simple key"),
        (b"runs: 1\n# caf\xe9\n", "2: the text is not UTF-8"),
        (b"runs: 1\nseed: \x1b\n", "2: special characters"),
        (b"runs: 1\nstudy: 010\n", '2: study: 010 is not read as text. Quote it: study: "010"'),
        (b"study: 1.10\n", "1: study: 1.10 is not read as text"),
        (b"corpus: 2026-01-05\n", "1: corpus: 2026-01-05 is not read as text"),
        (b"k: [1, 010]\n", "1: k: 010 is read as an octal number"),
        (b"training: &t\n  x: *t\n", "2: *t refers to a section that it is part of"),
        pytest.param(b"k: " + b"[" * 1000 + b"]" * 1000, "1: the settings are nested", id="deep"),
        pytest.param(
            ALIASES.encode(), "5: the file is over the limit of 10,000 values", id="aliases"
        ),
        (b"# runs: 1\n", "1: the file holds no settings"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "config.yaml").write_bytes(text)
    with pytest.raises(UserError, match=re.escape(f"config.yaml:{message}")):
        check_config_file(tmp_path / "config.yaml")


def test_misplaced_files_and_unmapped_persons_do_not_pass_in_silence(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.conll").write_text("Orla B-CHR\n")
    (tmp_path / "book.characters.txt").write_text("Orla\n")
    (tmp_path / "other.txt").write_text("Tam B-CHR\n")
    (tmp_path / "notes.txt").write_text("Tagged in May\n")
    (tmp_path / "review").mkdir()
    (tmp_path / "review/mine.csv").touch()
    with pytest.raises(UserError, match="Move it into review/demo/"):
        study_with("{corpus: ., heuristics: [], oracles: [], correction: {types: {CHAR: PER}}}")
    warnings = capsys.readouterr().err
    assert "book.characters.txt is not used" in warnings
    assert "the corpus has only CHR" in warnings
    assert "no CHAR is in the corpus" in warnings
    assert re.findall(r"(\S+) is not read", warnings) == ["other.txt"]


def test_a_study_may_be_named_by_a_number(tmp_path):
    (tmp_path / "config.yaml").write_text("study: 7\nk: &ks [2, 4]\ntraining: {k: *ks}\n")
    check_config_file(tmp_path / "config.yaml")
    assert study_with("study: 7").study == "7"


def test_numbers_that_arrive_as_text_are_numbers():
    study = study_with("{k: ['1', '2'], training: {learning_rate: 2e-5}}")
    assert (study.k, study.training.learning_rate) == ([1, 2], 2e-5)


def figure_numbers(study):
    return {figure.papers_number for figure in figures_of(study)} - {None}


@pytest.mark.parametrize("file", ["config.yaml", "studies/base.yaml", "studies/paper.yaml"])
def test_the_shipped_studies_draw_all_nine_figures(file):
    assert figure_numbers(study_with((ROOT / file).read_text())) == set(range(1, 10))


def test_without_oracles_their_figures_are_left_out():
    assert figure_numbers(study_with("oracles: []")) == {1, 5, 6, 7}


def test_the_paper_study_has_the_published_cells():
    study = study_with((ROOT / "studies/paper.yaml").read_text())
    cells = [(e.heuristic, e.mode, k) for e in grid.evaluations(study) for k in e.ks]
    cells = [cell for cell in cells if cell[1] in ("plain", "oracle")]
    assert len(set(cells)) == 73
    assert len(cells) == 73 * 5 * 3
    assert ("bm25_restricted", "plain", 1) not in cells
    assert grid.training_ks(study, "surrounding") == {"surrounding": [2, 4, 6]}
    assert [key for key, ours, theirs in design_of(study) if ours != theirs] == ["training.sort_by"]


def test_the_conda_environment_pins_what_make_pins():
    environment = yaml.safe_load((ROOT / "envs/context-ner.yaml").read_text())
    pins = (ROOT / "envs/constraints.txt").read_text().splitlines()
    assert set(environment["dependencies"][-1]["pip"]) <= set(pins)


def test_config_yaml_holds_every_setting_with_its_default():
    listed = yaml.safe_load((ROOT / "config.yaml").read_text())
    defaults = parse_config({}).model_dump()
    assert parse_config(listed).model_dump() == defaults
    assert listed.keys() == defaults.keys()
    for name in ("reading", "correction", "training", "prediction", "figures"):
        assert listed[name].keys() == defaults[name].keys()


@pytest.mark.parametrize("file", sorted((ROOT / "studies").rglob("*.yaml")), ids=lambda f: f.stem)
def test_a_shipped_study_takes_only_the_mirror_and_the_look_from_the_working_folder(file):
    given = yaml.safe_load(file.read_text())
    config = {"seed": 7, "correction": {"types": {"ORG": "O"}}, "mirror": "here", "extends": "best"}
    update_config(config, given)
    assert read_study(config, given) == read_study(given).model_copy(update={"mirror": "here"})


def test_the_command_line_wins_over_the_study_that_a_config_extends():
    study = read_study({"extends": "oracle", "runs": 3}, {"runs": 3})
    assert (study.runs, study.only_folds, study.candidates) == (3, [1, 4], 16)


def test_only_the_demo_itself_runs_one_fold_by_default():
    assert study_with("{}").folds_to_run == [0]
    for changes in ("only_folds: []", "study: mine", "corpus: dekker"):
        assert study_with(changes).folds_to_run == [0, 1]


def test_the_command_line_is_read_as_a_file_is():
    arguments = ["correction={model: null, apply: []}", "test_corpus=null", "only_folds=~"]
    given = parse_arguments(arguments)
    study = read_study(given, given, arguments)
    assert (study.correction.model, study.test_corpus, study.only_folds) == (None, None, [0])


def test_a_config_argument_that_snakemake_would_drop_is_refused(monkeypatch):
    monkeypatch.setattr("sys.argv", ["snakemake", "--config", "seed=1", "-C", "runs=2"])
    with pytest.raises(UserError, match="keeps only the last --config"):
        check_files([])


def test_only_the_demo_runs_oracles_and_the_rest_follows_from_the_heuristics():
    own = parse_config({"corpus": "books"})
    assert (own.oracles, own.k, own.training.packed) == ([], [32], True)
    assert (own.training.epochs, own.training.learning_rate) == ("auto", "auto")
    assert parse_config({}).oracles
    mine = parse_config({"corpus": "books", "heuristics": ["bm25", "mine:first"]})
    assert (mine.k, mine.training.packed) == ([1, 2, 4], False)
    assert mine.training.shared_on == ["none", "bm25", "mine:first"]


def test_a_model_that_trains_on_only_some_of_the_heuristics_gets_a_notice():
    study = read_study({"heuristics": ["before", "bm25"], "training": {"shared_on": ["bm25"]}})
    [notice] = check_inputs(study).fitted.notices
    assert "context of bm25, but not on that of before" in notice


def test_the_epochs_and_the_learning_rate_follow_from_the_corpus_and_the_encoder():
    sizes = (6, 384), (12, 384), (12, 768), (24, 1024)
    assert [learning_rate_for(*size) for size in sizes] == [2e-4, 1e-4, 5e-5, 2e-5]
    assert epochs_for(100_000, 8) < epochs_for(400, 8) < epochs_for(100, 8)
