"""Finds the mentions of names that the model missed and the user added to the aliases file.

The aliases file is the CSV file in which the user says which character each name refers to.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from context_ner.corpus.english import FUNCTION_WORDS
from context_ner.corpus.tokenising import find_tokens
from context_ner.names.spans import is_person
from context_ner.tagging.aliases import AliasRow
from context_ner.tagging.mentions import Mention, mention_at
from context_ner.tagging.reading.books import BookText
from context_ner.tagging.reading.spelling import plain_spelling


def with_names(
    book: BookText, mentions: Sequence[Mention], rows: Sequence[AliasRow]
) -> list[Mention]:
    """Return the mentions, with new mentions added for the names in `rows`.

    Each occurrence of a row's name becomes a mention of a person. If the row is limited to some
    chapters, only the occurrences in those chapters count.

    A new mention replaces any existing mentions that lie inside it. The new mention is not added if
    it overlaps an existing mention that extends beyond it.
    """
    person = next((m.type for m in mentions if is_person(m.type)), "PER")
    kept = list(mentions)
    names = defaultdict(list)
    for row in rows:
        names[row.alias].append(row.chapters)
    for start, end, name in sorted(_places(book, names), key=lambda place: place[0] - place[1]):
        added = mention_at(book, start, end, person, 1.0, name)
        if not any(chapters is None or added.chapter in chapters for chapters in names[name]):
            continue
        first = bisect_right(kept, start, key=lambda m: m.end)
        met = kept[first : bisect_left(kept, end, key=lambda m: m.start)]
        is_taken = any(m.name in names and is_person(m.type) for m in met)
        if not is_taken and all(start <= m.start and m.end <= end for m in met):
            kept[first : first + len(met)] = [added]
    return kept


def _places(book: BookText, names: Collection[str]) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the name of each occurrence of `names` in the book.

    The search is case-sensitive, with two exceptions. The text may capitalise the name's first
    letter, so `baker` matches `Baker`. A function word that starts a longer name may also lose its
    capital, so `The Baker` matches `the Baker`.
    """
    by_opening = defaultdict(list)
    for name in names:
        if words := [name[start:end] for start, end in find_tokens(name, (0, len(name)))]:
            first, *rest = words
            forms = (
                {first.lower(), first.title()}
                if rest and first.lower() in FUNCTION_WORDS
                else set()
            )
            for form in {first, first[0].upper() + first[1:], *forms}:
                by_opening[form].append((name, tuple(rest)))
    text = plain_spelling([book.tokens(spans) for spans in book.sentences]) if by_opening else []
    for spans, tokens in zip(book.sentences, text, strict=False):
        for place, token in enumerate(tokens):
            for name, others in by_opening.get(token, ()):
                if tokens[place + 1 : place + 1 + len(others)] == others:
                    yield spans[place][0], spans[place + len(others)][1], name
