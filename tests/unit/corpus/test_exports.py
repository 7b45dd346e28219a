"""CoNLL-U, and what annotation tools export."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from builders import shown

from context_ner.corpus.checks import untagged_documents
from context_ner.corpus.options import Reading
from context_ner.corpus.reading import describe, read_corpus
from context_ner.corpus.sources import fetch_corpus
from context_ner.corpus.tags import find_entities
from context_ner.errors import UserError

CONLLU = """# sent_id = 1
# text = Orla vient du Vell
1 Orla Orla PROPN _ _ 2 nsubj _ NE=B-PER|SpaceAfter=No
2 vient venir VERB _ Mood=Ind 0 root _ NE=O
2.1 vient venir VERB _ _ _ _ 0:root _
3-4 du _ _ _ _ _ _ _ _
3 de de ADP _ _ 5 case _ _
4 le le DET _ _ 5 det _ SpaceAfter=No
5 Vell Vell PROPN _ _ 2 obl _ Gloss=x|NE=B-LOC
"""
CONLLU = re.sub(r"(?m)^\d.*", lambda row: row[0].replace(" ", "\t"), CONLLU)
TEXT = "Orla left Vell."
WORDS = [{"text": m[0], "start": m.start(), "end": m.end()} for m in re.finditer(r"\w+|\.", TEXT)]


@pytest.fixture
def read(tmp_path):
    def read(*lines, name="book.jsonl", **options):
        text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / name).write_text(text)
        return read_corpus(tmp_path, reading=Reading(**options))

    return read


@pytest.mark.parametrize("key", ["NE", "NER", "name", "ner", "Mine"])
def test_conllu_gives_its_words_tags_and_parts_of_speech(read, key):
    text = CONLLU.replace("NE=", f"{key}=")
    books = read(text, name="book.conllu", tag_column=key if key == "Mine" else None)
    assert shown(books) == [["Orla/B-PER vient de le Vell/B-LOC"]]
    assert books[0].sentences[0].pos == ("PROPN", "VERB", "ADP", "DET", "PROPN")


def test_the_tag_of_a_range_is_that_of_its_words(read):
    text = CONLLU.replace("_\n3\t", "NE=B-LOC\n3\t").replace("|NE=B-LOC", "|NE=I-LOC")
    assert shown(read(text, name="a.conllu")) == [["Orla/B-PER vient de/B-LOC le/I-LOC Vell/I-LOC"]]


def test_numbered_entities_and_labels_that_are_tags_are_no_types(read, tmp_path):
    text = CONLLU.replace("B-PER", "PER_1").replace("NE=O", "NE=PER_1").replace("B-LOC", "PER_2")
    assert shown(read(text, name="a.conllu")) == [["Orla/B-PER vient/I-PER de le Vell/B-PER"]]
    spans = [[0, 4, "B-PER"], [5, 14, "I-PER"]]
    (tmp_path / "a.conllu").unlink()
    [book] = read({"text": TEXT, "label": spans})
    assert book.sentences[0].tags == ("B-PER", "I-PER", "I-PER", "O")


def test_documents_that_were_never_annotated_are_pointed_out(read):
    text = f"{TEXT} " * 10
    done = {"text": text, "label": [[n, n + 4, "PER"] for n in range(0, len(text), 16)]}
    [warning] = untagged_documents(read(done, {"text": text, "label": []}, {"text": "Go. Now."}))
    assert warning.startswith("1 of the documents, such as book-2, have no entity")


def test_conllu_plus_has_its_tags_in_a_further_column(read):
    tags = iter(["B-PER", "O", "_", "_", "O", "O", "B-LOC"])
    text = re.sub(r"(?m)^\d.*", lambda row: f"{row[0]}\t{next(tags)}", CONLLU)
    assert shown(read(text, name="book.conllup")) == [["Orla/B-PER vient de le Vell/B-LOC"]]


@pytest.mark.parametrize(
    "fields",
    [
        {"label": [[0, 4, "PER"]], "Comments": []},
        {"labels": [[0, 5, "PER"], [0, 5, "PER"]]},
        {"entities": [{"id": 1, "label": "PER", "start_offset": 0, "end_offset": 4}], "label": []},
        {"spans": [{"start": 0, "end": 4, "label": "PER"}]},
        {"spans": [{"start": 0, "end": 4, "label": "PER"}], "tokens": WORDS, "answer": "accept"},
    ],
)
def test_spans_of_characters_become_tags(read, fields):
    ignored = {"text": "Never mind.", "answer": "ignore"}
    books = read({"text": TEXT, **fields}, ignored, {"text": "It rained."})
    assert shown(books) == [["Orla/B-PER left Vell .", "It rained ."]]


def test_a_line_of_several_sentences_is_a_document(read):
    text = 'Mr. J. Hale\'s Vell-based firm sank. "Go!" he said.\n\nThe end'
    books = read(
        {"text": text, "label": [[7, 11, "Main character"], [14, 18, "LOC"]]},
        {"text": "奥拉走了。她哭了。", "label": [[0, 2, "PER"]]},
    )
    assert shown(books) == [
        [
            "Mr. J . Hale/B-Main_character 's Vell/B-LOC - based firm sank .",
            '" Go ! " he said .',
            "The end",
        ],
        ["奥/B-PER 拉/I-PER 走 了 。", "她 哭 了 。"],
    ]


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([[10, 99, "LOC"]], "the span 10 to 99 does not lie within the text's 15 characters"),
        ([[4, 5, "LOC"]], "the span 4 to 5 holds no token"),
        (["positive"], "'positive' is not a span"),
    ],
)
def test_a_faulty_span_is_refused_with_its_line(read, spans, message):
    with pytest.raises(UserError, match=re.escape(f"book.jsonl:2: {message}")):
        read({"text": TEXT, "label": []}, {"text": TEXT, "label": spans})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n\n1-1\t0-4\tOrla\tPER\n", "WebAnno.*CoNLL 2002"),
        ("a.txt", "\nOrla|NNP|B-PER left|VBD|O\n" * 9, "WikiNER.*CoNLL"),
        ("a.conll", "token,tag\nOrla,B-PER\nleft,O\n", "CSV.*tabs"),
        ("a.conllu", CONLLU.replace("NE=", "Mine="), "CoNLL-U.*gloss, mine, spaceafter"),
        ("a.jsonl", '{"text": "Orla", "marks": [[0, 4, "PER"]]}', "no line has tags.*marks"),
    ],
)
def test_what_is_not_read_gets_one_message_that_names_it(read, name, text, message):
    with pytest.raises(UserError, match=rf"{name}:\d: .*{message}") as refusal:
        read(text, name=name)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("seed", range(20))
def test_any_spans_of_whole_words_reach_a_study_as_they_were_marked(read, tmp_path, seed):
    rng = Random(seed)
    words = [
        "Orla",
        "d'Arc",
        "Éowyn",
        "e\u0301",
        "Mr.",
        "left",
        "#",
        "!",
        ".",
        '"',
        "😀",
        "O",
        "3.5",
    ]
    records, marked = [], []
    for _ in range(rng.randint(1, 5)):
        text, spans = "", []
        for _ in range(rng.randint(1, 12)):
            part = " ".join(rng.choices(words, k=rng.randint(1, 3)))
            if rng.random() < 0.4:
                spans.append([len(text), len(text + part), rng.choice(["PER", "LOC"])])
                marked.append((part.replace(" ", ""), spans[-1][2]))
            text += part + rng.choice([" ", "\n", "\r\n\r\n", "\xa0"])
        records.append({"text": text, "label": rng.sample(spans, len(spans))})
    books = read(*records)
    sentences = [sentence for book in books for sentence in book.sentences]
    found = [
        ("".join(s.tokens[e.start : e.end]), e.type)
        for s in sentences
        for e in find_entities(s.tags)
    ]
    assert found == marked
    fetch_corpus(str(tmp_path), "texts", tmp_path / "copy", mirror=None)
    assert shown(read_corpus(tmp_path / "copy")) == shown(books)


@pytest.mark.parametrize(
    ("pattern", "documents", "tokens"),
    [
        ("obtic-*/*/*/ner/*", 7, 1_322_011),
        ("juand-r/*/*/data/wikigold/*/data/*", 145, 39_007),
        ("juand-r/*/*/data/SEC-filings/*/data/*/*", 8, 54_256),
    ],
)
def test_public_corpora_are_read_as_they_come(mirror, tmp_path, pattern, documents, tokens):
    for file in Path(mirror).glob(pattern):
        (tmp_path / file.name).symlink_to(file)
    counts = describe(read_corpus(tmp_path))
    assert (counts["documents"], counts["tokens"]) == (documents, tokens)
    assert counts["entities"].keys() == {"PER", "LOC", "ORG", "MISC"}
