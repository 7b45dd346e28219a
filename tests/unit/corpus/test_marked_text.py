"""Formats that mark entities by offsets, and datasets as they are published."""

import json
import re
import zlib
from pathlib import Path
from random import Random

import pytest
from builders import shown

from context_ner.corpus.checks import adjusted_spans
from context_ner.corpus.documents import DOCUMENTS
from context_ner.corpus.folds import DOCUMENT_NAMES, FOLDS, TEST_LIST, read_training_set
from context_ner.corpus.reading import describe, read_corpus
from context_ner.corpus.sources import corpus_checksums, fetch_corpus
from context_ner.corpus.tags import find_entities
from context_ner.errors import UserError
from context_ner.files.garbled import repair

TITLE, ABSTRACT = "Orla Finch in Vell", "She met Tam. It rained."
SENTENCES = ["Orla/B-PER Finch/I-PER in Vell/B-LOC", "She met Tam/B-PER .", "It rained ."]
PUBTATOR = f"""7|t|{TITLE}
7|a|{ABSTRACT}
7\t0\t10\tOrla Finch\tPER\tD1
7\t14\t18\tVell\tLOC
7\t27\t30\tTam\tPER\t
7\tCID\tD1\tD2
"""
TEXT = f"{TITLE}\n\n{ABSTRACT}"
SPANS = [[0, 10, "PER"], [14, 18, "LOC"], [28, 31, "PER"]]
BRAT = "T1\tPER 0 10\tOrla Finch\nT2\tLOC 14 18\tVell\nR1\tIn Arg1:T1 Arg2:T2\nT3\tPER 28 31\tTam\n"


@pytest.fixture
def read(tmp_path):
    def read(**files):
        (folder := tmp_path / "corpus").mkdir(exist_ok=True)
        for name, content in files.items():
            if isinstance(content, list):
                content = "\n".join(json.dumps(record) for record in content)
            data = content if isinstance(content, bytes) else content.encode()
            (folder / name.replace("_", ".")).write_bytes(data)
        return read_corpus(folder)

    return read


def row(text, **fields):
    tokens, tags = zip(*([*word.split("/"), "O"][:2] for word in text.split()), strict=True)
    return {"tokens": tokens, "ner_tags": tags, **fields}


@pytest.mark.parametrize(
    "files",
    [
        {"a_txt": PUBTATOR, "README_txt": "About these abstracts."},
        {"a_pubtator": "\ufeff\n" + PUBTATOR.replace("\n", "\r\n")},
        {"a_txt": PUBTATOR.replace("\n", " \n")},
        {"a_txt": TEXT, "a_ann": BRAT},
        {"a_txt": TEXT.replace("\n", "\r\n"), "a_ann": BRAT.replace("\n", "\r\n")},
        {"a_json": json.dumps([[TEXT, {"entities": SPANS}]], indent=1)},
        {
            "a_json": json.dumps(
                {"classes": ["PER"], "annotations": [[TEXT, {"entities": SPANS}], None]}
            )
        },
        {"a_jsonl": [[TEXT, {"entities": SPANS}]]},
        {
            "a_json": json.dumps(
                [
                    {
                        "text": TEXT,
                        "label": [
                            {"start": a, "end": b, "text": TEXT[a:b], "labels": [c]}
                            for a, b, c in SPANS
                        ],
                    }
                ]
            )
        },
    ],
)
def test_each_format_gives_the_same_sentences_and_a_study_copies_them(read, tmp_path, files):
    assert shown(read(**files)) == [SENTENCES]
    fetch_corpus(str(tmp_path / "corpus"), "texts", tmp_path / "copy", mirror=None)
    assert shown(read_corpus(tmp_path / "copy")) == [SENTENCES]


def test_an_edit_of_brats_text_changes_the_corpus(read, tmp_path):
    def checksums(text):
        read(a_txt=text, a_ann=BRAT)
        return corpus_checksums(str(tmp_path / "corpus"), "texts")

    assert checksums(TEXT) != checksums(f"{TEXT} Again.")


@pytest.mark.parametrize("listed", ["feature", "bare"])
def test_parquet_has_the_names_of_its_class_labels(tmp_path, listed):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    label = {"names": ["O", "B-PER"], "_type": "ClassLabel"}
    feature = {"feature": label, "_type": "List"} if listed == "feature" else [label]
    table = pyarrow.table({"tokens": [["Orla", "left"], ["Go"]], "ner_tags": [[1, 0], [0]]})
    metadata = {"huggingface": json.dumps({"info": {"features": {"ner_tags": feature}}})}
    parquet.write_table(table.replace_schema_metadata(metadata), tmp_path / "a.parquet")
    assert shown(read_corpus(tmp_path)) == [["Orla/B-PER left", "Go"]]
    parquet.write_table(table, tmp_path / "a.parquet")
    with pytest.raises(UserError, match=r"a\.parquet, row 1: the tags are numbers"):
        read_corpus(tmp_path)


