"""Corpora that are unlike the paper's."""

from dataclasses import replace

import pytest
import yaml
from builders import document, sentence
from snakemake.utils import update_config

from context_ner.bundle import ROOT
from context_ner.corpus.conll import write_conll
from context_ner.corpus.english import is_english
from context_ner.corpus.folds import assign_folds, training_set
from context_ner.errors import UserError
from context_ner.runner.preflight import check_inputs
from context_ner.study.loading import read_study

ENGLISH = "And so Orla/B-PER went to Vell/B-LOC with the bread that she had baked for him ."
FRENCH = "Alors Orla/B-PER porta à Vell/B-LOC le pain que la voisine avait cuit pour son frère ."
CHINESE = "奥/B-PER 拉/I-PER 带 着 她 烤 的 面 包 去 了 维/B-LOC 尔/I-LOC 。"
HINDI = "ओरला/B-PER अपनी बनाई हुई रोटी लेकर कल सुबह वेल/B-LOC गई थी ।"
LOWER = ENGLISH.replace("And", "and").replace("Orla", "orla").replace("Vell", "vell")


@pytest.fixture
def check(tmp_path, monkeypatch):
    """A config that `init` wrote, with another corpus: five books of these sentences."""
    monkeypatch.chdir(tmp_path)

    def check(*texts, file="studies/best.yaml", last=None, pos=(), **changes):
        for n in range(5):
            book = document(*(last if last and n == 4 else texts) * (2 + n), name=f"b{n}")
            sentences = tuple(replace(s, pos=pos * len(s.tokens)) for s in book.sentences)
            write_conll(tmp_path / f"books/b{n}.conll", replace(book, sentences=sentences))
        config = yaml.safe_load((ROOT / file).read_bytes())
        update_config(config, {"corpus": "books", **changes})
        return check_inputs(read_study(config))

    return check


def shortcuts(study):
    return study.prediction.skim, study.training.nameless_share


def test_a_cased_corpus_keeps_every_method(check):
    fitted = check(ENGLISH).fitted
    assert (shortcuts(fitted.study), fitted.notices) == ((True, 0.2), [])
    assert "concordance" in fitted.study.heuristics


@pytest.mark.parametrize("text", [LOWER, CHINESE, HINDI])
def test_without_capitals_all_that_leans_on_them_is_off(check, text):
    fitted = check(text).fitted
    assert {shortcuts(fitted.for_fold(fold)) for fold in (None, 0, "4")} == {(False, 1)}
    assert shortcuts(fitted.study) == (False, 1)
    assert fitted.study.heuristics == ["none", "passage"]
    assert fitted.study.decodings == ["plain", "valid_path", "joined", "merged"]
    assert fitted.notices[0].startswith("The study does not test concordance, pooled, because 100%")


def test_one_type_without_capitals_turns_skimming_off(check):
    study = check(*[ENGLISH] * 9, "And she had a fever/B-DISEASE and left .").fitted.study
    assert (shortcuts(study), len(study.decodings)) == ((False, 1), 5)


def test_a_fold_is_fitted_to_its_training_tags_and_never_to_its_test_tags(check):
    fitted = check(ENGLISH, last=[ENGLISH, "And she had a fever/B-DISEASE and left ."]).fitted
    tests_it = assign_folds([f"b{n}" for n in range(5)], 5, 0)["b4"]
    assert [fold for fold in range(5) if fitted.for_fold(fold).prediction.skim] == [tests_it]


def test_a_test_book_without_capitals_is_not_skimmed(check):
    tests_it = assign_folds([f"b{n}" for n in range(5)], 5, 0)["b4"]
    assert shortcuts(check(ENGLISH, last=[LOWER]).fitted.for_fold(tests_it)) == (False, 0.2)


@pytest.mark.parametrize(
    ("texts", "kept"),
    [
        ([ENGLISH, ENGLISH, "And Vell/B-ORG won ."], ["plain", "valid_path"]),
        (["And she gave Orla/B-PER Tam/B-PER ."], ["plain", "valid_path", "pooled"]),
    ],
)
def test_a_decoding_that_would_lose_names_is_left_out(check, texts, kept):
    assert check(*texts).fitted.study.decodings == kept


@pytest.mark.parametrize("file", ["config.yaml", *(f"studies/{n}.yaml" for n in ("best", "base"))])
def test_a_config_from_init_changes_no_tag_of_another_corpus(check, file):
    correction = check(ENGLISH, file=file).fitted.study.correction
    assert (set(correction.apply) - {"garbled_text"}, correction.types) == (set(), {})


def test_the_demo_and_the_correction_study_still_correct(check):
    assert read_study({}).correction.has_rules
    assert check(ENGLISH, file="studies/correction.yaml").fitted.study.correction.has_rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FRENCH, "family_name, model_person, model_place, partial_name, uncap.* for English"),
        (LOWER, "uncapitalised_person cannot .* 20 of its 20 persons are in lower case"),
        (ENGLISH.replace("PER", "CHR"), "untagged_character cannot .* has only CHR, LOC"),
    ],
)
def test_rules_that_would_spoil_a_corpus_are_refused(check, text, message):
    with pytest.raises(UserError, match=message):
        check(text, file="studies/correction.yaml")


def test_nouns_are_known_in_english_or_from_the_corpus(check):
    assert check(ENGLISH).why_no_nouns is check(FRENCH, pos=("NOUN",)).why_no_nouns is None
    assert "not all English" in check(ENGLISH, last=[FRENCH] * 9).why_no_nouns
    assert "such as NOM, marks a noun" in check(FRENCH, pos=("NOM",)).why_no_nouns
    assert "pretrained on English alone" in check(FRENCH).fitted.notices[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ENGLISH.upper(), False),
        ("Orla met Tam", False),
        ("hij was in de tuin toen zij met haar broer naar het oude huis van hun vader liep", True),
        (
            "so ging er am Abend in den Wald und wusste nicht mehr wo sein Bruder geblieben war",
            True,
        ),
        (CHINESE, True),
        (HINDI, True),
    ],
)
def test_a_text_counts_as_not_english_only_on_evidence(text, expected):
    assert is_english(sentence(text).tokens * 200) != expected


def test_a_copy_of_a_test_document_is_not_trained_on():
    books = [document(text, name=name) for name, text in zip("abc", ["x", "y", "x"], strict=True)]
    assert training_set(books, {"a": 0, "b": 1, "c": 1}, [0]) == [books[1]]


def test_a_second_annotators_file_is_not_trained_on_or_is_refused(check):
    texts = [f"And Orla/B-PER saw the {n} ." for n in range(30)]
    books = [
        document(*texts, name="a"),
        document(*texts[:25], "So", name="b"),
        document("x", name="c"),
    ]
    assert training_set(books, {"a": 0, "b": 1, "c": 1}, [0]) == [books[2]]
    with pytest.raises(UserError, match=r"nothing to train on but .* mostly repeats"):
        check(*texts)
