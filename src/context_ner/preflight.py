"""Checks a study against the files that it names, before any job starts."""

import sys
from collections.abc import Collection
from pathlib import Path

import yaml

from context_ner.config import Study
from context_ner.corpus import read_corpus
from context_ner.correction.book import NOTHING, PERSON, types_of
from context_ner.correction.characters import read_character_list
from context_ner.correction.decisions import Decision, read_decisions
from context_ner.errors import UserError
from context_ner.heuristics import HEURISTICS
from context_ner.plugins import plugin_file
from context_ner.sources import LIST_SUFFIX, PUBLIC_CORPORA, local_files, local_path, pinned_files
from context_ner.splitting import split_sentences
from context_ner.workload import CorpusSize

PUBLIC_CORPUS_SIZE = CorpusSize(sentences=12_575, words=213_033)


def check_inputs(study: Study, decisions: Collection[Decision]) -> CorpusSize:
    _check_nothing_is_overwritten(study)
    for name in (*study.heuristics, *study.oracles, *study.training.shared_on):
        if name not in HEURISTICS:
            plugin_file(name)
    documents, size = _check_corpus(study)
    if study.trains and documents < study.folds:
        raise UserError(
            f"folds: {study.folds} folds need at least {study.folds} documents, but the corpus "
            f"{study.corpus} has {documents}. To correct it and train nothing, set `heuristics` "
            "and `oracles` to []."
        )
    _check_no_decision_is_lost(study, decisions)
    return size


def _check_nothing_is_overwritten(study: Study) -> None:
    for key, value in {
        "corpus": study.corpus,
        "encoder": study.encoder,
        "correction.model": study.correction.model,
    }.items():
        if value and Path(value).expanduser().resolve().is_relative_to(study.results.resolve()):
            raise UserError(
                f"{key}: {value} lies in {study.results}, which this study overwrites. "
                "Move it, or give the study another name."
            )


def _check_corpus(study: Study) -> tuple[int, CorpusSize]:
    """Returns the number of its documents, and its size."""
    corpus = study.corpus
    if corpus in PUBLIC_CORPORA:
        return len(pinned_files(corpus, "texts")), PUBLIC_CORPUS_SIZE
    lists = local_files(corpus, "characters").values()
    for file in lists:
        read_character_list(file)
    for file in sorted(set(local_path(corpus).glob(f"[!.]*{LIST_SUFFIX}*")) - set(lists)):
        _warn(f"{file} is not used. The list for BOOK.conll is named BOOK{LIST_SUFFIX}.")
    documents = read_corpus(local_path(corpus))
    found = {kind for d in documents for s in d.sentences for kind in types_of(s.tags)} - {NOTHING}
    types = sorted({study.correction.types.get(kind, kind) for kind in found})
    if types and PERSON not in types and (lists or study.correction.model):
        _warn(
            f"the correction rules tag persons as {PERSON}, but the corpus has only "
            f"{', '.join(types)}. If one of those means a person, map it in correction.types."
        )
    sentences = [s for document in documents for s in split_sentences(document).sentences]
    return len(documents), CorpusSize(len(sentences), sum(len(s.tokens) for s in sentences))


def _warn(message: str) -> None:
    print(f"Warning: {message}", file=sys.stderr)


def check_for_repeated_keys(path: Path) -> None:
    """YAML keeps the last of two equal keys in silence, and with it only the last section."""
    pending = [yaml.compose(path.read_bytes(), yaml.SafeLoader)]
    while pending:
        if isinstance(node := pending.pop(), yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                if str(key.value) in seen:
                    raise UserError(f"{path}:{key.start_mark.line + 1}: {key.value} is set twice.")
                seen.add(str(key.value))
                pending.append(value)


def _check_no_decision_is_lost(study: Study, kept: Collection[Decision]) -> None:
    """People fill the sheet in where they find it, which is where a run writes the next one."""
    if strays := sorted(study.review.parent.glob("[!.~]*.[ct]sv")):
        raise UserError(f"{strays[0]} is not read there. Move it into {study.review}/.")
    sheet = study.results / "correction" / "sheet.csv"
    advice = f"A run would overwrite it: move it into {study.review}/, under a name of its own."
    try:
        unkept = sheet.exists() and set(read_decisions([sheet])) - set(kept)
    except UserError as error:
        raise UserError(f"{error}\nThis sheet has been edited. {advice}") from error
    if unkept:
        raise UserError(f"{sheet} holds decisions. {advice}")
