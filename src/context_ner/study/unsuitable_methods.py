"""Turns off the heuristics, decodings and shortcuts that do not suit a corpus.

Some of these methods make an assumption about names, for example that a name is capitalised. In
this module, an "exception" is a gold mention that breaks such an assumption. A method is turned off
if the training set has too many exceptions.

Skimming is a shortcut that does not run the model on a sentence in which no word looks like a name.
A gold mention in such a sentence is therefore an exception too.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from context_ner.corpus.assumptions import (
    OUTVOTED,
    SKIMMED,
    TOUCHING,
    UNCAPITALISED,
    count_exceptions,
)
from context_ner.corpus.capitals import lacks_capitals
from context_ner.corpus.documents import Document, tokens_of
from context_ner.corpus.folds import deal_folds, training_set
from context_ner.errors import UserError
from context_ner.prediction.decoding import DECODINGS
from context_ner.retrieval.heuristics import BASELINE, HEURISTICS
from context_ner.study import grid
from context_ner.study.config import Study

# Skimming is turned off if it would skip more than this share of the mentions. In the paper's
# corpus, the share that it skips is 0.0005.
MOST_SKIMMED = 0.005
# Each kind of exception has a limit and a description. The limit is the largest share of the
# mentions that may be exceptions of that kind. The description goes into the notice for the user.
LIMITS = {
    UNCAPITALISED: (0.5, "have no capital letter, which such a method needs"),
    OUTVOTED: (
        0.1,
        "would be mistagged by pooling, because their words mostly have other tags in the same "
        "document",
    ),
    TOUCHING: (0.02, "would be joined to the name before them"),
}

# This is the start of the notice that says that skimming was turned off. Finished studies have
# saved that notice, and `skimmed_in` recognises it by these exact words.
TURNED_OFF = "Turned off in fold {}: "

# The share of the training mentions that are exceptions, by fold and then by kind of exception.
Shares = dict[int | None, dict[str, float]]


@dataclass(frozen=True)
class Fitted:
    """A study whose unsuitable methods are turned off, with notices that tell the user so."""

    # The settings for the study as a whole. If skimming is turned off in only some of the folds
    # that are run, it is still on here, and `by_fold` has each fold's own settings.
    study: Study
    notices: Sequence[str] = ()
    by_fold: Mapping[int | None, Study] | None = None

    def for_fold(self, fold: int | str | None) -> Study:
        """Return the settings of one fold.

        If `fold` is None, return the settings for the model that trains on the whole corpus.
        """
        if not self.by_fold:
            return self.study
        return self.by_fold.get(None if fold is None else int(fold), self.study)


def fit_to_corpus(
    study: Study, documents: Sequence[Document], tested: Sequence[Document]
) -> Fitted:
    """Turn off the methods that do not suit the study's corpus, and return the changed study.

    The exceptions are counted in each fold's own training set, so that the fold's models and
    predictions do not depend on any other gold tags.
    """
    if study.model:
        return _fit_to_text(study, documents)
    books, test_names = [*documents, *tested], [book.name for book in tested]
    fold_of = deal_folds((book.name for book in books), test_names, study.folds, study.seed)
    counted = {book.name: count_exceptions(book, study.correction.types) for book in documents}
    shares: Shares = {None: _shares(counted.values())}
    notices: list[str] = []
    for fold in [0] if tested else range(study.folds):
        held_out = grid.held_out_folds(study, fold)
        training = training_set(books, fold_of, held_out)
        shares[fold] = _shares([counted[book.name] for book in training])
        if study.trains and fold in study.folds_to_run:
            held_out_names = {name for name in fold_of if fold_of[name] in held_out}
            notices += _of_repeats(fold, training, books, held_out_names)
    caseless = {
        fold_of[book.name]: book.name
        for book in books
        if lacks_capitals([sentence.tokens for sentence in book.sentences])
    }
    methods = _fit_methods(study, shares)
    fitted = _fit_skimming(methods.study, shares, caseless)
    return replace(fitted, notices=[*notices, *methods.notices, *fitted.notices])


def _fit_methods(study: Study, shares: Shares) -> Fitted:
    """Leave out the heuristics and decodings that would get too many training mentions wrong."""
    if not study.trains:
        return Fitted(study, [])
    notices = []
    for exception, (most, why) in LIMITS.items():
        share = max(shares[fold].get(exception, 0) for fold in study.folds_to_run)
        if share > most and (used := _failing_on(study, exception)):
            cause = f"{share:.0%} of the training names {why}"
            notices.append(f"The study does not test {', '.join(used)}, because {cause}.")
            study = _without(study, used)
    return Fitted(study, notices)


def _fit_skimming(study: Study, shares: Shares, caseless: Mapping[int, str]) -> Fitted:
    """Turn skimming off in each fold in which it would skip too many names.

    `caseless` maps a fold to the name of one of its documents in which most sentences have no
    capital letter. A fold with no such document is not in `caseless`.
    """
    by_fold, notices = {}, []
    for each in shares:
        share, book = shares[each].get(SKIMMED, 0), None
        if share > MOST_SKIMMED:
            why = f"{share:.1%} of its training names are in sentences with nothing like a name"
        elif each is not None and (book := caseless.get(grid.scored_fold(study, each))):
            why = f"most sentences of {book} have no capital"
        else:
            by_fold[each] = study
            continue
        by_fold[each] = _reading_all(study, in_training=not book)
        if each in study.folds_to_run and (off := _changed(study, by_fold[each])):
            notices.append(f"{TURNED_OFF.format(each)}{off}, because {why}.")
    run = [by_fold[fold] for fold in study.folds_to_run]
    folds_agree = all(settings == run[0] for settings in run)
    return Fitted(run[0] if folds_agree else study, notices, by_fold)


def skimmed_in(study: Study, fold: int, notices: Sequence[str]) -> bool:
    """Tell from a finished study's settings and notices whether it used skimming in this fold."""
    turned_off = f"{TURNED_OFF.format(fold)}prediction.skim"
    return study.prediction.skim and not any(each.startswith(turned_off) for each in notices)


