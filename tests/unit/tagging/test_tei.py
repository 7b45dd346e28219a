"""Reading TEI, and writing it back with its names marked."""

import re
from random import Random
from xml.etree import ElementTree

import pytest

from context_ner.tagging import TaggedBook, UserError, apply_aliases, write_outputs
from context_ner.tagging.aliases import Aliases
from context_ner.tagging.book import with_characters
from context_ner.tagging.mentions import mention_at
from context_ner.tagging.reading.books import read_book
from context_ner.tagging.reading.spelling import plain_spelling

TEI = """<?xml version="1.0" encoding="{}"?>\r
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>
<fileDesc><titleStmt><title>The Salt Road</title>
<title>Two</title><author xml:id="person-orla-vell">Ann Finch</author>
</titleStmt></fileDesc></teiHeader>
<text><body>{}</body></text></TEI>"""
ADDED = re.compile(r"<standOff>.*</standOff>|</?(persName|placeName)[^>]*>", re.DOTALL)


@pytest.fixture
def tagged(tmp_path):
    def tag(body, encoding="UTF-8", template=TEI):
        codec = "cp1252" if encoding == "ISO-8859-1" else encoding
        (file := tmp_path / "story.xml").write_bytes(template.format(encoding, body).encode(codec))
        source = read_book(file)
        mentions = [
            mention_at(
                source, *m.span(), "LOC" if m[0] == "Bath" else "PER", 1, " ".join(m[0].split())
            )
            for m in re.finditer(r"Orla\s+Vell|Zoé|Bath|O&K", source.text)
        ]
        cast = {m.name: m.name for m in mentions if m.type == "PER"}
        book = TaggedBook(
            "story", "", with_characters(mentions, Aliases(cast), source), source, cast
        )
        write_outputs(book, tmp_path / "out", overwrite=True)
        marked = tmp_path / "out/story.tei.xml"
        return book, marked.read_bytes().decode(codec) if marked.exists() else None

    return tag


def test_its_divisions_are_its_chapters_and_only_its_text_is_read(tagged):
    chapter = (
        '<div type="chapter">{}<p>{}</p><div><head>A section</head><p>It froze.</p></div></div>'
    )
    first = chapter.format("<head>Rain</head>", 'Mar<lb break="no"/>\n garet<note>Tam</note> left.')
    second = chapter.format("", "<choice><sic>Shee</sic> <corr>She</corr></choice> <hi>ran</hi>.")
    book, _ = tagged(
        f'<div type="titlepage"><p>By Ann</p></div><div type="part">{first}{second}</div>'
    )
    assert [chapter.title for chapter in book.chapters] == ["Rain", "Chapter 2"]
    assert (
        book.text.replace("\n\nA section\n\nIt froze.", "") == "Rain\n\nMargaret left.\n\nShe ran."
    )
    assert book._source.title == "The Salt Road"


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
@pytest.mark.parametrize(
    ("given", "marked"),
    [
        ("Zoé &amp; Orla\r\n Vell in Bath", "[Zoé] &amp; [Orla\r\n Vell] in [Bath]"),
        ("Zo&#233; met O&amp;K", "[Zo&#233;] met [O&amp;K]"),
        ("<hi>Orla</hi> <pb n='>'/><hi>Vell</hi>", "[<hi>Orla</hi> <pb n='>'/><hi>Vell</hi>]"),
        ("“Zoé” <![CDATA[&]]> Bath", "“[Zoé]” <![CDATA[&]]> [Bath]"),
        ("<w>Zoé</w><pc>,</pc><w>Bath’s</w>", "[<w>Zoé</w>]<pc>,</pc>[<w>Bath’s</w>]"),
        ("<w n='1'>Orla</w> <w><m>Vell</m></w>", "[<w n='1'>Orla</w> <w><m>Vell</m></w>]"),
        ("<l>Orla</l><l>Vell</l>", "<l>[Orla]</l><l>[Vell]</l>"),
        ("<hi>to Orla</hi> Vell", "<hi>to [Orla]</hi> [Vell]"),
        (
            '<name ref="#z">Zoé</name> <name>Zoé</name>',
            '<name ref="#z">Zoé</name> <name>[Zoé]</name>',
        ),
    ],
)
def test_names_are_marked_and_the_rest_of_the_file_is_unchanged(tagged, given, marked, encoding):
    _, xml = tagged(f"<p>{given}</p>", encoding)
    assert ADDED.sub("", xml) == TEI.format(encoding, f"<p>{given}</p>")
    body = re.sub(r"</(pers|place)Name>", "]", xml.partition("<body>")[2])
    assert re.sub(r"<(pers|place)Name[^>]*>", "[", body).startswith(f"<p>{marked}</p>")


