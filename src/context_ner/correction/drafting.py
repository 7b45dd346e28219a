"""Drafts a list of a book's characters, from the book's tags and a NER model's predictions."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate

from context_ner.corpus.sentences import split_sentences
from context_ner.corpus.tags import Entity
from context_ner.correction.book import PERSON
from context_ner.correction.evidence import Evidence
from context_ner.correction.name_boundaries import whole_name
from context_ner.correction.rules import model_person
from context_ner.names.grouping import group_names
from context_ner.names.usage import Naming, find_usage
from context_ner.names.variants import MAX_WORDS_IN_NAME, SEPARATORS

# A character who is found by the model, but is never tagged in the corpus, is listed only if the
# character has at least this many mentions.
LEAST_UNTAGGED = 5


def draft_character_list(evidence: Evidence) -> list[list[str]]:
    """Return one list of names for each character, sorted from most to least frequent."""
    book = evidence.book
    tagged = (whole_name(evidence, entity) for entity in book.entities if entity.type == PERSON)
    persons = sorted({*tagged, *model_person(evidence)}, key=lambda span: (span.start, -span.end))
    sentences = [sentence.tokens for sentence in split_sentences(book.document).sentences]
    starts = [0, *accumulate(map(len, sentences))]
    namings = []
    for span in persons:
        name, number = book.text(span.start, span.end), bisect_right(starts, span.start) - 1
        if (
            len(name.split()) <= MAX_WORDS_IN_NAME
            and name != name.lower()
            and not SEPARATORS.search(name)
        ):
            within = Entity(span.start - starts[number], span.end - starts[number], PERSON)
            namings.append(Naming(name, number, within))
    usage = find_usage(sentences, namings)
    characters = defaultdict(list)
    for name, character in sorted(group_names(usage).items(), key=lambda n: -usage[n[0]].mentions):
        characters[character].append(name)
    known = {book.text(entity.start, entity.end) for entity in book.entities}
    return [
        names
        for names in characters.values()
        if any(known & {name, *name.split()} for name in names)
        or sum(usage[name].mentions for name in names) >= LEAST_UNTAGGED
    ]
