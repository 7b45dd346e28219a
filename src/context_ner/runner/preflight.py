"""Checks a study's settings and the files that those settings name, before any job starts.

A study is the set of experiments that one config file describes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from context_ner.corpus import checks, sources
from context_ner.corpus.documents import Document, tokens_of
from context_ner.corpus.english import is_english
from context_ner.corpus.public import PUBLIC_CORPORA, PublicCorpus
from context_ner.corpus.reading import find_books
from context_ner.corpus.sources import local_path
from context_ner.correction.book import PERSON
from context_ner.correction.inspection import read_checked
from context_ner.errors import UserError, warn
from context_ner.model.recipe import AUTO
from context_ner.retrieval.plugins import check_plugin
from context_ner.runner.workload import Workload
from context_ner.study import suitability
from context_ner.study.config import Study
from context_ner.study.revisions import named_models
from context_ner.study.unsuitable_methods import Fitted, fit_to_corpus, without_skimming


@dataclass(frozen=True)
class Checked:
    """The facts that the checks found out about a study and its corpus."""

    fitted: Fitted
    workload: Workload
    # This message says why the nouns of the corpus cannot be identified, or is None if they can be.
    # It is shown as an error only if a job needs the nouns, as the heuristic `samenoun` does.
    why_no_nouns: str | None = None


def check_inputs(study: Study) -> Checked:
    """Check a study's corpora, its paths and any retrieval functions that the user wrote.

    Methods that do not suit the corpus are turned off in the returned study. A definite mistake
    raises UserError. A possible mistake is printed as a warning.
    """
    paths = study.model_dump(
        include={"corpus", "dev_corpus", "test_corpus", "encoder", "model", "sentence_encoder"}
    )
    for key, value in (paths | {"correction.model": study.correction.model}).items():
        if value and Path(value).expanduser().resolve().is_relative_to(study.results.resolve()):
            cause = f"{key}: {value} lies in {study.results}, which is overwritten"
            raise UserError(f"{cause} by this study. Move it, or give the study another name.")
    warn(*filter(None, (model.newer_revision_notice() for model in named_models(study))))
    for name in {*study.own_retrievers, *study.parameters}:
        check_plugin(name, study.parameters.get(name))
    if (style := study.figures.style) and not Path(style).expanduser().is_file():
        raise UserError(
            f"figures.style: there is no file {style}. Name a Matplotlib style file, or use null."
        )
    if study.corpus in PUBLIC_CORPORA:
        return _check_public(study, PUBLIC_CORPORA[study.corpus])
    documents, renamed = _read_local(study, study.corpus), study.correction.types
    tested = _read_local(study, study.test_corpus) if study.test_corpus else []
    dev = _read_local(study, study.dev_corpus) if study.dev_corpus else []
    _check_names_differ(study, {"corpus": documents, "dev_corpus": dev, "test_corpus": tested})
    _check_enough_documents(study, len(documents))
    books = documents + tested
    foreign = not is_english(tokens_of(*books))
    suitability.check_rules_fit(study, books, foreign)
    if study.test_corpus:
        warn(*checks.unlearnt_types(documents, tested, renamed))
    elif study.trains:
        warn(*checks.rare_types(documents, study.folds, renamed))
    warn(
        *checks.repeated_documents(books),
        *checks.idle_renamings(books, {} if study.model else renamed),
    )
    fitted = fit_to_corpus(study, documents, tested)
    further = *checks.untagged_documents(books), *suitability.study_notices(study, foreign)
    of_split = _notices_of_split(study, documents, dev, tested)
    fitted = replace(fitted, notices=[*fitted.notices, *further, *of_split])
    warn(*fitted.notices)
    sentences = [sentence for document in books for sentence in document.sentences]
    words = sum(len(sentence.tokens) for sentence in sentences)
    sizes = len(sentences), words, sum(len(book.sentences) for book in tested), len(books)
    types = {kind for book in documents for kind in checks.types_in(book, renamed)}
    no_nouns = suitability.why_nouns_are_unknown(books, foreign)
    return Checked(fitted, Workload(fitted.study, *sizes, len(types)), no_nouns)


def _check_public(study: Study, corpus: PublicCorpus) -> Checked:
    """Check a study of a public corpus, which the workflow may not have downloaded yet.

    The checks therefore use the facts that are recorded in `corpus`, such as its size and language.
    """
    _check_enough_documents(study, corpus.documents)
    foreign = not corpus.is_english
    suitability.check_rules_fit(study, [], foreign)
    fitted = Fitted(study) if corpus.may_skim else without_skimming(study)
    notices = [*fitted.notices, *suitability.study_notices(study, foreign)]
    warn(*notices)
    sizes = corpus.sentences, corpus.words, 0, corpus.documents
    if tested := PUBLIC_CORPORA.get(study.test_corpus or ""):
        sentences, words = corpus.sentences + tested.sentences, corpus.words + tested.words
        sizes = sentences, words, tested.sentences, corpus.documents + tested.documents
    workload = Workload(fitted.study, *sizes)
    no_nouns = suitability.why_nouns_are_unknown([], foreign)
    return Checked(replace(fitted, notices=notices), workload, no_nouns)


def _read_local(study: Study, corpus: str) -> list[Document]:
    """Read and check a corpus that is in the user's own files.

    Corpus correction proposes the type PER for the names of persons. So this function warns if
    correction could make such proposals, but the corpus never uses the type PER.
    """
    documents = read_checked(local_path(corpus), study.join_chapters, study.reading.options)
    lists = sources.character_lists(local_path(corpus), study.join_chapters)
    renamed = study.correction.form.types
    types = sorted({kind for document in documents for kind in checks.types_in(document, renamed)})
    asks_model = study.correction.model and (study.correction.model != AUTO or not study.is_scored)
    if types and PERSON not in types and (lists or asks_model):
        warn(
            f"a review would propose persons as {PERSON}, but the corpus has only "
            f"{', '.join(types)}. If one of those means a person, map it in correction.types."
        )
    return documents


def _check_enough_documents(study: Study, count: int) -> None:
    if study.test_corpus and study.validation and count < 2:
        raise UserError(
            f"validation: {study.corpus} has one document, so none can be held out. "
            "Add more documents, or set `validation: false`."
        )
    if study.trains and not study.test_corpus and count < study.folds:
        raise UserError(
            f"folds: {study.folds} folds need at least {study.folds} documents, but the corpus "
            f"{study.corpus} has {count}. Use fewer folds or a `test_corpus`. To correct it and "
            "test nothing, set `heuristics` and `oracles` to []."
        )


def _check_names_differ(study: Study, parts: Mapping[str, list[Document]]) -> None:
    """Refuse a document name that occurs in two of the study's corpora.

    `parts` maps the name of a setting, such as "test_corpus", to the documents of that corpus.
    """
    owners: dict[str, str] = {}
    for setting, documents in parts.items():
        path = getattr(study, setting)
        files = find_books(local_path(path), study.join_chapters) if path else []
        names = {*(name for name, _ in files), *(document.name for document in documents)}
        for name in sorted({name.casefold() for name in names}):
            other = owners.setdefault(name, setting)
            if other != setting:
                raise UserError(
                    f"{setting}: {name} is in both {getattr(study, other)} and {path}. "
                    "Remove it from one or, if they are two texts, rename one."
                )


def _notices_of_split(
    study: Study, training: list[Document], dev: list[Document], tested: list[Document]
) -> Iterator[str]:
    """Yield warnings about the test and development sets, such as overlap with the training set.

    Raise UserError if the development set has no entities, or if most of its documents are copies
    of test documents. In cross-validation, every document in `training` counts as a test document.
    """
    if dev and not any(checks.types_in(document, {}) for document in dev):
        raise UserError(
            f"dev_corpus: {study.dev_corpus} has no entities, so no model can be chosen on it. "
            "Give a labelled file, or delete the setting."
        )
    if tested and not any(checks.types_in(document, {}) for document in tested):
        yield (
            f"{study.test_corpus} has no entities, so every test score will be 0. "
            "To tag unlabelled text, use `context-ner predict`."
        )
    if tested:
        yield from checks.unmarked_documents(str(study.test_corpus), tested)
        yield from checks.repeated_sentences(training, tested)
    texts = {tokens_of(document) for document in tested or training}
    if repeats := [document.name for document in dev if tokens_of(document) in texts]:
        if 2 * len(repeats) > len(dev):
            raise UserError(
                f"dev_corpus: most of its documents, such as {repeats[0]}, are also tested. "
                "Choosing a model on them would raise its test score. Use other text."
            )
        yield f"{len(repeats)} development documents, such as {repeats[0]}, are also tested."