def test_any_markup_around_names_stays_well_formed_and_each_link_leads_to_a_person(tagged):
    rng = Random(0)

    def content(depth):
        parts = [
            "Orla ",
            "Vell ",
            "Zoé ",
            "and ",
            "<pb/>",
            "<!-- <hi> -->",
            "<![CDATA[Orla Vell <]]>",
        ]
        inner = [f"<hi>{content(depth - 1)}</hi>" for _ in range(3 * depth)]
        return "".join(rng.choices(parts + inner, k=4))

    for _ in range(40):
        body = f"<p>Zoé {content(2)}</p>"
        book, xml = tagged(body)
        tree, given = (ElementTree.fromstring(each) for each in (xml, TEI.format("UTF-8", body)))
        assert "".join(tree[2].itertext()) == "".join(given[1].itertext())
        persons = {
            f"#{next(iter(p.attrib.values()))}": p[0].text for p in tree.iterfind(".//{*}person")
        }
        assert "#person-orla-vell" not in persons
        linked = {persons[name.get("ref")] for name in tree[2].iterfind(".//{*}persName")}
        assert linked == {character.name for character in book.characters}


def test_an_entity_that_holds_several_names_stands_once(tagged):
    entities = '<!ENTITY n "<hi>Zoé</hi> in <hi>Bath</hi>"><!ENTITY z "Zoé">'
    template = TEI.replace("<TEI ", f"<!DOCTYPE TEI [{entities}]><TEI ")
    _, xml = tagged("<p>&n; met &z;.</p>", template=template)
    assert '<p>&n; met <persName ref="#person-zoe">&z;</persName>.</p>' in xml


def test_a_p4_file_gets_a_notice_and_the_other_outputs(tagged, tmp_path, caplog):
    _, xml = tagged("<p>Zoé left.</p>", template=re.sub(r"(</?TEI)\b", r"\1.2", TEI))
    assert xml is None
    assert "no TEI output, because the file is TEI P4" in caplog.text
    apply_aliases(tmp_path / "out/story.aliases.csv")
    assert "Zoé" in (tmp_path / "out/story.characters.csv").read_text()


def test_titles_follow_the_files_own_headings_and_nesting(tagged):
    def division(kind, head, content="<p>It rained all day. Then it froze.</p>"):
        return f'<div type="{kind}"><head>{head}</head>{content}</div>'

    drop = "<p>It rained all day. Then it froze.</p><p>Act Drop</p>"
    play, _ = tagged("".join(division("act", f"Act {n}", drop) for n in ("I", "II", "III")))
    assert [chapter.title for chapter in play.chapters] == ["Act I", "Act II", "Act III"]
    one, two, three = (division("chapter", f"Chapter {n}") for n in (1, 2, 3))
    novel, _ = tagged(division("part", "Part I", one) + division("part", "Part II", two) + three)
    titles = [chapter.title for chapter in novel.chapters]
    assert titles == ["Part I, Chapter 1", "Part II, Chapter 2", "Chapter 3"]


def test_a_marked_chapter_before_the_first_part_is_story(tagged):
    prose = "<p>" + "Zoé left. It rained all day. " * 80 + "</p>"
    storm, one, two = (
        f'<div type="chapter"><head>{head}</head>{prose}</div>'
        for head in ("The Storm", "Chapter I", "Chapter II")
    )
    parts = "".join(f'<div type="part"><head>Part {n}</head>{one}{two * 2}</div>' for n in (1, 2))
    front = "<front><div><head>Preface</head><p>It was written in Bath.</p></div></front><body>"
    book, _ = tagged(storm + parts, template=TEI.replace("<body>", front))
    assert book.chapters[0].title == "The Storm"
    assert book.characters[0].mentions == 7 * 80


def test_a_corrected_name_stays_text(tagged, tmp_path):
    tagged("<p>Zoé left.</p>", "ISO-8859-1")
    (aliases := tmp_path / "out/story.aliases.csv").write_text("alias,character\nZoé,<b>王 & Co\n")
    apply_aliases(aliases)
    [person] = ElementTree.parse(tmp_path / "out/story.tei.xml").iterfind(".//{*}person")
    assert [name.text for name in person] == ["<b>王 & Co", "Zoé"]


LAUGHS = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<?xml version="1.0"?>\n<FictionBook/>', ":2: its root is <FictionBook>"),
        ("<TEI><text>\n<p>Orla</text></TEI>", ":2: the XML is not well-formed"),
        (
            '<!DOCTYPE TEI [<!ENTITY a SYSTEM "a.txt">]><TEI><text>&a;</text></TEI>',
            "includes a.txt",
        ),
        (f'<!DOCTYPE TEI [<!ENTITY a0 "{"ha " * 99}">{LAUGHS}]><TEI>&a9;</TEI>', "amplification"),
    ],
    ids=["other", "broken", "including", "expanding"],
)
def test_other_xml_is_refused(tmp_path, xml, message):
    (tmp_path / "a.txt").write_text(xml)
    with pytest.raises(UserError, match=message):
        read_book(tmp_path / "a.txt")


def test_words_are_neither_glued_nor_split(tagged):
    body = "<stage>Exit Zoé</stage><stage>Tam</stage><p><w>Ann</w><w>met</w> Mar¬<lb/>\ngaret</p>"
    source = tagged(body)[0]._source
    words = plain_spelling(list(map(source.tokens, source.sentences)))
    assert words == [("Exit", "Zoé"), ("Tam",), ("Ann", "met", "Margaret")]
