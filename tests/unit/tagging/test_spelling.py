import pytest

from context_ner.tagging.reading.books import read_prose
from context_ner.tagging.reading.spelling import plain_spelling


def spelled(text):
    book = read_prose(text, "book")
    sentences = plain_spelling([book.tokens(spans) for spans in book.documents[0]])
    return " ".join(word for words in sentences for word in words)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("Mar\u00adgaret met Cli\ufb00ord", "Margaret met Clifford"),
        ("Mar\u00ad\ngaret met Lloyd-\r\nThorne", "Margaret met Lloyd-Thorne"),
        (
            "So Mar-\ngaret saw a half-\nmoon, a half-moon",
            "So Margaret saw a half-moon, a half-moon",
        ),
        ("Margaret\u02bcs coat, O\u2019Shea\u00b4s hat", "Margaret's coat, O'Shea's hat"),
        ("Anne Lloyd\u2011Thorne", "Anne Lloyd-Thorne"),
        ("MR. THORNE did not stay.", "Mr. Thorne did not stay."),
        ("MARGARET. Where is he?\n\nTAM: Here.", "Margaret. Where is he?\n\nTam: Here."),
        ("It was MCRAE, the young McRae.", "It was McRae, the young McRae."),
        ("I saw MARGARET HALE AND HER AUNT", "I saw Margaret Hale and her Aunt"),
    ],
)
def test_a_text_reads_as_its_plain_spelling_does(typed, plain):
    assert spelled(typed) == spelled(plain)


def test_acronyms_and_numerals_keep_their_capitals():
    text = "Henry VIII told us of NATO , the U.S.A. and the US ."
    assert spelled(text) == text
