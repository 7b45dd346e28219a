"""A book's chapters, and what is not its story."""

from random import Random

import pytest
from prose import PROSE, story_of, titles_of, with_prose, words_of

from context_ner.errors import UserError
from context_ner.tagging.reading.books import read_book, read_prose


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


def test_htmls_headings_are_its_chapters(tmp_path):
    chapters = (
        f"<h2>Rain<br>and wind</h2><p>{PROSE}<h3>A note</h3><p>{PROSE}<h2>Salt</h2><p>{PROSE}"
    )
    (tmp_path / "a.html").write_text(f"<h1>The Road</h1><p>A story by my aunt.</p>{chapters}")
    assert titles_of(read_book(tmp_path / "a.html")) == ["Rain and wind", "Salt"]


def test_headings_inside_each_chapter_are_no_chapters(tmp_path):
    chapter = (
        f"<h2>Chapter {{}}</h2><h3>Chapter Text</h3><p>{PROSE}<h3>Chapter Notes</h3><p>{PROSE}"
    )
    (tmp_path / "a.html").write_text("".join(map(chapter.format, (1, 2, 3))))
    assert titles_of(read_book(tmp_path / "a.html")) == ["Chapter 1", "Chapter 2", "Chapter 3"]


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
        (with_prose("I", "II") + f"{PROSE}\n\n" * 999, "most of the text is in one chapter, 'II'"),
        (with_prose("Chapter 2", "Chapter 3"), "the first chapter is 'Chapter 2'"),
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
