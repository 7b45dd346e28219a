"""Changes the capitalisation of headlines to that of ordinary prose.

A cased NER model treats a capital letter as a sign of a name. It therefore tends to find too many
names in a headline such as "Storm Closes Roads Across Northern Spain".
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from context_ner.corpus.documents import Sentence
from context_ner.corpus.english import FUNCTION_WORDS

# A line in capitals or in title case counts as a headline only if it has at least this many words.
# A shorter line is more likely to be a name.
FEWEST_WORDS_IN_CAPITALS, FEWEST_WORDS_IN_TITLE_CASE = 3, 5
LONGEST_ACRONYM = 4


def in_ordinary_case(
    sentences: Sequence[Sentence], pieces_of: Callable[[str], list[int]]
) -> list[Sentence]:
    """Give each word of a document's headlines the case that it would have in prose.

    If the rest of the document capitalises a word in the middle of a sentence, the word gets that
    spelling in the headlines too. The case of every other word is guessed from the model's
    vocabulary. `pieces_of` returns a word's wordpiece ids.
    """
    is_headline = [_is_headline(sentence.tokens) for sentence in sentences]
    if not any(is_headline):
        return list(sentences)
    prose = (s for s, headline in zip(sentences, is_headline, strict=True) if not headline)
    names = {word.lower(): word for s in prose for word in s.tokens[1:] if _may_be_a_name(word)}

    def respell(word: str) -> str:
        return names.get(word.lower()) or _usual_spelling(word, pieces_of)

    return [
        replace(sentence, tokens=tuple(map(respell, sentence.tokens))) if headline else sentence
        for sentence, headline in zip(sentences, is_headline, strict=True)
    ]


def _may_be_a_name(word: str) -> bool:
    return word[0].isupper() and word.lower() not in FUNCTION_WORDS


def _usual_spelling(word: str, pieces_of: Callable[[str], list[int]]) -> str:
    """Return a word with its usual capitalisation, as guessed from the model's vocabulary.

    The guess rests on two properties of a wordpiece vocabulary. A common spelling is a single
    wordpiece, and a more frequent wordpiece has a lower id.
    """
    if not word.isalpha():
        return word
    if word.isupper() and len(pieces_of(word)) > 1:
        is_an_acronym = len(word) <= LONGEST_ACRONYM and len(pieces_of(word.title())) > 1
        word = word if is_an_acronym else word.title()
    if word.istitle() and word.lower() in FUNCTION_WORDS:
        return word.lower()
    own = pieces_of(word)
    lower = pieces_of(word.lower())
    is_a_common_word = len(lower) == 1 and (len(own) > 1 or 2 * lower[0] < own[0])
    return word.lower() if is_a_common_word else word


def _is_headline(tokens: Sequence[str]) -> bool:
    words = [token for token in tokens if token[0].isalpha()]
    if all(word.isupper() for word in words):
        return len(words) >= FEWEST_WORDS_IN_CAPITALS
    content = [word for word in words if word not in FUNCTION_WORDS]
    is_a_list = "," in tokens
    return (
        len(content) >= FEWEST_WORDS_IN_TITLE_CASE
        and all(word[0].isupper() for word in content)
        and not is_a_list
    )
