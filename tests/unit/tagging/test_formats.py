"""Books as they come: their chapters, Project Gutenberg's files, HTML and EPUB."""

import shutil
import time
import zipfile
from pathlib import Path
from random import Random

import pytest

from context_ner.errors import UserError
from context_ner.tagging.reading.books import read_book, read_prose

PROSE = "She woke early, and went out."


def words_of(book):
    return " ".join(token for spans in book.documents[0] for token in book.tokens(spans))


def titles_of(book):
    return [chapter.title for chapter in book.chapters]


def with_prose(*headings):
    return "".join(f"{heading}\n\n{PROSE}\n\n" for heading in headings)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (
            "Contents\nChapter 1\nChapter 2\n\n" + with_prose("Chapter 1", "Chapter 2"),
            ["Chapter 1", "Chapter 2"],
        ),
        (
            "Chapter I. Rain . . . 3\n\nChapter II. Salt . . . 9\n\nTo my aunt, who waited.\n\n"
            + with_prose("CHAPTER I\n\nRain", "CHAPTER II\nSalt"),
            ["CHAPTER I: Rain", "CHAPTER II: Salt"],
        ),
        (
            with_prose("Chapter Nineteen", "XX", "Chapter Twenty-One", "## Chapter 22", "EPILOGUE"),
            ["Chapter Nineteen", "XX", "Chapter Twenty-One", "Chapter 22", "EPILOGUE"],
        ),
        (
            with_prose("VOLUME I\n\nCHAPTER I", "VOLUME II\n\nCHAPTER I"),
            ["VOLUME I, CHAPTER I", "VOLUME II, CHAPTER I"],
        ),
        ("# The Salt Road\n\n" + with_prose("## Rain", "### A note", "## Salt"), ["Rain", "Salt"]),
        (with_prose("1", "2."), ["1", "2."]),
        (with_prose("— 1 —", "— 2 —"), ["1", "2"]),
        (with_prose("Rain\n----", "Salt\n----"), ["Rain", "Salt"]),
        (with_prose("Chapter 1", "I", "II", "Chapter 2", "I"), ["Chapter 1", "Chapter 2"]),
        ("She had just finished\nBook Two.\nThen she slept.", []),
        ("Chapter 2 was the one that she liked best, and\nOrla did too.", []),
        ("She woke, and\n\n12\n\nwent out.\n\n13\n\nIt rained.", []),
        *(
            (with_prose(*titles), [" ".join(title.split()) for title in titles])
            for titles in (
                ["2. Where the road went", "3. What the tide brought", "4. Home"],
                ["1  The Salt Road", "2  Rain"],
                ["Chapitre premier", "Chapitre II"],
                ["Erstes Kapitel", "Zweites Kapitel"],
                ["One", "Two", "Three"],
                ["ERSTES KAPITEL", "ZWEITES KAPITEL. Salz"],
                ["Chapitre premier", "Chapitre deux", "Chapitre trois"],
                ["CHAPTER I.", "CHAPTER II. in which all ends well"],
                ["Letter 1", "Letter 2", "Chapter 1", "Chapter 2"],
            )
        ),
        (
            with_prose("PREFACE", *(f"Chapter {n}" for n in range(1, 7))),
            [f"Chapter {n}" for n in range(1, 7)],
        ),
        (
            with_prose("TALE I. RAIN\n\nI.", "II.", "III.", "II. SALT", "III. WIND"),
            ["TALE I. RAIN", "II. SALT", "III. WIND"],
        ),
        (
            "Contents\n\nRain\n\nThe Slat Roads Home\n\nWind\n\n"
            + with_prose("RAIN", "THE SALT ROADS HOME", "A Sign", "WIND"),
            ["RAIN", "THE SALT ROADS HOME", "WIND"],
        ),
        (
            "She wrote a list.\n\n1. Eggs\n\n2. Salt\n\n3. Tea\n\n"
            + with_prose("Chapter 1", "Chapter 2"),
            ["Chapter 1", "Chapter 2"],
        ),
        (with_prose("1984 was a bad year", "3 Men came"), []),
    ],
)
def test_chapters(text, titles):
    book = read_prose(text, "book")
    assert titles_of(book) == titles
    assert {chapter.start for chapter in book.chapters} <= {start for start, _ in book.paragraphs}


