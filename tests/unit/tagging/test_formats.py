"""Books as they come: Project Gutenberg's files, HTML, and text from a PDF."""

import pytest
from prose import PROSE, titles_of, with_prose, words_of

from context_ner.errors import UserError
from context_ner.tagging.reading.books import read_book, read_prose


def test_project_gutenbergs_licence_is_left_out_and_offsets_index_the_file(tmp_path, caplog):
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK THE SALT\r\nROAD ***"
    start, end = mark.format("START"), mark.format("END")
    text = f"By Ann\r\n{start}\r\n\r\nProduced by Tam\r\n\r\nOrla left.\r\n{end}\r\nLicence"
    (tmp_path / "a.txt").write_bytes(text.encode())
    book = read_book(tmp_path / "a.txt")
    assert (words_of(book), book.text) == ("Orla left .", text)
    assert "licence are left out" in caplog.text


def test_garbled_text_gets_a_warning_and_accents_get_none(caplog):
    read_prose("Émile’s café, «São João»", "book")
    assert not caplog.text
    read_prose("Rain.\nOrla\u00e2\u20ac\u2122s coat", "book")
    assert "book:2: the text is garbled" in caplog.text


@pytest.mark.parametrize(
    "data", [b"%PDF-1.4\nOrla", b"PK\x03\x04\x14\x00", b"\x89PNG\r\n\x1a\n\0\x01"]
)
def test_a_binary_file_is_refused_as_such(tmp_path, data):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(UserError, match=r"a\.txt: the file is binary"):
        read_book(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ('<p><span class="dropcap">O</span>rla &amp; <i>Tam</i>\'s', "Orla & Tam 's"),
        ('<p><img alt="O" src="o.png">rla<!-- Tam --><script>Tam</script>', "Orla"),
        ('<p>Orla <span class="pagenum">xii</span>Vell<sup><a href="#n">3</a></sup>', "Orla Vell"),
        (
            "<head><title>Tam</title><body><ul><li>Orla<li>Vell</ul>left<br>early",
            "Orla Vell left early",
        ),
        ('<p style="display: none">Tam<noscript>Ann</noscript><p>Orla', "Orla"),
        ('<p>Orla<aside epub:type="footnote">Tam</aside><noscript><p>Ann</noscript>', "Orla"),
        ("<p hidden>x<p>Anna left.", "Anna left ."),
        ("<h2>I</h3>Orla<![foo]> met M<sup>rs.</sup> Hale", "I Orla met Mrs. Hale"),
        ('<title/><script src="a"/><p><span class="pagenum"/>Orla', "Orla"),
        pytest.param("<div>" * 3000 + "Orla", "Orla", id="deep"),
    ],
)
def test_html_gives_the_text_that_a_browser_shows(tmp_path, page, words):
    (tmp_path / "a.html").write_text(page)
    assert words_of(read_book(tmp_path / "a.html")) == words


def test_html_is_read_in_the_encoding_that_it_declares(tmp_path):
    (page := tmp_path / "a").write_bytes(b'<html><meta charset="iso8859-1"><p>\x93\xc9mile\x94')
    assert words_of(read_book(page)) == "“ Émile ”"
    page.write_bytes(b"<html>\n<p>\xc9mile")
    with pytest.raises(UserError, match="a:2: the text is not UTF-8"):
        read_book(page)


def test_blank_lines_beside_a_tag_in_preformatted_text_end_a_paragraph(tmp_path):
    (tmp_path / "a.html").write_text("<pre>Dear <i>Orla</i>\n\n<b>Tam</b> left\nearly</pre>")
    book = read_book(tmp_path / "a.html")
    assert [book.text[slice(*span)] for span in book.paragraphs] == ["Dear Orla", "Tam left\nearly"]


def test_text_from_a_pdf_reads_like_the_same_text_without_its_pages():
    pages = [f"It rained on day {n}. Then Margaret" + f"\n\n{n}\n\n" for n in range(11, 15)]
    book = read_prose("\fTHE SALT ROAD\n\nHale came. ".join(pages), "book")
    clean = " Hale came. ".join(page.split("\n")[0] for page in pages)
    sentences = [list(map(b.tokens, b.sentences)) for b in (book, read_prose(clean, "book"))]
    assert (book.chapters, sentences[0][:-2]) == ([], sentences[1][:-1])
    chapters = read_prose(with_prose("Chapter 1") + "7\n\f" + with_prose("Chapter 2"), "book")
    assert titles_of(chapters) == ["Chapter 1", "Chapter 2"]


def test_running_feet_and_heads_that_name_the_chapter_are_passed_over():
    heads = ["Chapter 1", "CHAPTER 1. RAIN", "Chapter 2", "CHAPTER 2. SALT"]
    pages = (
        f"{head}\n\n{PROSE}\n\nSold by Finch\nPage {n} of 4\n\f" for n, head in enumerate(heads)
    )
    book = read_prose("".join(pages), "book")
    assert titles_of(book) == ["Chapter 1", "Chapter 2"]
    assert not {"Finch", "RAIN", "Page"} & set(words_of(book).split())
