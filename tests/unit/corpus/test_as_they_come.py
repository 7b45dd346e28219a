"""Corpora in the layouts that their makers and tools give them."""

import json
import re
from random import Random

import pytest
from builders import LABELS

from context_ner.corpus.checks import long_sentences
from context_ner.corpus.conll import write_conll
from context_ner.corpus.options import Reading
from context_ner.corpus.reading import describe, read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.corpus.sources import fetch_corpus
from context_ner.errors import UserError

HIPE = "TOKEN\tNE\tSUB\tMISC\n# hipe2022:document_id = a\nOrla\tB-PER\tB-X\t_\nleft\tO\tO\tEnd\n"
LAYERS = "Orla\tNNP\tB-NP\tB-PER\tO\nleft\tVBD\tB-VP\tO\tB-LOC\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / ("book.jsonl" if text.startswith("{") else "book.conll")
        path.write_text(text)
        return read_corpus(path, reading=Reading(**options))

    return read


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("# sent_id = 1\n# text = Orla left\n1\tOrla\tB-PER\t-\t-\n2\tleft\tO\t-\t-\n", {}),
        ("1 Orla B-PER\n2 left O\n", {}),
        ("Orla B-PER _\nleft O SpaceAfter=No\n", {}),
        ("Orla B-NP B-PER\nleft B-VP O\n", {}),
        ("Orla\tO\tB-PER\nleft\tO\tO\n", {}),
        ("B-PER\tOrla\nO\tleft\n", {"token_column": "2", "tag_column": "1"}),
        (LAYERS, {"tag_column": "4"}),
        (HIPE, {"tag_column": "NE"}),
        ("id word tag\n7 Orla B-PER\n8 left O\n", {"token_column": "word", "tag_column": "tag"}),
        ("Orla\t0\t4\tB-PER\nleft\t5\t9\tO\n", {}),
        ("s1_t1\tOrla\tB-PER\ns1_t2\tleft\tO\n", {}),
        ("Sentence #\tWord\tTag\nSentence: 1\tOrla\tB-PER\n\tleft\tO\n", {}),
        ("0\t4\tOrla\tB-PER\n5\t9\tleft\tO\n", {}),
        ("Orla\tOrla\tB-PER\nleft\tleave\tO\n", {}),
        ("\twords\tlabels\n0\tOrla\tB-PER\n1\tleft\tO\n", {}),
        ("Orla 1\nleft 0\n", {"tag_names": ("O", "B-PER")}),
        ('{"id": "0", "tokens": ["Orla", "left"], "ner_tags": ["B-PER", "O"]}\n\n', {}),
        ('{"tokens": ["Orla", "left"], "ner_tags": [1, 0]}', {"tag_names": ("O", "B-PER")}),
        ('{"w": ["Orla", "left"], "t": ["S-PER", "O"]}', {"token_column": "w", "tag_column": "t"}),
    ],
)
def test_each_layout_gives_the_same_sentence(read, text, options):
    [book] = read(text, **options)
    assert [(s.tokens, s.tags[1:], s.tags[0][1:]) for s in book.sentences] == [
        (("Orla", "left"), ("O",), "-PER")
    ]
    assert book.sentences[0].pos == (("NNP", "VBD") if text == LAYERS else ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Orla\tB-PER\nleft\tO\nVell\tB-LOC,B-ORG\n", ":3: 'B-LOC,B-ORG' holds several tags"),
        ("left O\nVell B-LOC|I-ORG\n", ":2: 'B-LOC|I-ORG' holds several tags"),
        (LAYERS, ":1: columns 4 and 5 hold layers of tags. Choose one with `tag_column`"),
        ("Orla\tB-PER\tO\t\nsang\tO\tO\t\n", ":1: columns 2 and 3 hold layers"),
        ("to X O O\nin X O O\nVell X LOC ORG\n", ":3: columns 3 and 4 hold layers"),
        ("O\tO\nB-PER\tOrla\nO\tcome\n", ":1: the tags are in the first column"),
        ("O\tO\nPER\tOrla\nO\tcome\n", ":1: the tags are in the first column"),
        ("TOKEN\tNE\tMISC\nOrla\tB-PER\t_\nleft\tO\t_\n", ":1: 'NE' is not a tag"),
        ("Orla\tNNP\tB-PER\n\tSP\tO\nleft\tVB\tO\n", ":2: the token is empty"),
        ("Orla -X- _ B-Main character", ":1: a type cannot hold a space"),
        ("left O\nOrla B-Main character\nhome O\n", ":2: a type cannot hold a space"),
        ("left\tO\nOrla\tB-Main character\n", ":2: a type cannot hold a space"),
        ("Orla 1\nleft 0\n", ":1: the tags are numbers"),
        ('{"tokens": ["Orla"], "ner_tags": [1]}\n' * 3, ":1: the tags are numbers"),
        ('{"tokens": ["a"], "tags": ["O"]}\n{"tokens": ["a"], "tags": []}', ":2: 1 tokens have 0"),
        ('{"tokens": ["a", ""], "tags": ["O", "O"]}', ":1: the token is empty"),
        ('{"tokens": ["\\ud800"], "tags": ["O"]}', ":1: the token '\\ud800' is not text"),
        ('{"tokens": ["a"], "fine": ["O"]}', ":1: set `tag_column`"),
        ('{\n "tokens": []\n}', ":1: the line is not one JSON object"),
        ("".join(f"w 0x{n}\n" for n in range(99)) + "w O\n", ":1: '0x0' is not a tag"),
    ],
)
def test_what_is_unclear_is_refused_once_with_its_cause(read, text, message):
    with pytest.raises(UserError, match=re.escape(message)) as refusal:
        read(text)
    assert "\n" not in str(refusal.value)