def test_a_title_below_a_chapters_number_is_a_heading_too():
    book = read_prose(with_prose("CHAPTER I.\nOrla Arrives"), "book")
    assert book.headings == [0, len("CHAPTER I.\n")]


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


def test_htmls_headings_are_its_chapters(tmp_path):
    chapters = (
        f"<h2>Rain<br>and wind</h2><p>{PROSE}<h3>A note</h3><p>{PROSE}<h2>Salt</h2><p>{PROSE}"
    )
    (tmp_path / "a.html").write_text(f"<h1>The Road</h1><p>A story by my aunt.</p>{chapters}")
    assert titles_of(read_book(tmp_path / "a.html")) == ["Rain and wind", "Salt"]


CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
<rootfile full-path="book/package.opf"/></rootfiles></container>"""
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf"><manifest>
<item id="b" href="text/a.xhtml"/><item id="a" href="text/part%20one.xhtml"/>
<item id="nav" href="nav.xhtml" properties="nav"/>
<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
</manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>"""
XHTML = '<?xml version="1.0"?><html><head><title/></head><body>{}</body></html>'
ENTRIES = {"text/part%20one.xhtml": "Rain", "text/a.xhtml": "Salt", "text/a.xhtml#end": "Home"}
NAV = "<nav>" + "".join(f'<a href="{to}">{title}</a>' for to, title in ENTRIES.items()) + "</nav>"
POINT = '<navPoint><navLabel><text>{1}</text></navLabel><content src="{0}"/></navPoint>'
NCX = "<ncx>" + "".join(POINT.format(*entry) for entry in ENTRIES.items()) + "</ncx>"


WITH_A_PICTURE = PACKAGE.replace("<spine>", '<spine><itemref idref="map"/>').replace(
    "<manifest>", '<manifest><item id="map" href="map.png" media-type="image/png"/>'
)
SEA = XHTML.format("<h1>Sea</h1><p>Tam ran.</p><p>{}Ann sat.</p>{}")
AT_A_PAGE_BREAK = SEA.format('<span epub:type="pagebreak" id="end">9</span>', "")
WITH_A_COLOPHON = SEA.format(
    "", '<section epub:type="colophon"><h1>End</h1>Set by Finch.</section>'
)


def encryption(file):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{file}"/></encryption>'}


@pytest.fixture
def epub(tmp_path):
    def read(changes):
        files = {
            "META-INF/container.xml": CONTAINER,
            "book/package.opf": PACKAGE,
            "book/text/a.xhtml": XHTML.format(
                '<h1>Sea</h1><p>Tam ran.</p><p id="end">Ann sat.</p>'
            ),
            "book/text/part one.xhtml": XHTML.format("<h1>Wind</h1><p>Orla left.</p>"),
        }
        with zipfile.ZipFile(tmp_path / "a.epub", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in (files | changes).items():
                if text is not None:
                    archive.writestr(name, text)
        return read_book(tmp_path / "a.epub")

    return read


@pytest.mark.parametrize(
    ("files", "titles"),
    [
        ({}, ["Wind", "Sea"]),
        (encryption("book/serif.otf"), ["Wind", "Sea"]),
        ({"book/nav.xhtml": NAV}, ["Rain", "Salt", "Home"]),
        ({"book/toc.ncx": NCX}, ["Rain", "Salt", "Home"]),
        ({"book/toc.ncx": NCX.replace("Rain", "Rain&nbsp;& Co")}, ["Rain & Co", "Salt", "Home"]),
        (encryption("book/Fonts/x.dat"), ["Wind", "Sea"]),
        ({"book/package.opf": WITH_A_PICTURE, "book/map.png": b"\x89PNG\xff"}, ["Wind", "Sea"]),
        ({"book/nav.xhtml": NAV, "book/text/a.xhtml": AT_A_PAGE_BREAK}, ["Rain", "Salt", "Home"]),
        ({"book/text/a.xhtml": WITH_A_COLOPHON}, ["Wind", "Sea"]),
    ],
)
def test_an_epub_is_read_in_order_with_its_chapters(epub, files, titles):
    book = epub(files)
    assert (words_of(book), titles_of(book)) == ("Wind Orla left . Sea Tam ran . Ann sat .", titles)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"book/text/a.xhtml": None}, "it lacks book/text/a.xhtml"),
        ({"book/package.opf": "<package"}, "damaged: book/package.opf"),
        (encryption("book/text/part%20one.xhtml"), "protected by DRM"),
        ({"book/text/a.xhtml": "<p>a" * 8_000_000}, "over the limit of 30 MB when unpacked"),
    ],
)
def test_an_epub_that_cannot_be_read_is_refused_quickly(epub, files, message):
    started = time.process_time()
    with pytest.raises(UserError, match=message):
        epub(files)
    assert time.process_time() - started < 5


