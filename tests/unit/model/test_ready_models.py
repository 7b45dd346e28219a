"""Other people's models, against stock transformers and seqeval."""

import numpy as np
import pytest
import torch
from builders import document, load_tagger
from public_models import sentencepiece_tokenizer, stock_tags, train_public_model
from seqeval.metrics import f1_score
from transformers import AutoModel, AutoTokenizer, BertTokenizer

from context_ner.errors import UserError
from context_ner.evaluation.scoring import decode_all, score
from context_ner.model import embeddings
from context_ner.prediction.schemes import match_types, type_notices
from context_ner.prediction.tagger import predict_with_heuristic
from context_ner.retrieval.rankings import retrieve


@pytest.mark.parametrize(
    ("kind", "scheme"),
    [("bert", "IOB2"), ("distilbert", "BIOES"), ("xlm-roberta", "IOB2"), ("bert", "IO")],
)
def test_without_context_the_score_is_that_of_stock_transformers(
    tiny_bert, stories, tmp_path, kind, scheme
):
    tokenizer = BertTokenizer.from_pretrained(tiny_bert, do_lower_case=scheme == "IO")
    tokenizer = sentencepiece_tokenizer(stories, tmp_path) if kind == "xlm-roberta" else tokenizer
    model = train_public_model(tmp_path / "model", tokenizer, kind, scheme, stories[:4])
    books = [*stories, document("“ Éowyn/B-PER ’s co-op — 1,000.5 ”")]
    sentences = [sentence for book in books for sentence in book.sentences]
    expected = 100 * f1_score([list(s.tags) for s in sentences], stock_tags(model, sentences))
    tagger = load_tagger(model, books)
    cells = decode_all(tagger.predict_alone(), books, ["plain", "valid_path"], is_ready_model=True)
    plain, valid = score(cells)[0]["f1"]
    assert plain == pytest.approx(expected)
    assert 30 < plain < 100
    assert valid > plain - 10

    # A passage is one running text, with no separator that the model never saw.
    [first, *_] = predict_with_heuristic(tagger, retrieve(books, "after", 0, 0), 1)
    running = document(" ".join(sentences[0].tokens + sentences[1].tokens))
    [whole] = load_tagger(model, [running]).predict_alone()
    for ours, theirs in zip(first.probabilities, whole.probabilities, strict=False):
        assert sum(ours.values()) == pytest.approx(sum(theirs.values()), abs=0.005)


def test_types_are_mapped_or_count_as_o():
    labels, in_corpus = ["O", "B-PERSON", "S-GPE", "I-MISC"], {"PER", "LOC", "SHIP"}
    types = match_types(labels, in_corpus, {"PERSON": "PER", "GPE": "LOC"})
    assert types == {"GPE": "LOC", "MISC": "O", "PERSON": "PER"}
    dropped, missed = type_notices(types, in_corpus)
    assert ("corpus has no MISC" in dropped, "model has no SHIP" in missed) == (True, True)
    with pytest.raises(UserError, match=r"\(GPE, MISC, PERSON\).*nothing in common"):
        match_types(labels, in_corpus, {})


def test_embeddings_rank_by_the_cosine_of_stock_mean_pooling(tiny_bert, stories, monkeypatch):
    monkeypatch.setattr(embeddings, "SENTENCES_AT_ONCE", 7)
    monkeypatch.setattr(embeddings, "SIMILARITIES_AT_ONCE", 100)
    rankings = embeddings.SentenceEncoder(str(tiny_bert)).rank(
        [document("Go", name="a"), *stories[:2]]
    )
    tokenizer, model = (
        AutoTokenizer.from_pretrained(tiny_bert),
        AutoModel.from_pretrained(tiny_bert),
    )
    with torch.inference_mode():
        texts = (tokenizer(" ".join(s.tokens), return_tensors="pt") for s in stories[1].sentences)
        vectors = torch.nn.functional.normalize(torch.cat([model(**t)[0].mean(1) for t in texts]))
    assert rankings["a"] == [[]]
    for sentence, ranking in enumerate(rankings[stories[1].name]):
        assert {sentence, *ranking} == set(range(len(vectors)))
        assert np.diff((vectors @ vectors[sentence])[ranking]).max() < 1e-4
