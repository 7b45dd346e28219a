from random import Random

import pytest
from builders import LABELS, document

from context_ner.corpus import describe
from context_ner.folds import assign_folds
from context_ner.splitting import split_sentences


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["Go . Why ? Now ! So"], ["Go .", "Why ?", "Now !", "So"]),
        (["`` Go ! '' he said ."], ['" Go ! "', "he said ."]),
        (["` Go , '' said I"], ["' Go , \"", "said I"]),
        (["Mr/B-PER ./I-PER Coyle/I-PER left . Yes"], ["Mr . Coyle left .", "Yes"]),
        (["Go . Now", "Yes"], ["Go . Now", "Yes"]),
    ],
)
def test_sentences(given, expected):
    sentences = split_sentences(document(*given)).sentences
    assert [" ".join(sentence.tokens) for sentence in sentences] == expected


def test_splitting_loses_no_token_and_cuts_no_entity():
    rng = Random(0)
    for _ in range(300):
        words = rng.choices(["word", ".", "''", "?"], k=rng.randint(1, 20))
        whole = document(" ".join(f"{word}/{rng.choice(LABELS)}" for word in words))
        before, after = describe([whole]), describe([split_sentences(whole)])
        assert (after["tokens"], after["entities"]) == (before["tokens"], before["entities"])


def test_folds_are_even_and_depend_on_the_seed_but_not_on_order():
    names = [f"book{number}" for number in range(40)]
    folds = assign_folds(names, 5, seed=0)
    assert [list(folds.values()).count(fold) for fold in range(5)] == [8] * 5
    assert folds == assign_folds(reversed(names), 5, seed=0) != assign_folds(names, 5, seed=1)
