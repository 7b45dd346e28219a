from random import Random

import pytest
from builders import CLS, LABELS, SEP, document, gold_tagger, pieces, scored

from context_ner.prediction.inputs import ID, LABEL, NO_LABEL, Frame, build_inputs
from context_ner.prediction.tagger import predict_with_heuristic
from context_ner.retrieval.rankings import retrieve

BOOK = [pieces([1], [2], [3]), pieces([4]), pieces([5, 6], [7]), pieces([8], [9])]


@pytest.mark.parametrize(
    ("context", "max_length", "ids", "truncated"),
    [
        ((), 512, [5, 6, 7], False),
        ((0, 1), 512, [1, 2, 3, 4, SEP, 5, 6, 7], False),
        ((3,), 512, [5, 6, 7, SEP, 8, 9], False),
        ((1, 3), 10, [4, SEP, 5, 6, 7, SEP, 8, 9], False),
        ((0, 1, 3), 11, [3, 4, SEP, 5, 6, 7, SEP, 8, 9], True),
        ((0, 1, 3), 9, [4, SEP, 5, 6, 7, SEP, 8], True),
        ((0, 1, 3), 6, [5, 6, 7], True),
    ],
)
def test_layout(context, max_length, ids, truncated):
    [item] = build_inputs(BOOK, 2, context, Frame(CLS, SEP, max_length))
    assert item.rows[:, ID].tolist() == [CLS, *ids, SEP]
    assert item.rows[item.read_at, ID].tolist() == [6, 7]
    assert item.truncated == truncated


def test_the_loss_covers_context_but_not_special_tokens():
    [item] = build_inputs(BOOK, 2, (1, 3), Frame(CLS, SEP, 512))
    assert item.rows[item.rows[:, LABEL] == NO_LABEL, ID].tolist() == [CLS, SEP, SEP, SEP]


@pytest.mark.parametrize("heuristic", ["before", "after", "surrounding", "bm25"])
def test_gold_stand_in_scores_100_on_inputs_over_512_pieces(heuristic):
    rng = Random(0)
    lengths = [600, 3, 600, 700, 254, 255, 256, 3]
    book = document(*(" ".join(f"w/{rng.choice(LABELS)}" for _ in range(n)) for n in lengths))
    tagger = gold_tagger([book], lambda tokens: pieces(*[[0, 0]] * len(tokens)))
    predictions = predict_with_heuristic(tagger, retrieve([book], heuristic, 0, 0), k=6)
    [row] = scored(predictions, [book])[0].itertuples()
    assert row.f1 == 100
    assert row.truncated >= 7


def test_every_word_is_read_from_its_own_last_piece():
    rng = Random(0)
    for _ in range(300):
        sizes = [rng.choice([1, 2, 5, 40]) for _ in range(rng.randint(1, 6))]
        book = document(*(" ".join(f"w/{rng.choice(LABELS)}" for _ in range(n)) for n in sizes))
        tagger = gold_tagger(
            [book],
            lambda tokens: pieces(*([0] * rng.choice([1, 1, 2, 30]) for _ in tokens)),
            max_length=rng.randint(3, 60),
        )
        rankings = retrieve([book], "random", 0, 0)
        predictions = predict_with_heuristic(tagger, rankings, k=rng.randint(0, 5))
        assert [p.tags for p in predictions] == [s.tags for s in book.sentences]


def test_the_context_can_go_without_labels():
    book = [pieces([1]), pieces([2, 3]), pieces([4])]
    [item] = build_inputs(book, 1, (0, 2), Frame(CLS, SEP, 512), label_context=False)
    assert item.rows[item.rows[:, LABEL] != NO_LABEL, ID].tolist() == [2, 3]
    assert book[0].rows[0, LABEL] != NO_LABEL