def test_an_epub_may_be_a_folder_or_that_folder_zipped(epub, tmp_path):
    book = epub({"book/nav.xhtml": NAV})
    shutil.unpack_archive(tmp_path / "a.epub", tmp_path / "kept/b.epub", "zip")
    zipped = Path(shutil.make_archive(tmp_path / "b.epub", "zip", tmp_path / "kept"))
    assert read_book(tmp_path / "kept/b.epub") == read_book(zipped) == book


def test_nested_contents_have_parts_above_chapters_and_sections_below(epub):
    def entry(key, title, inner=""):
        return f'<li><a href="text/a.xhtml#{key}">{title}</a><ol>{inner}</ol></li>'

    sections = entry("c", "Chapter I") + entry("d", "Chapter II")
    tales = entry("b", "Rain", sections) + entry("e", "Salt") + entry("f", "Wind")
    page = '<h1 id="a">Tales</h1>' + "".join(f'<p id="{key}">{PROSE}</p>' for key in "bcdef")
    nav = f"<nav><ol>{entry('a', 'Tales', tales)}</ol></nav>"
    book = epub({"book/nav.xhtml": nav, "book/text/a.xhtml": XHTML.format(page)})
    assert titles_of(book) == ["Rain", "Salt", "Wind"]


def test_headings_inside_each_chapter_are_no_chapters(tmp_path):
    chapter = (
        f"<h2>Chapter {{}}</h2><h3>Chapter Text</h3><p>{PROSE}<h3>Chapter Notes</h3><p>{PROSE}"
    )
    (tmp_path / "a.html").write_text("".join(map(chapter.format, (1, 2, 3))))
    assert titles_of(read_book(tmp_path / "a.html")) == ["Chapter 1", "Chapter 2", "Chapter 3"]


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


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (with_prose("Chapter 1", "Chapter 2", "Chapter 4"), "'Chapter 4' follows 'Chapter 2'"),
        (with_prose("I", "II", "II", "III"), "'II' follows 'II'"),
        (
            f"{PROSE}\n\n" * 9 + with_prose("Chapter 1", "Chapter 2"),
            "most of the text comes before",
        ),
        (f"{PROSE}\n\n" * 3000, "none were found"),
        (with_prose("I", "II") + f"{PROSE}\n\n" * 999, "most of the text is in one, 'II'"),
        (with_prose("Chapter 2", "Chapter 3"), "the first is 'Chapter 2'"),
    ],
    ids=["skipped", "repeated", "late", "none", "uneven", "second"],
)
def test_doubtful_chapters_are_told(text, doubt, caplog):
    assert doubt in read_prose(text, "book").doubts[0]
    assert doubt in caplog.text
    assert "--headings" in caplog.text


def test_the_user_gives_the_headings(tmp_path, caplog):
    text = "Orla’s day\nthe night [1]\n\n" + with_prose("ORLA’S  DAY", "Chapter 9", "the night [1]")
    (given := tmp_path / "headings.txt").write_bytes(
        "\ufeffOrla's day\r\n\r\nThe night [*]\r\nDawn".encode()
    )
    assert titles_of(read_prose(text, "book", given)) == ["ORLA’S DAY", "the night [1]"]
    assert "headings.txt:4: no line of the book is 'Dawn'" in caplog.text
    with pytest.raises(UserError, match=r"headings\.txt:1: no line of the book"):
        read_prose(PROSE, "book", given)


