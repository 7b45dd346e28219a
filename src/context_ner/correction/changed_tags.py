"""Counts the gold tags that a correction changed, in training text and in test text."""

from collections.abc import Collection, Mapping

from context_ner.corpus.tags import in_iob2
from context_ner.correction.book import Book
from context_ner.files.storage import Format

# This JSON file holds the number of changed tags in each document, by the document's name.
CHANGED_TAGS = Format("changed tags", 1, dict[str, int])


def count_changed_tags(before: Book, after: Book) -> int:
    sentences = zip(before.document.sentences, after.document.sentences, strict=True)
    pairs = (zip(in_iob2(old.tags), in_iob2(new.tags), strict=True) for old, new in sentences)
    return sum(old != new for tags in pairs for old, new in tags)


def describe_changes(
    changed: Mapping[str, int], trained: Collection[str] = (), tested: Collection[str] = ()
) -> str:
    total = sum(changed.values())
    noun = "tag" if total == 1 else "tags"
    text = f"Correction changed {total:,} gold {noun}"
    if not tested:
        return f"{text}."
    in_training, in_test = (sum(changed[name] for name in part) for part in (trained, tested))
    text += f": {in_training:,} in training text and {in_test:,} in test text."
    if not set(trained).isdisjoint(tested):
        text += " These counts overlap, because cross-validation trains and tests on each document."
    return text
