"""Splits very long sentences into shorter ones.

The shorter sentences are used only as the model's input, and by the rules that group names into
characters. The output files keep the book's original sentences.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from context_ner.corpus.documents import Document, Sentence, Span
from context_ner.corpus.sentences import split_further
from context_ner.tagging.reading.books import BookText, Sentences

# A sentence is cut once it reaches this many tokens. The cut is made at the next gap between two
# lower-case words, so that it does not split a name.
LONGEST = 200
# A CoNLL file separates blocks of tokens with blank lines, and a block may be a sentence or a whole
# paragraph. The blocks are treated as paragraphs if they hold more than this many sentences on
# average.
LEAST_IN_A_PARAGRAPH = 1.5


def in_short_sentences(book: BookText) -> list[Sentences]:
    """Return the book's documents, with paragraphs and very long sentences split further."""
    documents = book.documents
    # This condition holds for a CoNLL file, where each block has been read as one sentence.
    if len(book.paragraphs) == len(book.sentences):
        finer = [[part for spans in each for part in _split(book, spans)] for each in documents]
        if sum(map(len, finer)) > LEAST_IN_A_PARAGRAPH * len(book.sentences):
            documents = finer
    return [[part for spans in each for part in _cut(book, spans)] for each in documents]


def _split(book: BookText, spans: list[Span]) -> Iterator[list[Span]]:
    """Split a block of tokens into the sentences that it holds."""
    whole = Document("", (Sentence(book.tokens(spans), ("O",) * len(spans)),))
    sizes = (len(sentence.tokens) for sentence in split_further(whole).sentences)
    return (spans[start:end] for start, end in pairwise(accumulate(sizes, initial=0)))


def _cut(book: BookText, spans: list[Span]) -> Iterator[list[Span]]:
    """Cut a very long sentence into pieces, and avoid cutting inside a name where possible."""
    start = 0
    for end in range(LONGEST, len(spans)):
        is_outside_names = all(word.islower() for word in book.tokens(spans[end - 1 : end + 1]))
        if end - start >= (LONGEST if is_outside_names else 5 * LONGEST):
            yield spans[start:end]
            start = end
    yield spans[start:]
