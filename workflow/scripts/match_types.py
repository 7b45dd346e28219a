"""Matches the entity types of an already trained NER model to the entity types of the corpus."""

from pathlib import Path

from context_ner.corpus.checks import types_in
from context_ner.corpus.documents import DOCUMENTS
from context_ner.errors import warn
from context_ner.model.sources import config_of
from context_ner.prediction.schemes import TYPES, match_types, type_notices
from context_ner.runner.job import run_job
from context_ner.study.results import NOTICES


def main(documents: Path, model: Path, renamed: dict[str, str], types: Path, notices: Path) -> None:
    books = DOCUMENTS.read(documents)
    in_corpus = {kind for book in books for kind in types_in(book, {})}
    matched = match_types(list(config_of(model)["id2label"].values()), in_corpus, renamed)
    TYPES.write(types, matched)
    told = list(type_notices(matched, in_corpus))
    NOTICES.write(notices, told)
    warn(*told)


if __name__ == "__main__":
    run_job(main)
