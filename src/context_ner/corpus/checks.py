"""Warns of faults in a corpus that do not prevent reading it, but would spoil an experiment.

Several functions take the argument `renamed`. It maps an entity type in the corpus to the type that
replaces it, such as PERSON to PER.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from context_ner.corpus.documents import Document, tokens_of
from context_ner.corpus.sentences import END_MARKS, ENDS_IN_A_MARK
from context_ner.corpus.tags import find_entities

# A sentence of this many tokens, together with its context, is too long for the model's input.
LONG_SENTENCE = 300
LONG_DOCUMENT_TOKENS = 3000
UNIQUE_LENGTH = 12  # A sentence with fewer tokens than this may occur twice by chance.


def types_in(document: Document, renamed: Mapping[str, str]) -> set[str]:
    found = {tag[2:] for sentence in document.sentences for tag in sentence.tags if tag != "O"}
    return {renamed.get(kind, kind) for kind in found} - {"O"}


def repeated_documents(documents: Sequence[Document]) -> Iterator[str]:
    """Yield a warning for each document that has the same tokens as an earlier one."""
    first_with: dict[tuple[str, ...], str] = {}
    for document in documents:
        first = first_with.setdefault(tokens_of(document), document.name)
        if first != document.name:
            yield (
                f"{first} and {document.name} are the same text, "
                "so if one of them is tested, the other is left out of training."
            )


def untagged_documents(documents: Sequence[Document]) -> Iterator[str]:
    """Warn of documents that have no entity although they are long enough to have several.

    A document is long enough if the annotated documents average ten or more entities in a text of
    the same length.
    """
    tagged = [book for book in documents if types_in(book, {})]
    entities = sum(len(find_entities(s.tags)) for book in tagged for s in book.sentences)
    rate = entities / max(1, len(tokens_of(*tagged)))
    blank = [d.name for d in documents if not types_in(d, {}) and rate * len(tokens_of(d)) >= 10]
    if blank:
        yield (
            f"{len(blank)} of the documents, such as {blank[0]}, have no entity despite their "
            "length. If they were never annotated, take them out, because they count as text "
            "without names."
        )


def adjusted_spans(documents: Sequence[Document]) -> Iterator[str]:
    """Warn of annotated spans that were left out or adjusted when the corpus was read."""
    counts = sum((Counter(document.adjusted) for document in documents), Counter[str]())
    for what, count in counts.items():
        example = next(document.name for document in documents if what in document.adjusted)
        yield f"Spans that {what}: {count:,}, such as in {example}."


def unmarked_documents(corpus: str, documents: Sequence[Document]) -> Iterator[str]:
    """Warn if the user's test corpus is one long document.

    Most public datasets are read as one document, because they do not mark where each text starts.
    """
    if len(documents) == 1 and len(tokens_of(*documents)) > LONG_DOCUMENT_TOKENS:
        yield (
            f"{corpus} marks no documents, so its {len(documents[0].sentences):,} sentences count "
            "as one. Context needs documents: if these sentences come from many texts, context "
            "and pooling draw on unrelated ones. Mark each text's start with a line -DOCSTART-."
        )


def repeated_sentences(training: Sequence[Document], tested: Sequence[Document]) -> Iterator[str]:
    """Warn of long test sentences that also occur in the training documents."""
    trained = {sentence.tokens for document in training for sentence in document.sentences}
    sentences = [sentence.tokens for document in tested for sentence in document.sentences]
    if repeats := sum(len(tokens) >= UNIQUE_LENGTH and tokens in trained for tokens in sentences):
        yield (
            f"{repeats:,} of the {len(sentences):,} test sentences have {UNIQUE_LENGTH} tokens or "
            "more and also occur in the training documents, so the scores may be too high."
        )


def long_sentences(documents: Sequence[Document]) -> Iterator[str]:
    """Warn of very long sentences, and give the likely cause."""
    long = [
        (d.name, s.tokens) for d in documents for s in d.sentences if len(s.tokens) > LONG_SENTENCE
    ]
    if not long:
        return
    name, tokens = max(long, key=lambda pair: len(pair[1]))
    cause = "To split them, put a blank line after each sentence."
    split = "To split them, set `split_sentences: true` under `reading`."
    if END_MARKS.intersection(tokens[:-2]):
        cause = (
            f"The file's own breaks, such as blank lines, are not at each sentence's end. {split}"
        )
    elif any(map(ENDS_IN_A_MARK.search, tokens[:-1])):
        cause = f"The full stops are attached to words, so they do not end sentences. {split}"
    yield (
        f"sentences of over {LONG_SENTENCE} tokens: {len(long)}. The longest, in {name}, has "
        f"{len(tokens):,}. {cause}"
    )


def rare_types(
    documents: Sequence[Document], folds: int, renamed: Mapping[str, str]
) -> Iterator[str]:
    """Warn of entity types that are in too few documents for every fold to test them."""
    holding = Counter(kind for document in documents for kind in types_in(document, renamed))
    if not holding:
        yield "the corpus has no entities, so every score would be 0."
    for kind, count in sorted(holding.items()):
        if count < folds:
            where = "one document" if count == 1 else f"{count} documents"
            unlearnt = ". The fold that tests it cannot train on it" if count == 1 else ""
            yield f"{kind} is in only {where}, so not all {folds} folds test it{unlearnt}."


def idle_renamings(documents: Sequence[Document], renamed: Mapping[str, str]) -> Iterator[str]:
    """Warn if the setting `correction.types` renames a type that does not occur in the corpus."""
    found = {kind for document in documents for kind in types_in(document, {})}
    # PERSON causes no warning, because it is renamed to PER even if the user did not ask for that.
    for kind in sorted(renamed.keys() - found - {"PERSON"}):
        if renamed[kind] != kind:
            yield f"correction.types: no {kind} is in the corpus, only {', '.join(sorted(found))}."


def unlearnt_types(
    training: Sequence[Document], test: Sequence[Document], renamed: Mapping[str, str]
) -> Iterator[str]:
    """Warn of entity types that occur in the test documents but not in the training documents."""
    learnt, tested = ({t for d in part for t in types_in(d, renamed)} for part in (training, test))
    for kind in sorted(tested - learnt):
        yield f"{kind} is in the test corpus alone, so no model can learn it."
