from random import Random

from builders import document

from context_ner.correction.alignment import align, answer_for
from context_ner.correction.book import Book
from context_ner.correction.evaluation import Case, score_corrections, score_rules
from context_ner.correction.evidence import Evidence
from context_ner.correction.questions import ask_questions
from context_ner.correction.simulation import simulate_review


def case_of(text, reference, apply=()):
    book = Book(document(text))
    questions = ask_questions(Evidence(book, set(), None), apply, ["untagged_capital"])
    return Case(book, "", questions, answer_for(book, Book(document(reference))), None)


def test_alignment_follows_words_through_edits():
    rng = Random(0)
    for _ in range(200):
        reference = [f"word{number}" for number in range(rng.randint(1, 30))]
        text = [new for word in reference for new in rng.choice([[word]] * 5 + [[], ["`", word]])]
        positions = align(reference, text)
        kept = {index: text.index(word) for index, word in enumerate(reference) if word in text}
        assert kept.items() <= positions.items()
        assert sorted(positions.values()) == [positions[index] for index in sorted(positions)]


def test_an_entity_that_the_text_lacks_counts_as_missed():
    scores = score_corrections([case_of("` Tam/B-PER left", "`` `` Tam/B-PER left Orla/B-PER")])
    assert scores[["precision", "recall"]].to_numpy().tolist() == [[100, 50]] * 4


def test_a_rules_precision_and_yield():
    case = case_of("so Tam left on Monday", "so Tam/B-PER left on Monday")
    assert score_rules([case]).to_numpy().tolist() == [["all", "untagged_capital", 2, 1, 50]]


def test_the_stand_in_gives_one_decision_for_each_row():
    case = case_of(
        "so Tam , Tam and Tam left old Vell",
        "so Tam/B-PER , Tam/B-PER and Tam left old/B-LOC Vell/I-LOC",
    )
    curve = simulate_review([case])
    assert curve["f1_per"].tolist() == [0, 80, 80]
    assert curve["f1_all"].round(1).tolist() == [0, 66.7, 85.7]
