from context_ner.prediction.skimming import nameless_sentences


def test_only_sentences_with_nothing_like_a_name_are_plain():
    texts = ['" The rain , " I said', "Orla left", "Long was the long road", "ask Long", "the end"]
    assert nameless_sentences([text.split() for text in texts]) == [0, 4]
