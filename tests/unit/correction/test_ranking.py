import time

from builders import document

from context_ner.correction.book import Book
from context_ner.correction.drafting import draft_character_list
from context_ner.correction.evidence import Evidence
from context_ner.correction.questions import ask_questions
from context_ner.correction.ranking import rank
from context_ner.correction.reviewer_edits import Ruling
from context_ner.correction.rules import RULES
from context_ner.names.variants import name_variants

OPINIONS = {1: {"B-LOC": 0.9}, 3: {"B-LOC": 0.9}, 5: {"B-PER": 0.9}}


def asked_about(text, name="book", opinions=None):
    book = Book(document(text, name=name))
    return book, ask_questions(Evidence(book, set(), opinions), [], ["untagged_capital"])


def test_proposals_have_the_likeliest_type_and_the_focus_comes_first():
    book, questions = asked_about("in Vell and Vell with Tam", opinions=OPINIONS)
    assert [q.spans[0].type for q in rank(questions, [book])] == ["LOC", "PER"]
    assert [q.spans[0].type for q in rank(questions, [book], ["PER"])] == ["PER", "LOC"]


def test_a_word_that_was_rejected_in_one_book_sinks_in_the_others():
    first, [asked] = asked_about("on Monday", "first")
    second, questions = asked_about("on Monday , every Monday , with Tam", "second")
    rejected = [Ruling(asked.id, "first", asked.spans[0], None)]
    before, after = (rank(questions, [first, second], (), [asked], r) for r in ([], rejected))
    assert [len(q.spans) for q in before + after] == [2, 1, 1, 2]


def test_a_drafted_list_has_each_characters_names_together():
    text = "Orla/B-PER met Tam/B-PER . Tam/B-PER ran . Mr Tam/B-PER Reed/I-PER , a cook/B-PER"
    drafted = draft_character_list(Evidence(Book(document(text)), set(), None))
    assert drafted == [["Tam", "Mr Tam Reed"], ["Orla"]]


def test_long_rows_of_capitals_and_long_lists_take_time_in_step_with_their_length():
    started = time.process_time()
    listed = name_variants(tuple(f"Name{n}x{word}" for word in range(12)) for n in range(500))
    book = Book(document("so " + " ".join(["Tam/B-PER", "Vell"] * 1000)))
    assert ask_questions(Evidence(book, listed, None), [], RULES)
    assert len(listed) < 200_000
    assert time.process_time() - started < 10
