import pytest
from builders import document, gold_tagger, pieces

from context_ner.prediction.skimming import SAMPLE, nameless_sentences, skim


def test_only_sentences_with_nothing_like_a_name_are_plain():
    texts = ['" The rain , " I said', "Orla left", "Long was the long road", "ask Long", "the end"]
    assert nameless_sentences([text.split() for text in texts]) == [0, 4]


@pytest.mark.parametrize(("plain", "run"), [("it rained", SAMPLE + 1), ("salt/B-ORG fell", 1001)])
def test_plain_sentences_are_passed_over_unless_the_model_finds_names_in_them(plain, run):
    book = document(*[plain] * 1000, "Orla/B-PER left")
    tagger = gold_tagger([book], lambda tokens: pieces(*[[1]] * len(tokens)))
    classify, inputs = tagger.classify, []
    tagger.classify = lambda batch: inputs.extend(batch) or classify(batch)
    skim(tagger, "book", [sentence.tokens for sentence in book.sentences])
    assert [p.tags for p in tagger.predict_alone()] == [s.tags for s in book.sentences]
    assert len(inputs) == run
