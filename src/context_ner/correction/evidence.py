"""Holds what the correction rules know about a book.

The rules know the book's tags, the list of its characters, and a NER model's predictions.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from context_ner.corpus.capitals import is_capitalised
from context_ner.corpus.tags import Entity
from context_ner.corpus.titles import is_title
from context_ner.correction.book import NOTHING, Book
from context_ner.correction.opinions import Opinions
from context_ner.names.variants import Name

QUOTES = {*"\"'`“”„«»‘", "``", "''"}
SENTENCE_OPENERS = {*".?!:(—–…", "--", "...", *QUOTES}
# `pooled_types` takes a weighted average of two sets of the model's probabilities. The
# probabilities for the token itself get this weight. The mean probabilities over all capitalised
# occurrences of the same word in the book get the remaining weight.
OWN_WEIGHT = 0.3


@dataclass(frozen=True)
class Evidence:
    """A book, the names on its character list, and the model's probabilities for its tokens."""

    book: Book
    listed: set[Name]
    opinions: Opinions | None

    @cached_property
    def capitals(self) -> list[int]:
        """Return the indices of the capitalised words."""
        return [index for index, word in enumerate(self.book.words) if is_capitalised(word)]

    @cached_property
    def _lower_case_counts(self) -> Counter[str]:
        return Counter(word for word in self.book.words if word.islower())

    @cached_property
    def _mid_sentence_capitals(self) -> Counter[str]:
        inside = (index for index in self.capitals if not self.opens_sentence(index))
        return Counter(self.book.words[index] for index in inside)

    def opens_sentence(self, index: int) -> bool:
        return index in self.book.breaks or self.book.tokens[index - 1] in SENTENCE_OPENERS

    def is_telling_capital(self, index: int) -> bool:
        """Return whether a word's capital letter suggests that the word is a name.

        A word may instead be capitalised because it starts a sentence, or be all in capitals for
        emphasis. Such a word counts only if the book has it capitalised in mid-sentence more often
        than in lower case.
        """
        word = self.book.words[index]
        if not is_capitalised(word) or word == "I":
            return False
        if word.isupper() or self.opens_sentence(index):
            as_name = self._mid_sentence_capitals[word.capitalize() if word.isupper() else word]
            return as_name > self._lower_case_counts[word.lower()]
        return True

    def is_common_word(self, index: int) -> bool:
        """Return whether a word is probably an ordinary word rather than a name.

        A word is ordinary if the book has it in lower case more often than it has it capitalised in
        mid-sentence.
        """
        word = self.book.words[index]
        return (
            self._lower_case_counts[word.lower()] > self._mid_sentence_capitals[word.capitalize()]
        )

    def may_be_name(self, index: int) -> bool:
        word = self.book.words[index]
        is_common = word == "I" or word.lower() in self._lower_case_counts
        return is_capitalised(word) and (self.is_telling_capital(index) or not is_common)

    def own_types(self, index: int) -> dict[str, float]:
        """Return the model's probability of each type, and of O, for one token."""
        types: dict[str, float] = defaultdict(float)
        for tag, probability in (self.opinions or {}).get(index, {}).items():
            types[tag[2:]] += probability
        return {**types, NOTHING: max(0, 1 - sum(types.values()))}

    @cached_property
    def pooled_types(self) -> dict[int, dict[str, float]]:
        """Return smoothed type probabilities for each capitalised token, by token index.

        The model's probabilities for the token are averaged with its mean probabilities over all
        capitalised occurrences of the same word. OWN_WEIGHT sets the weights.
        """
        mentions = defaultdict(list)
        for index in self.capitals:
            mentions[self.book.words[index].lower()].append(index)
        pooled = {}
        for indices in mentions.values():
            own = [self.own_types(index) for index in indices]
            names = sorted({name for types in own for name in types})
            mean = {name: fmean(types.get(name, 0) for types in own) for name in names}
            for index, types in zip(indices, own, strict=True):
                pooled[index] = {
                    name: OWN_WEIGHT * types.get(name, 0) + (1 - OWN_WEIGHT) * mean[name]
                    for name in names
                }
        return pooled

    def support(self, span: Entity) -> float | None:
        """Return the model's probability of `span.type`, averaged over the span's words.

        Titles such as `Mr` are ignored, because the model was trained to leave them out of names.
        The result is None if no model is in use, or if the span holds only titles.
        """
        words = [index for index in span.indices if not is_title(self.book.words[index])]
        if self.opinions is None or not words:
            return None
        pooled = [self.pooled_types[index] for index in words if index in self.pooled_types]
        return fmean(types.get(span.type, 0) for types in pooled or map(self.own_types, words))