def _of_repeats(
    fold: int, training: Sequence[Document], books: Sequence[Document], held_out: set[str]
) -> Iterator[str]:
    """Yield a notice if any of a fold's training documents repeat the text of its test documents.

    Such documents are normally left out of training. Raise UserError if the fold then has nothing
    to train on.
    """
    repeats = sorted({book.name for book in books} - held_out - {book.name for book in training})
    named = ", ".join(repeats[:5])
    if len(repeats) > 5:
        named += " and others"
    if repeats and not training:
        raise UserError(
            f"Fold {fold} has nothing to train on but {named}, which mostly repeats the sentences "
            "that it is tested on. Keep one version of each text."
        )
    if repeats:
        yield f"Fold {fold} does not train on {named}, which mostly repeats a test document."
    elif tokens_of(*training[:1]) in (tokens_of(book) for book in books if book.name in held_out):
        yield f"Fold {fold} has nothing to train on but copies of its test documents."


def _fit_to_text(study: Study, documents: Sequence[Document]) -> Fitted:
    """Turn off the unsuitable methods in a study that tests an existing model.

    Such a study has no training set whose tags could be counted, so only the text is checked.
    """
    notices, used = [], _failing_on(study, UNCAPITALISED)
    if used and lacks_capitals([s.tokens for book in documents for s in book.sentences]):
        notices.append(
            f"The study does not test {', '.join(used)}, because most sentences have no capital."
        )
        study = _without(study, used)
    if study.prediction.skim:
        notices.append("Turned off: prediction.skim, since no training tags show that it is safe.")
    return Fitted(_reading_all(study, in_training=False), notices)


def without_skimming(study: Study) -> Fitted:
    """Turn skimming off, for a public corpus in which it is known to skip too many names."""
    fitted = _reading_all(study, in_training=study.trains)
    why = f"over {MOST_SKIMMED:.1%} of the names are in sentences with nothing like a name"
    off = _changed(study, fitted)
    return Fitted(fitted, [f"Turned off: {off}, because {why}."] if off else [])


def _shares(counts: Collection[Counter[str]]) -> dict[str, float]:
    """Return, for each kind of exception, the share of all mentions that are of that kind."""
    total = sum(counts, Counter[str]())
    return {name: count / total["mentions"] for name, count in total.items()}


def _failing_on(study: Study, exception: str) -> list[str]:
    """Return the study's heuristics and decodings that get this kind of mention wrong."""
    methods = {name for name, each in DECODINGS.items() if exception in each.fails_on}
    if exception == UNCAPITALISED:
        methods |= {name for name, each in HEURISTICS.items() if each.needs_capitals}
    return sorted(methods & {*study.heuristics, *study.oracles, *study.decodings})


def _without(study: Study, methods: Collection[str]) -> Study:
    """Return the study without these heuristics and decodings."""

    def kept(names: list[str]) -> list[str]:
        return [name for name in names if name not in methods]

    controls = {control: kept(names) for control, names in study.controls.items()}
    lists = {key: kept(getattr(study, key)) for key in ("heuristics", "oracles", "decodings")}
    if not (lists["heuristics"] or lists["oracles"]):
        lists["heuristics"] = [BASELINE]
    return study.model_copy(update={**lists, "controls": controls})


def _reading_all(study: Study, in_training: bool) -> Study:
    """Return the study with skimming turned off in prediction.

    If `in_training` is true, training also uses every sentence, instead of only a sample of the
    sentences without names.
    """
    training = study.training.model_copy(update={"nameless_share": 1.0} if in_training else {})
    prediction = study.prediction.model_copy(update={"skim": False})
    return study.model_copy(update={"training": training, "prediction": prediction})


def _changed(given: Study, fitted: Study) -> str:
    """Name the skimming settings that differ between two studies, or return "" if none does."""
    names = []
    if given.prediction != fitted.prediction:
        names.append("prediction.skim")
    if given.training != fitted.training:
        names.append("training.nameless_share")
    return " and ".join(names)