def test_any_outline_gives_chapters_in_order_that_start_paragraphs(tmp_path):
    rng = Random(0)
    titles = [
        "Chapter 1",
        "Chapter 2",
        "I",
        "II",
        "3. Rain",
        "PART ONE",
        "Contents",
        "Preface",
        "Salt",
        "THE END",
        "12",
        "***",
    ]
    for _ in range(300):
        blocks = rng.choices([*titles, *[PROSE] * 6], k=rng.randint(0, 14))
        tags = rng.choices(["h1", "h2", "h3", "p", "p"], k=len(blocks))
        html = "".join(f"<{tag}>{block}</{tag}>" for tag, block in zip(tags, blocks, strict=True))
        (tmp_path / "a.html").write_text(f"{html}<p>{PROSE}")
        plain = "".join(block + rng.choice(["\n", "\n\n", "\f", "\n\f"]) for block in blocks)
        for book in read_book(tmp_path / "a.html"), read_prose(plain + PROSE, "book"):
            starts = [chapter.start for chapter in book.chapters]
            assert starts == sorted({*starts} & {start for start, _ in book.paragraphs})
            assert words_of(book).endswith("and went out .")


def story_of(book):
    return " ".join(book.text[start:end] for start, end in book.paragraphs if book.is_story(start))


def test_a_prologue_is_story_but_a_preface_and_all_that_follows_back_matter_is_not(tmp_path):
    def section(title, text):
        return f"<h2>{title}</h2><p>{text}"

    chapters = "".join(
        section(title, f"{PROSE} " * 99) for title in ("Rain", "Cover", "Salt", "Wind")
    )
    front = section("Preface", "I thank Finch.") + section("Prologue", "Tam woke.")
    back = section("Acknowledgments", "I thank Finch.") + section("Sign Up", "Write to Finch.")
    marked = f'<div epub:type="backmatter">{section("Last Words", "Ask Finch.")}</div>'
    for end in back, marked:
        (tmp_path / "a.html").write_text(front + chapters + end)
        book = read_book(tmp_path / "a.html")
        assert titles_of(book) == ["Rain", "Cover", "Salt", "Wind"]
        assert ("Tam" in story_of(book), "Finch" in story_of(book)) == (True, False)


@pytest.mark.parametrize(
    ("role", "opening", "is_a_chapter"),
    [
        ("", "<p>Tam woke in the night.<p>“Orla?”", True),
        ("chapter", "<p>Kent, 1914<p>Tam woke in the night.", True),
        ("", "<p>By Tam Finch<p>It was printed in the year of the flood.", False),
    ],
)
def test_a_very_short_first_chapter_is_one_and_a_title_page_is_not(
    epub, role, opening, is_a_chapter
):
    bodies = {"Rain": opening} | dict.fromkeys(["Salt", "Wind", "Home"], f"{PROSE} " * 99)
    section = '<section id="{0}" epub:type="{1}"><h2>{0}</h2>{2}</section>'
    page = "".join(section.format(title, role, body) for title, body in bodies.items())
    links = "".join(f'<a href="text/a.xhtml#{title}">{title}</a>' for title in bodies)
    pages = {"book/text/part one.xhtml": XHTML.format(""), "book/text/a.xhtml": XHTML.format(page)}
    book = epub(pages | {"book/nav.xhtml": f"<nav>{links}</nav>"})
    assert titles_of(book) == ["Rain"] * is_a_chapter + ["Salt", "Wind", "Home"]
    assert ("Tam" in story_of(book)) == is_a_chapter


def test_running_feet_and_heads_that_name_the_chapter_are_passed_over():
    heads = ["Chapter 1", "CHAPTER 1. RAIN", "Chapter 2", "CHAPTER 2. SALT"]
    pages = (
        f"{head}\n\n{PROSE}\n\nSold by Finch\nPage {n} of 4\n\f" for n, head in enumerate(heads)
    )
    book = read_prose("".join(pages), "book")
    assert titles_of(book) == ["Chapter 1", "Chapter 2"]
    assert not {"Finch", "RAIN", "Page"} & set(words_of(book).split())