def test_the_longest_of_overlapping_spans_is_kept_and_the_rest_are_counted(read):
    further = "T4\tPER 0 4\tOrla\nT5\tLOC 5 13\tFinch in\nT6\tPER 0 4;28 31\tOrla Tam\n"
    books = read(a_txt=TEXT, a_ann=BRAT + further)
    assert shown(books) == [SENTENCES]
    overlapping, with_a_gap = adjusted_spans(books)
    assert "a longer span overlaps them: 2" in overlapping
    assert "they have a gap: 1" in with_a_gap


@pytest.mark.parametrize(
    ("text", "spans", "sentence", "splits"),
    [
        (
            "민수는 부산에 갔다.",
            [[0, 2, "PER"], [4, 6, "LOC"]],
            "민수/B-PER 는 부산/B-LOC 에 갔다 .",
            2,
        ),
        ("ذهب لعمان", [[5, 9, "LOC"]], "ذهب ل عمان/B-LOC", 1),
        ("สมชายไปตลาด", [[0, 5, "PER"]], "สมชาย/B-PER ไปตลาด", 1),
        ("BRCA1-associated", [[0, 5, "GENE"]], "BRCA1/B-GENE - associated", 0),
    ],
)
def test_a_token_is_split_where_a_span_cuts_it(read, text, spans, sentence, splits):
    [book] = read(a_jsonl=[{"text": text, "label": spans}])
    assert (shown([book]), sum(book.adjusted.values())) == ([[sentence]], splits)


@pytest.mark.parametrize("shift", [0, 1])
def test_offsets_after_emoji_are_counted_as_the_file_shows(read, shift):
    records = [
        {"text": "😀😀😀😀 Tom and Ann", "label": [[5 + 4 * shift, 8 + 4 * shift, "PER"]]},
        {"text": "😀 Orla left", "label": [[2 + shift, 6 + shift, "PER"]]},
    ]
    assert shown(read(a_jsonl=records)) == [["😀 😀 😀 😀 Tom/B-PER and Ann", "😀 Orla/B-PER left"]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a_jsonl": [{"text": "😀😀😀😀 Tom and Ann", "label": [[9, 12, "PER"]]}]},
            "a.jsonl:1: .*UTF-16.*'and' or 'Tom'",
        ),
        (
            {"a_jsonl": [{"text": "Orla left.", "label": [[0, 3, "PER"]]}] * 10},
            "a.jsonl:1: .*'Orl', cuts a word",
        ),
        ({"a_txt": PUBTATOR.replace("\t27\t30", "\t23\t26")}, "a.txt:5: .*should be 'Tam'"),
        ({"a_txt": PUBTATOR.replace("\t", " ")}, "a.txt:3: this line is not PubTator"),
        ({"a_ann": BRAT}, "a.ann:1: brat's annotations need their text"),
        ({"a_spacy": zlib.compress(b"docs")}, "a.spacy:1: .*DocBin"),
        ({"a_arrow": b"\xff\xff\xff\xff\x10"}, "a.arrow:1: .*Arrow.*to_parquet"),
        ({"a_json": '[{"data": {"text": "a"}, "annotations": []}]'}, "Label Studio.*JSON-MIN"),
        (
            {"a_conll": "王小明去了北京。 -X- _ B-PER\n\n他哭了。 -X- _ O\n"},
            "a.conll:1: .*JSON-MIN",
        ),
        ({"a_conll": "Orla\tPER_1\nFinch\tPER_1\nleft\tO\n"}, "a.conll:1: 'PER_1' numbers its"),
        (
            {"a_jsonl": [row("Orla", doc_id=n) for n in (1, 2, 1)]},
            "a.jsonl:3: the document 1 goes on",
        ),
        (
            {"a_tsv": "doc_id\ttoken\ttag\nx\tOrla\tO\ny\tTam\tO\nx\tGo\tO\n"},
            "a.tsv:4: the document x",
        ),
        (
            {"a_conll": "".join(f"# doc_id = {n}\nOrla O\n\n" for n in "xyx")},
            "a.conll:7: the document x",
        ),
    ],
)
def test_what_is_ambiguous_or_unreadable_is_refused_with_its_cause(read, files, message):
    with pytest.raises(UserError, match=message):
        read(**files)


