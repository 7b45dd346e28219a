"""What would spoil a study of a corpus that reads without a fault."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from context_ner.corpus.documents import Document


def types_in(document: Document, renamed: Mapping[str, str]) -> set[str]:
    found = {tag[2:] for sentence in document.sentences for tag in sentence.tags if tag != "O"}
    return {renamed.get(kind, kind) for kind in found} - {"O"}


def repeated_documents(documents: Sequence[Document]) -> Iterator[str]:
    first_with: dict[tuple[str, ...], str] = {}
    for document in documents:
        text = tuple(token for sentence in document.sentences for token in sentence.tokens)
        if (first := first_with.setdefault(text, document.name)) != document.name:
            yield (
                f"{first} and {document.name} are the same text, "
                "so a model may be tested on what it trained on."
            )


def rare_types(
    documents: Sequence[Document], folds: int, renamed: Mapping[str, str]
) -> Iterator[str]:
    holding = Counter(kind for document in documents for kind in types_in(document, renamed))
    if not holding:
        yield "the corpus has no entities, so every score would be 0."
    for kind, count in sorted(holding.items()):
        if count < folds:
            where = "one document" if count == 1 else f"{count} documents"
            unlearnt = ", and the one that does never trains on it" if count == 1 else ""
            yield f"{kind} is in only {where}, so not all {folds} folds test it{unlearnt}."


def idle_renamings(documents: Sequence[Document], renamed: Mapping[str, str]) -> Iterator[str]:
    found = {kind for document in documents for kind in types_in(document, {})}
    for kind in sorted(renamed.keys() - found - {"PERSON"}):  # that one is in the defaults
        if renamed[kind] != kind:
            yield f"correction.types: no {kind} is in the corpus, only {', '.join(sorted(found))}."


def unlearnt_types(
    training: Sequence[Document], test: Sequence[Document], renamed: Mapping[str, str]
) -> Iterator[str]:
    learnt, tested = ({t for d in part for t in types_in(d, renamed)} for part in (training, test))
    for kind in sorted(tested - learnt):
        yield f"{kind} is in the test corpus alone, so no model can learn it."
