"""Checks a user's corpus, and the lists of its books' characters, for errors.

`context-ner check` runs these checks, and so does the workflow before it starts a study.
"""

from pathlib import Path

from context_ner.corpus.checks import adjusted_spans, long_sentences
from context_ner.corpus.documents import Document
from context_ner.corpus.options import Reading
from context_ner.corpus.reading import overlooked_files, read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.corpus.sources import LIST_SUFFIX, character_lists
from context_ner.errors import Problems, UserError, lines_of, warn
from context_ner.names.variants import read_character_list


def read_checked(path: Path, join_chapters: bool, reading: Reading) -> list[Document]:
    """Return a corpus's documents, and print any warnings about the corpus.

    If the corpus has errors, raise one `Problems` exception that holds all of them.
    """
    warn(*overlooked_files(path, join_chapters))
    errors: list[str] = []
    try:
        documents = list(map(split_sentences, read_corpus(path, join_chapters, reading)))
    except UserError as error:
        errors += lines_of(error)
    lists = character_lists(path, join_chapters).values()
    for file in lists:
        try:
            read_character_list(file)
        except UserError as error:
            errors += lines_of(error)
    if errors:
        raise Problems(errors)
    for file in sorted(set(path.glob(f"[!.]*{LIST_SUFFIX}*")) - set(lists)):
        warn(f"{file} is not used. The list for BOOK.conll is named BOOK{LIST_SUFFIX}.")
    warn(*adjusted_spans(documents), *long_sentences(documents))
    return documents
