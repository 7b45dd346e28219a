"""From a model's predictions for a book to its mentions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.sentences import normalise_typography
from context_ner.corpus.tags import find_entities
from context_ner.prediction.decoding import best_paths, weigh
from context_ner.prediction.tagger import Prediction
from context_ner.tagging.books import BookText


@dataclass(frozen=True)
class Mention:
    text: str
    type: str
    start: int
    end: int
    sentence: int  # counted through the whole file
    confidence: float

    @property
    def name(self) -> str:
        """The same wherever a line breaks, and whichever apostrophe was typed."""
        return " ".join(map(normalise_typography, self.text.split()))


def find_mentions(
    book: BookText, predict: Callable[[Document], Sequence[Prediction]], decoding: str
) -> Iterator[Mention]:
    number = 0
    for sentences in book.documents:
        text = [tuple(map(normalise_typography, book.tokens(spans))) for spans in sentences]
        predictions = predict(Document("book", tuple(Sentence(tokens, ()) for tokens in text)))
        chances, labels = weigh(text, predictions, decoding)
        paths = best_paths(chances, labels, decoding)
        for spans, rows, tags in zip(sentences, chances, paths, strict=True):
            for entity in find_entities(tags):
                start, end = spans[entity.start][0], spans[entity.end - 1][1]
                of_type = [label[2:] == entity.type for label in labels]
                weakest = rows[entity.start : entity.end, of_type].sum(-1).min()
                confidence = round(min(1.0, float(weakest)), 3)
                yield Mention(book.text[start:end], entity.type, start, end, number, confidence)
            number += 1


def tagged_documents(book: BookText, mentions: Sequence[Mention]) -> list[Document]:
    """The book's own tokens, in IOB2."""
    starting_at = {mention.start: mention for mention in mentions}
    current = None
    documents = []
    for sentences in book.documents:
        tagged = []
        for spans in sentences:
            tags = []
            for start, _ in spans:
                current = starting_at.get(start, current)
                if current and start < current.end:
                    tags.append(f"{'B' if start == current.start else 'I'}-{current.type}")
                else:
                    tags.append("O")
            tagged.append(Sentence(book.tokens(spans), tuple(tags)))
        documents.append(Document("book", tuple(tagged)))
    return documents
