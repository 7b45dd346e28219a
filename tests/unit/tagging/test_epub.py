"""EPUB, as publishers and reading programs save it."""

import shutil
import time
import zipfile
from pathlib import Path

import pytest
from prose import PROSE, story_of, titles_of, words_of

from context_ner.errors import UserError
from context_ner.tagging.reading.books import read_book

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
