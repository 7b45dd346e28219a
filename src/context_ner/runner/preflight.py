"""Checks a study against the files that it names, before any job starts."""

from collections.abc import Sequence
from pathlib import Path

from context_ner.corpus.checks import (
    idle_renamings,
    long_sentences,
    rare_types,
    repeated_documents,
    types_in,
    unlearnt_types,
)
from context_ner.corpus.documents import Document
from context_ner.corpus.reading import find_books, overlooked_files, read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.corpus.sources import (
    LIST_SUFFIX,
    PUBLIC_CORPORA,
    character_lists,
    local_path,
    pinned_files,
)
from context_ner.correction.book import PERSON
from context_ner.correction.copies import Copies
from context_ner.correction.decisions import SHEET_SUFFIXES, Decision, find_sheets, read_decisions
from context_ner.errors import UserError, warn
from context_ner.names.variants import Name, read_character_list
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.plugins import check_plugin
from context_ner.runner.cost.workload import CorpusSize
from context_ner.study.config import Study

LISTS_FOLDER = "characters"
PUBLIC_CORPUS_SIZE = CorpusSize(sentences=12_575, words=213_033)


def check_inputs(study: Study) -> CorpusSize:
    _check_nothing_is_overwritten(study)
    for name in (*study.heuristics, *study.oracles, *study.training.shared_on):
        if name not in HEURISTICS:
            check_plugin(name)
    return _check_corpus(study)


def _check_nothing_is_overwritten(study: Study) -> None:
    for key, value in {
        "corpus": study.corpus,
        "test_corpus": study.test_corpus,
        "encoder": study.encoder,
        "correction.model": study.correction.model,
    }.items():
        if value and Path(value).expanduser().resolve().is_relative_to(study.results.resolve()):
            raise UserError(
                f"{key}: {value} lies in {study.results}, which this study overwrites. "
                "Move it, or give the study another name."
            )


def _check_corpus(study: Study) -> CorpusSize:
    if study.corpus in PUBLIC_CORPORA:
        _check_enough_documents(study, len(pinned_files(study.corpus, "texts")))
        return PUBLIC_CORPUS_SIZE
    documents, renamed = _read_local(study, study.corpus), study.correction.types
    tested = _read_local(study, study.test_corpus) if study.test_corpus else []
    _check_enough_documents(study, len(documents))
    if study.test_corpus:
        _check_names_differ(study, study.test_corpus, documents, tested)
        warn(*unlearnt_types(documents, tested, renamed))
    elif study.trains:
        warn(*rare_types(documents, study.folds, renamed))
    warn(*repeated_documents(documents + tested), *idle_renamings(documents + tested, renamed))
    sentences = [sentence for document in documents + tested for sentence in document.sentences]
    words = sum(len(sentence.tokens) for sentence in sentences)
    return CorpusSize(len(sentences), words, sum(len(document.sentences) for document in tested))


def _read_local(study: Study, corpus: str) -> list[Document]:
    path = local_path(corpus)
    warn(*overlooked_files(path, study.join_chapters))
    lists = character_lists(path, study.join_chapters).values()
    for file in lists:
        read_character_list(file)
    for file in sorted(set(path.glob(f"[!.]*{LIST_SUFFIX}*")) - set(lists)):
        warn(f"{file} is not used. The list for BOOK.conll is named BOOK{LIST_SUFFIX}.")
    documents = list(
        map(split_sentences, read_corpus(path, study.join_chapters, study.reading.options))
    )
    warn(*long_sentences(documents))
    types = sorted({kind for d in documents for kind in types_in(d, study.correction.types)})
    if types and PERSON not in types and (lists or study.correction.model):
        warn(
            f"the correction rules tag persons as {PERSON}, but the corpus has only "
            f"{', '.join(types)}. If one of those means a person, map it in correction.types."
        )
    return documents


def _check_enough_documents(study: Study, count: int) -> None:
    if study.test_corpus and study.validation and count < 2:
        raise UserError(f"validation: {study.corpus} has one document, so none can be held out.")
    if study.trains and not study.test_corpus and count < study.folds:
        raise UserError(
            f"folds: {study.folds} folds need at least {study.folds} documents, but the corpus "
            f"{study.corpus} has {count}. Use fewer folds or a `test_corpus`. To correct it and "
            "test nothing, set `heuristics` and `oracles` to []."
        )


def _check_names_differ(
    study: Study, test_corpus: str, documents: Sequence[Document], tested: Sequence[Document]
) -> None:
    def names(corpus: str, read: Sequence[Document]) -> set[str]:
        files = [name for name, _ in find_books(local_path(corpus), study.join_chapters)]
        return {name.casefold() for name in (*files, *(document.name for document in read))}

    if shared := names(study.corpus, documents) & names(test_corpus, tested):
        raise UserError(
            f"test_corpus: {min(shared)} is in both {study.corpus} and {test_corpus}. "
            "Remove it from one or, if they are two texts, rename one."
        )


def gather_decisions(study: Study, may_write: bool) -> list[Decision]:
    """Also from a sheet that was filled in under the results, which is first moved to safety."""
    for stray in sorted(study.review.parent.glob("[!.~]*")):
        if stray.suffix.lower() in SHEET_SUFFIXES and stray.is_file():
            raise UserError(f"{stray} is not read there. Move it into {study.review}/.")
    copies = Copies(study.results)
    if may_write:
        for old, new in copies.move_edited_sheets(study.review).items():
            warn(f"{old} was edited, so it is now {new}, where decisions are kept.")
        copies.restore_missing()
    unmoved = [sheet for sheet in copies.edited_sheets() if sheet.suffix in SHEET_SUFFIXES]
    return read_decisions([*find_sheets(study.review), *unmoved])


def own_character_lists(study: Study) -> dict[str, list[Name]]:
    """Those kept with the decisions, by book. They were drafted, and maybe edited."""
    files = sorted((study.review / LISTS_FOLDER).glob(f"[!.]*{LIST_SUFFIX}"))
    return {file.stem: sorted(read_character_list(file)) for file in files}
