"""From a corpus of one's own to a report and a tagged book, in real runs."""

import json
import subprocess
import sys
from dataclasses import replace

import pandas as pd
from transformers import pipeline

from context_ner.corpus.conll import write_conll
from context_ner.model.recipe import Recipe
from context_ner.model.training import train
from context_ner.retrieval.rankings import retrieve
from context_ner.retrieval.training_contexts import draw_contexts
from context_ner.tagging import BookTagger


def write_chapters(folder, story, renamed):
    def retagged(sentence):
        return replace(sentence, tags=tuple(tag.replace(*renamed) for tag in sentence.tags))

    for number, part in ((2, story.sentences[:9]), (10, story.sentences[9:])):
        chapter = replace(story, sentences=tuple(map(retagged, part)))
        write_conll(folder / story.name / f"chapter_{number}.conll", chapter)


def test_chapters_own_types_a_given_split_and_a_model_to_keep(empty, tiny_bert, stories):
    *training, tested = stories
    for story in training:
        write_chapters(empty.folder / "train", story, ("PER", "CHR"))
    write_chapters(empty.folder / "test", tested, ("LOC", "SHIP"))
    empty.configure(
        study="tiny",
        corpus="train",
        test_corpus="test",
        join_chapters=True,
        encoder=str(tiny_bert),
        correction={"model": None, "types": {"CHR": "HERO", "PER": "HERO"}},
        heuristics=["none"],
        oracles=[],
        training={"shared_on": [], "epochs": 8, "learning_rate": 5e-3},
    )
    assert "SHIP is in the test corpus alone" in empty.run("metrics", "model")
    counts = pd.read_csv(empty.results / "counts.csv").query("decoding == 'joined'")
    assert set(counts["document"]) == {tested.name}
    correct = counts.groupby("type")["correct"].sum()
    assert correct["HERO"] > correct["SHIP"] == 0
    model = empty.results / "model"
    record = json.loads((model / "training.json").read_text())["data"]
    assert record["documents"] == [story.name for story in training]

    text = " ".join(token for sentence in training[0].sentences[:9] for token in sentence.tokens)
    found = pipeline("ner", model, aggregation_strategy="first")(text)
    assert "HERO" in {entity["entity_group"] for entity in found}
    (empty.folder / "book.txt").write_text(text)
    command = [sys.executable, "-c", "from context_ner.cli import main; main()", "tag", "book.txt"]
    subprocess.run([*command, "--out", "tagged", "--model", model], cwd=empty.folder, check=True)
    assert "B-HERO" in (empty.folder / "tagged/book.conll").read_text()

    empty.edit(f"test/{tested.name}/chapter_10.conll", "B-PER", "B-ORG")
    assert {"download_corpus", "score"} <= set(empty.plan("metrics"))


def test_a_packed_model_tags_a_book_in_passages(tmp_path, trained, stories):
    rankings, ks = {"passage": retrieve(stories, "passage", 0, 0)}, {"passage": [32]}
    contexts = {story.name: draw_contexts(story, rankings, ks, 0) for story in stories}
    recipe = Recipe(5, 2, 5e-3, "linear", shuffle=True, packed=True)
    train(trained, stories, contexts, recipe, seed=0)[0].save(tmp_path)
    text = " ".join(token for sentence in stories[0].sentences for token in sentence.tokens)
    by_default, in_passages, alone = (
        BookTagger(tmp_path, context).tag_text(text).mentions
        for context in ("document", "passage", "none")
    )
    assert by_default == in_passages != alone


def test_gold_tags_change_only_when_asked_and_then_the_run_says_so(baseline):
    (tested := baseline.folder / "tested").mkdir()
    given = "It\tO\nrained\tO\nin\tO\nMay\tO\n\nOrla\tI-PERSON\nleft\tO\n"
    (tested / "may.conll").write_text(given)
    (tested / "may.characters").write_text("May\n")
    baseline.configure(test_corpus="tested", correction={"apply": None}, training={"epochs": 1})
    assert "Correction changed" not in baseline.run("results/tiny/split/documents.json")
    assert (baseline.results / "corrected/may.conll").read_text() == given
    assert '["B-PERSON","O"]' in (baseline.results / "split/documents.json").read_text()

    output = baseline.run(
        "report", "--config", "correction={apply: [untagged_character], model: null}", display=True
    )
    page = (baseline.results / "report.html").read_text()
    for said in "11 gold tags: 10 in training text and 1 in test text", "The model did not learn":
        assert said in output
        assert said in page


def test_a_lower_cased_corpus_is_not_skimmed_and_french_has_no_english_nouns(baseline, stories):
    for story in stories:
        lowered = (replace(s, tokens=tuple(map(str.lower, s.tokens))) for s in story.sentences)
        write_conll(
            baseline.folder / f"books/{story.name}.conll", replace(story, sentences=(*lowered,))
        )
    baseline.configure(prediction={"skim": True}, training={"epochs": 15})
    assert "Turned off in fold 0: prediction.skim" in baseline.run("metrics")
    assert pd.read_csv(baseline.results / "metrics.csv")["f1"].item() > 10

    french = [
        "alors",
        "elle",
        "porta",
        "le",
        "pain",
        "que",
        "la",
        "voisine",
        "avait",
        "cuit",
        "pour",
        "son",
        "frère",
    ]
    (baseline.folder / "books/fr.conll").write_text("".join(f"{word} O\n" for word in french))
    baseline.configure(heuristics=["samenoun"])
    assert "Take samenoun out of" in baseline.run("metrics", succeeds=False)
    assert "correct" in baseline.plan("corrected")