@pytest.mark.parametrize(
    ("text", "documents"),
    [
        ("Orla\tPER_B\nFinch\tPER_I\nleft\t-\n", [["Orla/B-PER Finch/I-PER left"]]),
        ("Orla\tPER-B\nFinch\tPER-I\nleft\tO\n", [["Orla/B-PER Finch/I-PER left"]]),
        (
            "# doc_id = x\nOrla O\n\n# doc_id = x\nTam O\n\n# doc_id = y\nGo O\n",
            [["Orla", "Tam"], ["Go"]],
        ),
        (
            "TOKEN\tNE\tMISC\nM\tO\t_\n.\tO\tNoSpaceAfter\nHugo\tB-pers\tEndOfLine|EndOfSentence\nOui\tO\t_\n".partition(
                "\n"
            )[2],
            [["M . Hugo/B-pers", "Oui"]],
        ),
        (
            "## 구분자 : \\t\n## 컬럼명 : CHAR\tNE_TAG\n## klue-1\t<김 수:PS> 가\n"
            "김\tB-PS\n \tI-PS\n수\tI-PS\n \tO\n가\tO\n",
            [["김/B-PS 수/I-PS 가"]],
        ),
        (
            "1\tIliad\t_\t_\t_\t_\t0\t_\t_\tNE=WORK_OF_ART_1\n2\tII\t_\t_\t_\t_\t0\t_\t_\tNE=WORK_OF_ART_1-N_2\n",
            [["Iliad/B-WORK_OF_ART II/I-WORK_OF_ART"]],
        ),
    ],
)
def test_published_dialects_of_conll_are_read(read, text, documents):
    assert shown(read(a_conll=text)) == documents


def test_rows_of_docstart_part_a_test_corpus_for_check_and_for_a_study_alike(tmp_path):
    rows = [row("-DOCSTART-"), row("Orla/B-PER left"), row("-DOCSTART-"), row("Tam/B-PER came")]
    (test := tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (train := tmp_path / "train.conll").write_text("Vell B-LOC\n")
    fetch_corpus(str(train), "texts", copy := tmp_path / "copy", None, str(test))
    assert DOCUMENT_NAMES.read(copy / TEST_LIST) == ["test-1", "test-2"]
    assert read_corpus(copy)[:2] == read_corpus(test)

    test.write_text(json.dumps(row("Orla/B-PER -DOCSTART- left")))
    with pytest.raises(UserError, match="near '-DOCSTART-'"):
        fetch_corpus(str(train), "texts", tmp_path / "other", None, str(test))


def test_training_refuses_folds_that_name_other_documents(tmp_path, stories):
    DOCUMENTS.write(documents := tmp_path / "documents.json", stories)
    FOLDS.write(folds := tmp_path / "folds.json", {"test": 0} | {s.name: 1 for s in stories})
    with pytest.raises(UserError, match="test text could reach training"):
        read_training_set(documents, folds, 0)


def test_an_opening_quote_does_not_make_a_word_garbled():
    words = ["»Über", "«Ça", "—É", "caf√©", "Ã©tÃ©", "»caf√©"]
    assert list(map(repair, words))[:5] == ["»Über", "«Ça", "—É", "café", "été"]


@pytest.mark.parametrize("seed", range(20))
def test_any_spans_give_the_same_entities_in_pubtator_and_in_brat(tmp_path, seed):
    rng = Random(seed)
    words = rng.choices(["Orla", "d'Arc", "p53", "(", "x-ray", "민수는", ".", "|", "😀"], k=30)
    text = "T " + " ".join(words)
    starts = sorted(rng.sample([m.start() for m in re.finditer(r"\S", text)][1:], 12))
    spans = [(a, b, text[a:b]) for a, b in zip(starts[::2], starts[1::2], strict=True)]
    mentions = "".join(f"1\t{a}\t{b}\t{quote}\tX\n" for a, b, quote in spans)
    (tmp_path / "p.txt").write_text(f"1|t|T\n1|a|{text[2:]}\n{mentions}")
    (tmp_path / "b.txt").write_text(text)
    (tmp_path / "b.ann").write_text("".join(f"T1\tX {a} {b}\t{quote}\n" for a, b, quote in spans))
    for file in ("p.txt", "b.ann"):
        [book] = read_corpus(tmp_path / file)
        found = [
            "".join(s.tokens[e.start : e.end])
            for s in book.sentences
            for e in find_entities(s.tags)
        ]
        assert found == [quote.replace(" ", "") for *_, quote in spans]


@pytest.mark.parametrize(
    ("part", "abstracts", "mentions"),
    [("train", 593, 5145), ("devel", 100, 787), ("test", 100, 960)],
)
def test_ncbi_has_its_published_counts(mirror, part, abstracts, mentions):
    [folder] = Path(mirror).glob(f"spyysalo/ncbi-disease/*/original-data/{part}")
    counts = describe(read_corpus(folder))
    assert (counts["documents"], sum(counts["entities"].values())) == (abstracts, mentions)
