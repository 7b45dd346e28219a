from dataclasses import replace

from builders import prediction

from context_ner.corpus.tags import find_entities
from context_ner.prediction.decoding import decode_sentences
from context_ner.tagging.mentions import find_entities_in
from context_ner.tagging.sampling import SURE, read_until_sure, without_opening_capitals


def tag(sentences, judge):
    """The entities by sentence, and the sentences that the model read."""
    text, seen = [tuple(sentence.split()) for sentence in sentences], set()

    def read(numbers):
        seen.update(numbers)
        chances = ([judge(text[n], i) for i in range(len(text[n]))] for n in numbers)
        return [replace(prediction(c), sentence=n) for n, c in zip(numbers, chances, strict=True)]

    decoded = decode_sentences(
        without_opening_capitals(text), read_until_sure(text, read), "joined"
    )
    found = find_entities_in(text, decoded, titles=False)
    return {(each.sentence, each.span.start, each.span.type) for each in found}, seen


def test_a_sure_name_is_read_a_few_times_and_tagged_everywhere():
    found, seen = tag(["so Orla left"] * 100, lambda words, n: {"B-PER": 0.9} if n == 1 else {})
    assert (found, len(seen)) == ({(n, 1, "PER") for n in range(100)}, SURE)


def test_a_name_with_mixed_readings_is_read_throughout():
    def judge(words, n):
        return {{"in": "B-LOC", "said": "B-PER"}[words[0]]: 1.0} if n else {}

    found, seen = tag(["in Florence", "said Florence"] * 30, judge)
    assert found == {(n, 1, "PER" if n % 2 else "LOC") for n in range(60)}
    assert len(seen) == 60


def test_a_name_that_is_also_a_word_is_judged_at_each_opening():
    def judge(words, n):
        return {"B-PER": 1.0} if words[n] == "Will" and words[n + 1] != "you" else {}

    sentences = ["Will you go ?", "she will , she will", "so Will left"] * 60 + ["Will ran"]
    found, _ = tag(sentences, judge)
    assert found == {(n, 1, "PER") for n in range(2, 180, 3)} | {(180, 0, "PER")}


def test_a_name_that_reaches_beyond_its_capitals_keeps_its_end():
    text = [("in", "Vell", "street", "today")] * 20
    words = [{}, {"B-LOC": 1.0}, {"I-LOC": 1.0}, {}]
    predictions = read_until_sure(text, lambda numbers: [prediction(words) for _ in numbers])
    assert {(e.start, e.end) for p in predictions for e in find_entities(p.tags)} == {(1, 3)}


def test_a_model_that_finds_names_without_capitals_reads_everything():
    found, seen = tag(["王 走 了"] * 500, lambda words, n: {} if n else {"B-PER": 1.0})
    assert len(found) == len(seen) == 500