def sentences_of(books):
    return [[" ".join(s.tokens) for s in split_sentences(book).sentences] for book in books]


@pytest.mark.parametrize(
    "rows",
    [
        "sentence_id words labels,0 Orla B-PER,0 ! O,0 Go O,1 Vell B-LOC",
        "word tag Sent,Orla B-PER a,! O a,Go O a,Vell B-LOC b",
        "words labels sentence_id,Orla B-PER 0,,! O 0,Go O 0,Vell B-LOC 1",
        '"sentence_id" "words" "labels",0 "Orla" "B-PER",0 "!" "O",0 "Go" "O",1 "Vell" "B-LOC"',
        "7 Orla B-PER,7 ! O,7 Go O,8 Vell B-LOC",
        "s7 Orla B-PER,s7 ! O,s7 Go O,s8 Vell B-LOC",
        "1 Orla B-PER,2 ! O,3 Go O,1 Vell B-LOC",
    ],
)
def test_a_column_of_ids_marks_sentences(read, rows):
    text = rows.replace(" ", "\t").replace(",", "\n")
    assert sentences_of(read(text)) == [["Orla ! Go", "Vell"]]


def test_a_column_of_ids_marks_documents(read):
    books = read("doc_id sentence_id token tag\na 0 Orla B-PER\nb 0 Vell B-LOC\nb 1 Go O\n")
    assert sentences_of(books) == [["Orla"], ["Vell", "Go"]]


