"""Finds where a person's name starts and ends.

A title belongs to the name, as in `Mr Holmes`. So does a nickname that follows the name, as in
`Ivan the Terrible`.
"""

from context_ner.corpus.english import ABBREVIATED_TITLES
from context_ner.corpus.tags import Entity
from context_ner.corpus.titles import PARTICLES, is_title
from context_ner.correction.book import PERSON
from context_ner.correction.evidence import Evidence
from context_ner.names.variants import MAX_WORDS_IN_NAME

# A word next to a name can join it if the NER model gives the word a PER probability above this.
LEAST_SUPPORT = 0.2


def whole_name(evidence: Evidence, span: Entity) -> Entity:
    """Return `span` as a PER entity, widened to include the adjacent words of the same name."""
    start, end = span.start, span.end
    while end - start < MAX_WORDS_IN_NAME and (step := _more_before(evidence, start)):
        start -= step
    while end - start < MAX_WORDS_IN_NAME and (step := _more_after(evidence, end)):
        end += step
    return Entity(start, end, PERSON)


def _more_before(evidence: Evidence, start: int) -> int:
    """Return how many tokens to add to a name before `start`, or 0 if the name starts there."""
    book = evidence.book
    if (entity := book.entity_at.get(start)) and entity.start < start:
        return start - entity.start
    if _is_open(evidence, start - 1, start + 1) and _is_part(evidence, start - 1, start):
        return 1
    if _is_open(evidence, start - 2, start + 1):
        first, second = book.tokens[start - 2 : start]
        if second == "." and first in ABBREVIATED_TITLES:
            return 2
        if second in PARTICLES and _is_part(evidence, start - 2, start):
            return 2
    return 0


def _more_after(evidence: Evidence, end: int) -> int:
    """Return how many tokens to add to a name after `end`, or 0 if the name ends there."""
    book = evidence.book
    if (entity := book.entity_at.get(end - 1)) and entity.end > end:
        return entity.end - end
    if _is_open(evidence, end - 1, end + 1) and _is_part(evidence, end, end - 1):
        return 1
    if _is_open(evidence, end - 1, end + 2):
        link = book.tokens[end]
        if link in PARTICLES and _is_part(evidence, end + 1, end - 1):
            return 2
        if link == "the" and end + 1 not in book.entity_at and evidence.is_telling_capital(end + 1):
            return 2
    return 0


def _is_open(evidence: Evidence, start: int, end: int) -> bool:
    """Return whether the tokens lie in one sentence, and each of them is tagged PER or O."""
    entities = filter(None, map(evidence.book.entity_at.get, range(start, end)))
    return evidence.book.is_unbroken(start, end) and all(e.type == PERSON for e in entities)


def _is_part(evidence: Evidence, index: int, neighbour: int) -> bool:
    """Return whether the word at `index` belongs to the same name as the word at `neighbour`."""
    book = evidence.book
    entity, other = book.entity_at.get(index), book.entity_at.get(neighbour)
    if index < neighbour and is_title(book.words[index]):
        return True
    if entity and other and entity != other:
        return False  # The corpus tags the two words as different people.
    word = book.words[index]
    if (word,) in evidence.listed and evidence.is_telling_capital(index):
        return True
    if evidence.is_common_word(index) or (len(word) == 1 and book.tokens[index] == word):
        return False
    if word.isupper() and book.words[neighbour].isupper():
        return evidence.may_be_name(index) and book.tokens[index] == word
    if (support := evidence.support(Entity(index, index + 1, PERSON))) is None:
        return evidence.is_telling_capital(index)
    return evidence.may_be_name(index) and support > LEAST_SUPPORT
