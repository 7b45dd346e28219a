"""The path of studies/best.yaml, in real runs with a tiny model."""

import json
from dataclasses import replace
from random import Random

import pandas as pd
from workspace import Workspace

from context_ner.corpus.conll import write_conll
from context_ner.study.loading import read_study


def scrambled(story):
    def scramble(sentence):
        tags = Random(sentence.tokens[0]).choices(["O", "B-PER", "B-LOC"], k=len(sentence.tags))
        return replace(sentence, tags=tuple(tags))

    return replace(story, sentences=tuple(map(scramble, story.sentences)))


def test_the_test_books_tags_change_no_prediction(tmp_path, trained, stories):
    best = read_study({"extends": "best"}).model_dump()
    best["training"] |= {"epochs": 4, "learning_rate": 2e-3}
    best |= {"study": "tiny", "corpus": "train", "test_corpus": "test", "encoder": str(trained)}
    predictions, counts = [], []
    for name, tested in (("true", stories[6:]), ("scrambled", map(scrambled, stories[6:]))):
        study = Workspace(tmp_path / name)  # with a store of its own, so that nothing is reused
        for folder, books in (("train", stories[:6]), ("test", tested)):
            for book in books:
                write_conll(study.folder / folder / f"{book.name}.conll", book)
        study.install()
        study.configure(**best | {"runs": 1, "heuristics": ["passage"]})
        study.run("metrics")
        file = study.results / "predictions/passage/fold0/run0/plain_k32.json"
        predictions.append(json.loads(file.read_text()))
        table = pd.read_csv(study.results / "counts.csv")
        counts.append(table.groupby(["k", "decoding", "document"])[["gold", "predicted"]].sum())
    assert predictions[0] == predictions[1]
    assert counts[0]["predicted"].equals(counts[1]["predicted"])
    assert counts[0].loc[32, "merged"]["predicted"].all()
    assert (counts[0]["gold"] != counts[1]["gold"]).all()
