"""Splits tokenised documents into sentences, and normalises their quote marks.

The rules for splitting come from the paper that this project reproduces. We extended them to other
styles of quote marks. An "end mark" is a full stop, a question mark or an exclamation mark.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from context_ner.corpus.capitals import lacks_capitals
from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.tags import continues, find_entities

END_MARKS = {".", "?", "!", "。", "？", "！"}
ALWAYS_CLOSING = {"''", "”"}
CLOSED_BY = {'"': '"', "“": "”", "„": "“", "«": "»", "»": "«"}
AFTER_SPEECH = {",", ";", ")"}
ELLIPSES = {"...", "…"}
NEVER_OPEN = {*END_MARKS, *ELLIPSES, *AFTER_SPEECH, ":"}
# A short capitalised word with a full stop, such as Mr. or J., is taken for an abbreviation.
ENDS_IN_A_MARK = re.compile(r"^(?!\W*([A-Z][a-z]{0,3}|MM)\.$).*\w[.?!]+[\"'”’»)]*$")

PLAIN_TOKENS = {"``": '"', "''": '"', "`": "'", "—": "--", "…": "..."}
PLAIN_QUOTES = str.maketrans("“”„«»‘’", '"""""\'\'')


def split_sentences(document: Document) -> Document:
    """Return a document as a model reads it: split into sentences, with plain typography."""
    sentences = with_sentence_breaks(document).sentences
    plain = tuple(replace(s, tokens=tuple(map(normalise_typography, s.tokens))) for s in sentences)
    return replace(document, sentences=plain)


def with_sentence_breaks(document: Document) -> Document:
    """Split a document into sentences by rule, unless its file already marks them."""
    if document.is_split or len(document.sentences) > 1:
        return document
    [text] = document.sentences
    return replace(document, sentences=tuple(split_at(text, _starts(text.tokens))))


def split_further(document: Document) -> Document:
    """Split the sentences that a file marks into shorter ones, as when the file marks paragraphs.

    This function differs from the paper's rule in two ways. It also splits after an end mark that
    is attached to its word, as in the token `left.`. It does not split before a lower-case word, so
    `Ah ! mon vieux !` and `Go ! he said .` each stay one sentence.
    """
    is_cased = not lacks_capitals([sentence.tokens for sentence in document.sentences])
    sentences: list[Sentence] = []
    for text in document.sentences:
        starts = _starts(_as_marks(text.tokens))
        sentences += split_at(
            text, (n for n in starts if _may_open(text.tokens[n : n + 3], is_cased))
        )
    return replace(document, sentences=tuple(sentences))


def _may_open(tokens: Sequence[str], is_cased: bool) -> bool:
    """Return whether a sentence may start with `tokens`.

    A dash or a quote mark may come before the sentence's first word.
    """
    word = next((token for token in tokens if token[0].isalnum()), "")
    return tokens[0] not in NEVER_OPEN and not (is_cased and word.islower())


def split_at(text: Sentence, places: Iterable[int]) -> Iterator[Sentence]:
    """Cut `text` before each token index in `places`, and yield the parts.

    A cut that would fall inside an entity is skipped.
    """
    starts = [n for n in places if not continues(text.tags[n - 1], text.tags[n])]
    for start, end in pairwise([0, *starts, len(text.tokens)]):
        yield Sentence(text.tokens[start:end], text.tags[start:end], text.pos[start:end])


def without_blank_tokens(sentence: Sentence) -> Sentence:
    """Drop the tokens that were only white space, and keep the entities around them."""
    if all(sentence.tokens):
        return sentence
    kept = [place for place, token in enumerate(sentence.tokens) if token]
    tags = ["O"] * len(sentence.tokens)
    for entity in find_entities(sentence.tags):
        for number, place in enumerate(n for n in entity.indices if sentence.tokens[n]):
            tags[place] = f"{'I' if number else 'B'}-{entity.type}"
    return Sentence(
        tuple(sentence.tokens[place] for place in kept),
        tuple(tags[place] for place in kept),
        tuple(sentence.pos[place] for place in kept) if sentence.pos else (),
    )


def _as_marks(tokens: Sequence[str]) -> list[str]:
    """Return the tokens, with "." in place of each word or ellipsis that ends a sentence."""
    return [
        "."
        if (token in ELLIPSES or ENDS_IN_A_MARK.search(token)) and not following[:1].islower()
        else token
        for token, following in pairwise([*tokens, ""])
    ]


def normalise_typography(token: str) -> str:
    """Write quotes, dashes and ellipses as the paper's corpus does.

    A model's predictions then do not depend on which style of these marks a text uses.
    """
    if not token.isascii():
        token = unicodedata.normalize("NFC", token).translate(PLAIN_QUOTES)
    return PLAIN_TOKENS.get(token, token)


def _starts(tokens: Sequence[str]) -> Iterator[int]:
    """Yield the index at which each sentence starts, except for the first sentence.

    A sentence starts after an end mark or a closing quote. A closing quote is never the first token
    of a sentence.
    """
    closing = set(_closing_quotes(tokens))
    for index in range(1, len(tokens)):
        if (tokens[index - 1] in END_MARKS or index - 1 in closing) and index not in closing:
            yield index


def _closing_quotes(tokens: Sequence[str]) -> Iterator[int]:
    """Yield the index of each quote mark that closes a quotation."""
    awaited = None
    for index, token in enumerate(tokens):
        follows_end = index > 0 and tokens[index - 1] in END_MARKS
        if token == "’" and follows_end:  # Elsewhere this mark may be an apostrophe.
            yield index
        elif token in ALWAYS_CLOSING or token == awaited:
            awaited = None
            yield index
        elif token in CLOSED_BY:
            following = tokens[index + 1] if index + 1 < len(tokens) else ","
            # Straight quotes do not simply alternate between opening and closing. In a long speech,
            # each paragraph has an opening quote, but only the last paragraph has a closing quote.
            # So the token after the quote is checked too.
            if token == '"' and (
                following in AFTER_SPEECH or (follows_end and following.islower())
            ):
                yield index
            else:
                awaited = CLOSED_BY[token]
