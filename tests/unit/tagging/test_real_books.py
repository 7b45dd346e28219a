"""Books as their publishers ship them, in a folder `books` beside CONTEXT_NER_MIRROR."""

import re
from pathlib import Path

import pytest
from prose import story_of

from context_ner.tagging.reading.books import read_book

# The true number of chapters, and the heading of the first.
BOOKS = {
    "120-h.htm": (34, "1"),
    "14263-h.htm": (28, "I"),
    "14263.txt": (28, "I"),
    "16215-h.htm": (58, "CHAPTER I"),
    "16215.txt": (58, "CHAPTER I"),
    "1661-h.htm": (12, "ADVENTURE I"),
    "1661.txt": (12, "ADVENTURE I"),
    "2814-0.txt": (15, "THE SISTERS"),
    "2814-h.htm": (15, "THE SISTERS"),
    "345-h.htm": (27, "CHAPTER I"),
    "345.txt": (27, "CHAPTER I"),
    "64317-h.htm": (9, "I"),
    "84-h.htm": (28, "Letter 1"),
    "ENG18652_Carroll.xml": (12, "CHAPTER I"),
    "a-tale-of-two-cities.epub": (45, "I"),
    "childrens-literature.epub": (15, "190"),  # its numbered tales
    "love-among-the-chickens.epub": (23, "I"),
    "persuasion.epub": (24, "I"),
    "treas11.txt": (34, "1"),
}
PUBLISHERS_MATTER = re.compile(
    "Gutenberg|Standard Ebooks|Internet Archive|HathiTrust|Proofread|Grosset|Burnard"
    "|Internationale Bibliothek|Louis Rhead|Macartney|Charles B. Kramer|Townend|Zelda|Stoker"
)


@pytest.mark.parametrize("name", BOOKS)
def test_a_real_book_has_its_true_chapters_and_no_publishers_matter_in_its_story(mirror, name):
    if not (file := Path(mirror).parent / "books" / name).exists():
        pytest.skip(f"there is no {file}")
    book, (count, first) = read_book(file), BOOKS[name]
    assert (len(book.chapters), book.doubts) == (count, [])
    assert re.search(rf"(^|, ){first}\b", book.chapters[0].title)
    # Only names in the story can be characters.
    story = story_of(book)
    assert PUBLISHERS_MATTER.findall(story) == []
    assert len(story) > 0.85 * len(" ".join(book.text.split()))
