import pytest
from builders import document, marked
from transformers import AutoModelForTokenClassification, AutoTokenizer

from context_ner.correction.applying_edits import settle
from context_ner.correction.book import Book
from context_ner.correction.evidence import Evidence
from context_ner.correction.normalisation import FORM_RULES, Form, normalise_form
from context_ner.correction.questions import ask_questions
from context_ner.correction.ranking import rank
from context_ner.correction.rules import RULES
from context_ner.errors import UserError
from context_ner.names.variants import name_variants, read_character_list
from context_ner.recognizer.second_opinion import ask_model

LISTED = name_variants([("Mr", "Anselm", "Pike"), ("Will", "Arden")])


def corrected(rule, *texts, listed=LISTED, model=None):
    """`model` gives the type that a model is sure of for each word that it knows."""
    book = Book(document(*texts))
    opinions = model and {
        i: {f"B-{model[w]}": 0.99} for i, w in enumerate(book.words) if w in model
    }
    questions = ask_questions(Evidence(book, listed, opinions), [rule], [])
    return marked(settle(book, questions, []).book)


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        (
            "untagged_character",
            "Pike met Mr. Pike and Mr Brown",
            "[Pike] met [Mr. Pike] and Mr Brown",
        ),
        ("untagged_character", "signed ANSELM PIKE", "signed [ANSELM PIKE]"),
        ("untagged_character", "ask Captain Pike", "ask [Captain Pike]"),
        ("untagged_character", "Mr/B-PER Pike left", "[Mr Pike] left"),
        ("untagged_character", "Will it do ? It will .", "Will it do ? It will ."),
        ("untagged_character", "a pike at Pike/B-LOC", "a pike at [Pike LOC]"),
        ("inconsistent_name", "in Vell/B-LOC , dear Vell", "in [Vell LOC] , dear [Vell LOC]"),
        ("inconsistent_name", "the cook/B-PER , a cook", "the [cook] , a cook"),
        ("inconsistent_type", "Tam/B-PER , Tam/B-PER , Tam/B-LOC", "[Tam] , [Tam] , [Tam]"),
        ("family_name", "all the Ardens came", "all the [Ardens] came"),
        ("partial_name", "said Miss Orla/B-PER", "said [Miss Orla]"),
        ("partial_name", "said Dr . Pell/B-PER", "said [Dr . Pell]"),
        ("partial_name", "Monsieur de Vell/B-PER", "[Monsieur de Vell]"),
        ("partial_name", "Tam/B-PER the Bold rode", "[Tam the Bold] rode"),
        ("partial_name", "I miss Tam/B-PER", "I miss [Tam]"),
        ("partial_name", "give Tam/B-PER Orla/B-PER", "give [Tam] [Orla]"),
        ("unlisted_person", "Tam/B-PER and Lord/B-PER Pike/I-PER", "Tam and [Lord Pike]"),
        (
            "uncapitalised_person",
            "a cook/B-PER , d'Arc/B-PER , 王/B-PER",
            "a cook , [d'Arc] , [王]",
        ),
        ("untagged_capital", "Then I saw Big Tam", "Then I saw [Big Tam]"),
    ],
)
def test_rule(rule, text, expected):
    assert corrected(rule, text) == expected


@pytest.mark.parametrize("opener", ['"', "``", "“", "„", "«", "»", "—", "–", "…"])
def test_a_capital_that_opens_speech_is_no_name(opener):
    text = f"she said {opener} Come to Tam"
    assert corrected("untagged_capital", text) == f"she said {opener} Come to [Tam]"


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("model_person", "[Lady Orla] left Port Vell for [Mr Tam] and [Ansty]"),
        ("model_place", "Lady Orla left [Port Vell LOC] for [Mr Tam] and [Ansty]"),
        ("model_disagreement", "Lady Orla left Port Vell for [Mr Tam] and [Ansty LOC]"),
    ],
)
def test_model_rules_allow_for_titles(rule, expected):
    text = "Lady Orla left Port Vell for Mr/B-PER Tam/I-PER and Ansty/B-PER"
    model = {"Orla": "PER", "Tam": "PER", "Port": "LOC", "Vell": "LOC", "Ansty": "LOC"}
    assert corrected(rule, text, model=model) == expected
    assert corrected(rule, text) == marked(Book(document(text)))


def test_no_name_crosses_a_sentence_break():
    assert corrected("untagged_character", "yes Sir", "Pike left") == "yes Sir [Pike] left"


def test_without_a_list_nobody_is_unlisted():
    assert corrected("unlisted_person", "Tam/B-PER", listed=set()) == "[Tam]"


def test_a_list_as_people_type_it(tmp_path):
    path = tmp_path / "book.characters"
    path.write_bytes("\ufeffal’Meara \r\n\r\nal’Meara\r\n".encode())
    listed = name_variants(read_character_list(path))
    assert corrected("untagged_character", "al'Meara spoke", listed=listed) == "[al'Meara] spoke"


def test_a_list_with_more_than_a_name_on_a_line_is_refused(tmp_path):
    (tmp_path / "book.characters").write_text("Orla,\nPike, Anselm\n")
    with pytest.raises(UserError, match=r"book\.characters:2: a comma"):
        read_character_list(tmp_path / "book.characters")


def test_mentions_are_grouped_and_the_most_useful_question_leads():
    book = Book(document("on Monday Tam/B-PER saw Pike , and Pike saw Arden"))
    questions = rank(ask_questions(Evidence(book, LISTED, None), [], RULES), [book])
    asked = [(book.text(q.spans[0].start, q.spans[0].end), len(q.spans)) for q in questions]
    assert asked[:2] == [("Pike", 2), ("Arden", 1)]
    assert settle(book, questions, []).changes == []


def test_the_form_is_mended_and_each_change_logged():
    raw = document("dâ€™Artagnan/I-PERSON met Éowyn/B-PER in May/B-DATE")
    book, changes = normalise_form(raw, Form(list(FORM_RULES), {"PERSON": "PER", "DATE": "O"}))
    assert book.document.sentences[0].tokens[::2] == ("d’Artagnan", "Éowyn", "May")
    assert book.tags == ("B-PER", "O", "B-PER", "O", "O")
    assert [(c.token, c.rule, c.old, c.new) for c in changes] == [
        (0, "garbled_text", "dâ€™Artagnan", "d’Artagnan"),
        (0, "io_to_bio", "I-PERSON", "B-PERSON"),
        (0, "type_names", "B-PERSON", "B-PER"),
        (4, "type_names", "B-DATE", "O"),
    ]


def test_the_form_is_left_alone_unless_asked():
    raw = document("dâ€™Artagnan/I-PER")
    assert normalise_form(raw, Form([], {"PERSON": "PER"})) == (Book(raw), [])


def test_a_models_opinion_of_each_word_is_that_of_its_first_piece(trained, tmp_path):
    words = ["Orla", "had", "not", "thought", "of", "Vell"]
    # The long sentence is read in windows, and the short one after it must still line up.
    opinions = ask_model(trained, [document("the " * 700, " ".join(words))], tmp_path)["book"]
    model = AutoModelForTokenClassification.from_pretrained(trained)
    encoded = AutoTokenizer.from_pretrained(trained)(
        words, is_split_into_words=True, return_tensors="pt"
    )
    probabilities = model(**encoded).logits[0].softmax(-1)
    for word in range(len(words)):
        not_o = 1 - probabilities[encoded.word_to_tokens(word).start, 0].item()
        assert sum(opinions.get(700 + word, {}).values()) == pytest.approx(not_o, abs=0.03)
    assert sum(opinions[700].values()) > 0.5
