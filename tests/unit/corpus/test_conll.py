import re
from random import Random

import pytest
from builders import LABELS
from seqeval.metrics.sequence_labeling import get_entities

from context_ner.corpus.conll import read_conll, write_conll
from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.reading import describe, read_corpus
from context_ner.corpus.tags import Entity, find_entities
from context_ner.errors import UserError

CLEAN = "Orla B-PER\nTam I-PER\nleft O\n\nVell B-LOC\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "book.conll"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_conll(path)

    return read


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "   "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("\n\n", "\n\n\n\n"),
        CLEAN.rstrip(),
        "\ufeff" + CLEAN,
        "Token Tag\n" + CLEAN,
        "\n\n" + CLEAN + "\n\n",
        "# title: Plan B-52\n# comment: \n# made by hand\n\n" + CLEAN,
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, saved):
    assert read(saved) == read(CLEAN)


def test_docstart_parts_documents(read):
    marker = "-DOCSTART- -X- -X- O\n\n"
    assert read(f"{marker}Orla NNP B-NP B-PER\n\n{marker}Vell NNP B-NP B-LOC\n") == [
        Document("book-1", (Sentence(("Orla",), ("B-PER",), ("NNP",)),)),
        Document("book-2", (Sentence(("Vell",), ("B-LOC",), ("NNP",)),)),
    ]


def test_a_hash_is_a_token_when_it_has_a_tag(read):
    counts = describe(read("# title: Salt Road\n# comment: \n\nRoom O\n# O\n9 O\n\n#Orla B-PER\n"))
    assert (counts["tokens"], counts["entities"]) == (4, {"PER": 1})


def test_tokens_may_hold_spaces(read):
    [book] = read("Port Vell\tB-LOC\n10\u00a0000\tO\n")
    assert book.sentences[0].tokens == ("Port Vell", "10\u00a0000")


@pytest.mark.parametrize(
    "tags",
    [
        "B-PER I-PER O B-LOC",
        "I-PER I-PER O I-LOC",
        "B-PER E-PER O S-LOC",
        "B-PER L-PER O U-LOC",
        "B-PER E-PER O W-LOC",
        "PER PER O LOC",
    ],
)
def test_every_scheme_gives_the_same_entities(read, tags):
    [book] = read("".join(f"word {tag}\n" for tag in tags.split()))
    assert find_entities(book.sentences[0].tags) == [Entity(0, 2, "PER"), Entity(3, 4, "LOC")]


def test_type_names_stay_whole(read):
    counts = describe(read("Orla B-PER-main\nTam B-PER-minor\n"))
    assert counts["entities"] == {"PER-main": 1, "PER-minor": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Orla B-PER\nsang\n", ":2: 'sang' has no tag"),
        (b"Orla B-PER\r\nsang O\r\ncaf\xe9 O\r\n", ":3: the text is not UTF-8"),
        (CLEAN.encode("utf-16"), ":1: the text is not UTF-8"),
        (CLEAN.encode("utf-16-le"), ":1: the text is not UTF-8"),
        pytest.param(f"Orla B-PER\n{'a' * 1001} O\n", ":2: a token is over the limit", id="token"),
        ("", ":1: the file holds no tokens"),
        ("in O\nPort Vell B-LOC\n. O\n", ":2: 3 columns"),
        ("mot classe\nOrla B-PER\n", ":1: 'classe' is not a tag"),
        ("Orla B-PER\nsang 0\n", ":2: '0' is not a tag"),
        ("Orla b-per\nsang O\n", ":1: 'b-per' is not a tag"),
        ("Orla B_PER\nsang O\n", ":1: 'B_PER' is not a tag"),
        ("B-PER Orla\nO sang\n", ":1: the tags are in the first column"),
    ],
)
def test_faults_name_the_file_the_line_and_the_cause(read, text, message):
    with pytest.raises(UserError, match=re.escape(f"book.conll{message}")):
        read(text)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.conll").open("wb") as file:
        file.truncate(101 * 10**6)
    with pytest.raises(UserError, match="limit of 100 MB"):
        read_corpus(tmp_path)


def test_a_document_past_the_limit_is_refused_where_it_passes_it(read, monkeypatch):
    monkeypatch.setattr("context_ner.corpus.line_errors.MAX_DOCUMENT_TOKENS", 4)
    assert len(read(f"{CLEAN}-DOCSTART-\n{CLEAN}")) == 2
    with pytest.raises(UserError, match=r"book\.conll:6: the document is over the limit"):
        read(CLEAN + "again O\n")


def test_two_documents_may_not_share_a_name(tmp_path):
    (tmp_path / "book.conll").write_text(CLEAN)
    (tmp_path / "book.bio").write_text(CLEAN)
    with pytest.raises(UserError, match="both give a document named book"):
        read_corpus(tmp_path)


@pytest.mark.parametrize("seed", range(30))
def test_what_is_written_is_read_back(tmp_path, seed):
    rng = Random(seed)
    words = ["#", "#Orla", "O", "B-PER", "Port Vell", "Éowyn", '"', "\u200b", "a\u2028b", ":"]

    def random_sentence():
        length = rng.randint(1, 6)
        tokens, tags = rng.choices(words, k=length), rng.choices(LABELS, k=length)
        return Sentence(tuple(tokens), tuple(tags), ("NN",) * length * (seed % 2))

    book = Document("book", tuple(random_sentence() for _ in range(rng.randint(1, 5))))
    write_conll(tmp_path / "book.conll", book)
    assert read_conll(tmp_path / "book.conll") == [book]


def test_entities_are_those_of_seqeval():
    rng = Random(0)
    for _ in range(500):
        tags = rng.choices(LABELS, k=rng.randint(1, 12))
        assert [(e.type, e.start, e.end - 1) for e in find_entities(tags)] == get_entities(tags)
