import sys

import numpy as np
import pytest
from builders import CLS, LABELS, SEP, document, pieces

from context_ner.errors import UserError
from context_ner.prediction.inputs import ID, Frame
from context_ner.prediction.retriever_callbacks import Plugin, consult
from context_ner.prediction.tagger import Tagger
from context_ner.retrieval.rankings import retrieve

# By sentence: the chance that its last word is a place and not a person, and what it adds to that
# chance in a sentence whose context it is.
BOOK = {
    "they saw Vell": (0.4, 0),
    "people love Vell": (0.8, 0.2),
    "he sailed to Vell": (0.99, 0.5),
    "a word with Tam": (0.01, -0.3),
    "she lived in Vell": (0.95, 0.3),
}


def classify(inputs):
    own, pull = np.array(list(BOOK.values())).T
    outputs = []
    for item in inputs:
        target = item.rows[item.read_at[0], ID]
        context = set(item.rows[:, ID]) - {CLS, SEP, target}
        place = np.clip(own[target] + pull[list(context)].sum(), 0, 1)
        rows = np.eye(len(LABELS))[[0] * len(item.read_at)]
        rows[-1, :4] = 0, 1 - place, 0, place
        outputs.append(rows)
    return np.concatenate(outputs)


def guided(heuristic, candidates=8, **parameters):
    book = document(*BOOK)
    text = [sentence.tokens for sentence in book.sentences]
    encoded = [pieces(*[[number]] * len(tokens)) for number, tokens in enumerate(text)]
    tagger = Tagger({"book": encoded}, Frame(CLS, SEP, 512), LABELS, classify)
    rankings = retrieve([book], heuristic, 0, 0)
    return consult(heuristic, tagger, [book], rankings, candidates, Plugin("", 0, parameters))[0][
        "book"
    ]


def test_names_gives_unsure_sentences_the_surest_mentions_first():
    assert guided("names") == [[2, 4, 1], [2, 4, 0], [], [], []]
    assert guided("names", candidates=1)[0] == [1]


def test_the_reranker_keeps_only_what_moves_a_sentence_towards_the_consensus():
    assert guided("reranker")[0] == [2, 4, 1]
    assert guided("reranker")[2:] == [[], [], []]


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield (tmp_path / "mine.py").write_text
    sys.modules.pop("mine", None)


def test_a_users_retriever_can_do_all_that_ours_do(own):
    own("from context_ner.prediction.guided_retrieval import reranker")
    assert guided("mine:reranker", candidates=3) == guided("reranker", candidates=3)


def test_a_users_retriever_gets_the_name_its_parameters_and_the_model(own):
    own(
        "def surest(sentences, rng, document, model, kind, most=9):\n"
        "    assert document == 'book'\n"
        "    column, numbers = model.labels.index(kind), range(len(sentences))\n"
        "    for n in numbers:\n"
        "        chance = lambda other: model.predict(n, [other])[-1, column]\n"
        "        yield sorted(set(numbers) - {n}, key=chance)[:most]\n"
    )
    assert guided("mine:surest", kind="B-LOC", most=2)[0] == [3, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [("9", "got 9, but"), ("0, [0]", "the sentence itself"), ("0, [-1]", "gave -1")],
)
def test_a_faulty_question_to_the_model_is_refused(own, call, message):
    own(f"def rank(sentences, rng, model=None): model.predict({call})")
    with pytest.raises(UserError, match=message):
        guided("mine:rank")


def test_other_heuristics_are_not_guided():
    assert guided("after")[2] == [3, 4]


def test_names_proposes_the_rarest_word_first_and_passes_over_ordinary_ones():
    book = document("The Finch met Tam", "Tam left", "so did Tam", "the Finch sang", "The end")
    assert retrieve([book], "names", 0, 0)["book"] == [[3, 2, 1], [0, 2], [0, 1], [0], []]
