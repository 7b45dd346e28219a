"""A study of a model that someone else trained."""

import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from public_models import stock_tags, train_public_model
from seqeval.metrics import f1_score
from transformers import AutoTokenizer

from context_ner import Method, Recognizer
from context_ner.bundle import ROOT
from context_ner.corpus.conll import read_conll, write_conll
from context_ner.report.comparison import compare
from context_ner.tagging import UserError, tag


def without_groups(tags):
    return ["O" if tag.endswith("ORG") else tag.replace("LOC", "PLACE") for tag in tags]


def test_from_a_public_model_to_a_method_that_tag_applies(empty, tiny_bert, stories, monkeypatch):
    tokenizer = AutoTokenizer.from_pretrained(tiny_bert)
    model = train_public_model(empty.folder / "public", tokenizer, "bert", "BIOES", stories[:5])
    books = []
    for story in stories:
        sentences = (
            replace(s, tokens=("“", *s.tokens), tags=("O", *without_groups(s.tags)), pos=())
            for s in story.sentences
        )
        books.append(replace(story, sentences=tuple(sentences)))
        write_conll(empty.folder / f"books/{story.name}.conll", books[-1])
    documented = re.search(r"# unsure.py\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S)
    (empty.folder / "unsure.py").write_text(documented[1])
    shutil.copy(ROOT / "studies/evaluate.yaml", empty.folder / "config.yaml")
    empty.configure(
        study="tiny",
        corpus="books",
        model="public",
        correction={"types": {"LOC": "PLACE"}},
        heuristics=["embeddings", "unsure:surest"],
        oracles=["unsure:surest"],
        parameters={"unsure:surest": {"threshold": 0.99}},
        sentence_encoder=str(tiny_bert),
        k=[2],
    )
    assert "The corpus has no ORG" in empty.run("report")
    assert not (empty.results / "models").exists()
    f1 = (
        pd.read_csv(empty.results / "metrics.csv")
        .query("not oracle")
        .set_index(["heuristic", "decoding"])["f1"]
    )
    sentences = [sentence for book in books for sentence in book.sentences]
    gold, stock = (
        [list(s.tags) for s in sentences],
        map(without_groups, stock_tags(model, sentences)),
    )
    assert f1["none", "plain"] == pytest.approx(100 * f1_score(gold, list(stock)), abs=1e-3)
    read = pd.read_csv(empty.results / "wordpieces.csv", index_col="heuristic")["wordpieces"]
    assert read["none"] == sum(len(tokenizer(" ".join(s.tokens))["input_ids"]) for s in sentences)
    assert read["none"] < min(read["embeddings"], read["unsure:surest"])

    monkeypatch.chdir(empty.folder)
    printed = re.search('id="command">(.*?)<', (empty.results / "report.html").read_text())[1]
    (empty.folder / "new.txt").write_text("Orla left Vell.")
    subprocess.run(
        [Path(sys.executable).with_name("context-ner"), *shlex.split(printed)[1:]], check=True
    )
    assert (empty.folder / "entities.jsonl").read_text()
    assert "8 test documents" in compare("tiny,embeddings", "tiny,none")
    for heuristic, decoding in ("embeddings", "plain"), ("unsure:surest", "joined"):
        files = sorted(empty.folder.glob("books/*"))
        tag(files, decoding, method=f"tiny,{heuristic},k=2,{decoding}", model_spans=True)
        tagged = (read_conll(empty.folder / decoding / file.name)[0] for file in files)
        tags = [list(sentence.tags) for book in tagged for sentence in book.sentences]
        assert f1[heuristic, decoding] == pytest.approx(100 * f1_score(gold, tags), abs=1e-3)

        ner = Recognizer.from_study("tiny", Method(heuristic, 2, decoding))
        direct = (ner.predict_tokens(s.tokens for s in book.sentences) for book in books)
        assert [sentence for book in direct for sentence in book] == tags

    recommended = Recognizer.from_study("tiny").method
    assert f"--method tiny,{recommended.heuristic}," in (empty.results / "report.html").read_text()
    empty.edit("unsure.py", "< threshold", "<= threshold")
    with pytest.raises(UserError, match="edited since the study"):
        tag(files, "again", method="tiny,unsure:surest")
    empty.edit("unsure.py", "<= threshold", "< threshold")

    (empty.folder / "acl.mplstyle").write_text("font.size: 7\n")
    empty.configure(figures={"style": "acl.mplstyle", "titles": False})
    assert set(empty.plan("figures", "metrics")) == {"draw"}
    empty.configure(parameters={"unsure:surest": {"threshold": 0.5}})
    assert empty.computed("metrics") == {"predict", "predict_with_oracle"}