@pytest.mark.parametrize(
    "text",
    [
        "# newdoc\nOrla\tB-PER\n!\tO\nGo\tO\n\n# newdoc\nVell\tB-LOC\n\nSo\tO\n",
        "# sent_id = 1\nOrla\tB-PER\n!\tO\nGo\tO\n",
        '{"doc_id": 1, "tokens": ["Orla", "!", "Go"], "tags": ["O", "O", "O"]}\n'
        + '{"doc_id": 2, "tokens": ["So"], "tags": ["O"]}\n' * 2,
    ],
)
def test_a_document_of_one_marked_sentence_stays_one_through_a_study(read, tmp_path, text):
    write_conll(copy := tmp_path / "corrected.conll", first := read(text)[0])
    assert sentences_of([first, *read_corpus(copy)]) == [["Orla ! Go"]] * 2


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("Orla B-PER\nde M-PER\nVell E-PER\n", {"PER": 1}),
        ("Orla B\nFinch I\n", {"ENTITY": 1}),
        ("Orla S\nand O\nTam B\nde M\nVell E\n", {"ENTITY": 2}),
        ('{"tokens": ["Orla", "Finch", "left"], "tags": ["B", "I", "O"]}', {"ENTITY": 1}),
    ],
)
def test_tags_may_have_a_middle_or_no_type(read, text, entities):
    assert describe(read(text))["entities"] == entities


@pytest.mark.parametrize("suffix", [".txt", ".conll2003", ".conll.txt", ".bmes"])
def test_a_folder_of_splits_is_read_without_what_lies_beside_them(tmp_path, suffix):
    for name in ("train", "dev", "test"):
        (tmp_path / f"{name}{suffix}").write_text("# a note\nOrla B-PER _\nleft O _\n")
    (tmp_path / "README.txt").write_text("Tagged in May.\nSee the paper.\n")
    (tmp_path / "labels.txt").write_text("O\nB-PER\n")
    (tmp_path / "info.json").write_text("{}")
    assert describe(read_corpus(tmp_path))["entities"] == {"PER": 3}


def test_a_long_list_of_errors_is_cut_short(read):
    with pytest.raises(UserError) as refusal:
        read("Orla B-PER\nto O\nleft\n" * 500)
    assert len(refusal.value.lines) == 21
    assert refusal.value.lines[-1].endswith("480 more lines have errors.")


@pytest.mark.parametrize("tags", ["I E I E", "I L I L", "E E", "S I", "B E E"])
def test_a_closing_tag_ends_its_entity(read, tags):
    books = read("".join(f"Orla {prefix}-PER\n" for prefix in tags.split()))
    assert describe(books)["entities"] == {"PER": 2}


@pytest.mark.parametrize("mark", ["# newdoc id = a", "# newdoc", "# newdoc_id = 7", "# doc_id: a"])
def test_a_comment_can_open_a_document(read, mark):
    other = mark.replace("a", "b").replace("7", "8")
    assert len(read(f"{mark}\nOrla\tB-PER\n\n{other}\n# sent_id = 2\nVell\tB-LOC\n")) == 2


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("Mr. O\nOrla B-PER\nleft O\n. O\n", "blank lines"),
        ("Mr. O\nOrla O\nleft. O\n", "attached to words"),
    ],
)
def test_overlong_sentences_are_warned_of_and_can_be_split(read, sentence, cause):
    text = f"{sentence * 150}\n" * 2
    [warning] = long_sentences(list(map(split_sentences, read(text))))
    assert cause in warning
    assert "split_sentences: true" in warning
    assert describe(read(text, split_sentences=True))["sentences"] == 300


@pytest.mark.parametrize("seed", range(10))
def test_a_study_gets_from_jsonl_what_check_reads(tmp_path, seed):
    rng = Random(seed)
    words = ["#", "O", "7", "Port Vell", "Éowyn", '"', "B-PER", "newdoc"]
    records = [
        {"doc_id": n // 3, "tokens": rng.choices(words, k=4), "ner_tags": rng.choices(LABELS, k=4)}
        for n in range(rng.randint(2, 9))
    ]
    (tmp_path / "train.jsonl").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "dataset_info.json").write_text("{}")
    fetch_corpus(str(tmp_path), "texts", tmp_path / "copy", mirror=None)
    assert read_corpus(tmp_path / "copy") == read_corpus(tmp_path)
    assert describe(read_corpus(tmp_path))["tokens"] == 4 * len(records)
