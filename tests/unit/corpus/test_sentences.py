from random import Random

import pytest
from builders import LABELS, document

from context_ner.corpus.folds import assign_folds, assign_given_split
from context_ner.corpus.reading import describe
from context_ner.corpus.sentences import split_further, split_sentences


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["Go . Why ? Now ! So"], ["Go .", "Why ?", "Now !", "So"]),
        (["`` Go ! '' he said ."], ['" Go ! "', "he said ."]),
        (["` Go , '' said I"], ["' Go , \"", "said I"]),
        (["Mr/B-PER ./I-PER Coyle/I-PER left . Yes"], ["Mr . Coyle left .", "Yes"]),
        (
            ["“ Go ! ” he said . ‘ Now . ’ Orla ’ s dog"],
            ['" Go ! "', "he said .", "' Now . '", "Orla ' s dog"],
        ),
        (["„ Geh ! “ Er ging . « Va ! » Il va"], ['" Geh ! "', "Er ging .", '" Va ! "', "Il va"]),
        (
            ['" Go . " Now ! " he said . " No . " So'],
            ['" Go . "', 'Now ! "', "he said .", '" No . "', "So"],
        ),
        (["Go . Now", "Yes"], ["Go . Now", "Yes"]),
    ],
)
def test_sentences(given, expected):
    sentences = split_sentences(document(*given)).sentences
    assert [" ".join(sentence.tokens) for sentence in sentences] == expected


@pytest.mark.parametrize("quotes", ['""', "“”", "„“", "«»"])
def test_any_quotes_give_the_sentences_of_the_papers_quotes(quotes):
    rng = Random(0)
    parts = ["He left .", "< Go ! > he said .", "< Go , > said I , < and stay . >", "< Why ? >"]
    for _ in range(50):
        text = " ".join(rng.choices(parts, k=6))
        theirs, ours = (
            split_sentences(document(text.replace("<", opening).replace(">", closing)))
            for opening, closing in (("``", "''"), quotes)
        )
        assert ours == theirs


@pytest.mark.parametrize(
    "expected",
    [
        [
            "- Ah ! mon vieux ! dit-elle .",
            "- Quoi ? - fit M. Roque .",
            "Rien ...",
            "MM. Roque rient ? ...",
        ],
        ['" Va ! " , dit-il ( enfin ! ) .', "Elle partit ... sans lui ."],
        ["he left .", "so did she ."],
    ],
)
def test_paragraphs_are_split_as_french_is_written(expected):
    sentences = split_further(document(" ".join(expected))).sentences
    assert [" ".join(sentence.tokens) for sentence in sentences] == expected


def test_splitting_loses_no_token_and_cuts_no_entity():
    rng = Random(0)
    for _ in range(300):
        words = rng.choices(["word", ".", "''", "?", '"', "”", "’"], k=rng.randint(1, 20))
        whole = document(" ".join(f"{word}/{rng.choice(LABELS)}" for word in words))
        before, after = describe([whole]), describe([split_sentences(whole)])
        assert (after["tokens"], after["entities"]) == (before["tokens"], before["entities"])


def test_folds_are_even_and_depend_on_the_seed_but_not_on_order():
    names = [f"book{number}" for number in range(40)]
    folds = assign_folds(names, 5, seed=0)
    assert [list(folds.values()).count(fold) for fold in range(5)] == [8] * 5
    assert folds == assign_folds(reversed(names), 5, seed=0) != assign_folds(names, 5, seed=1)


def test_a_given_test_set_is_fold_0_and_the_rest_is_dealt():
    folds = assign_given_split("abcdef", ["b", "c"], count=3, seed=0)
    assert (folds.pop("b"), folds.pop("c"), sorted(folds.values())) == (0, 0, [1, 1, 2, 2])
