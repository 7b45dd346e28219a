"""Finds the model and the method of a finished study, so that they can tag new text.

A study is the set of experiments that one config file describes. A method consists of a heuristic
that picks context sentences, the number k of those sentences, and a decoding. A `Cell` names one
such combination that the study scored.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from context_ner.corpus.documents import DOCUMENTS, Document
from context_ner.errors import UserError
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.choice import choose_method
from context_ner.evaluation.selection import methods_of
from context_ner.experiments.cells import BASELINE_CELL, PLAIN_MODE, Cell
from context_ner.prediction.decoding import PLAIN_DECODING
from context_ner.prediction.schemes import TYPES
from context_ner.recognizer.method import Method, ModelOptions
from context_ner.retrieval.heuristics import BASELINE, HEURISTICS, heuristic_named
from context_ner.retrieval.plugins import plugin_version
from context_ner.study import grid
from context_ner.study.config import Study
from context_ner.study.results import Results, find_results, read_results
from context_ner.study.selectors import parse_selector
from context_ner.study.unsuitable_methods import skimmed_in


@dataclass(frozen=True)
class StudySetup:
    """Everything that a recognizer needs in order to reproduce a study's predictions."""

    model: Path
    method: Method
    options: ModelOptions
    # These are the study's own documents, without their gold tags. The study seeded its random
    # choices of context with each document's name. A random heuristic therefore needs these
    # documents in order to repeat those choices.
    documents: list[Document]


def setup_from_argument(argument: str) -> StudySetup:
    """Return the setup that the command-line option --method names.

    `argument` has the form `STUDY` or `STUDY,HEURISTIC,k=N,DECODING`.
    """
    if argument in HEURISTICS and not Path("results", argument).exists():
        raise UserError(f"--method names a study. For that heuristic, write --context {argument}.")
    named = parse_selector(argument)
    if named.mode != PLAIN_MODE:
        raise UserError(
            f"--method: {argument} names an oracle, a control or a reach, which cannot tag new "
            "text. Write STUDY, or STUDY,HEURISTIC,k=N,DECODING."
        )
    method = Method(named.heuristic, named.k, named.decoding)
    return setup_from_study(str(named.folder), method, named.fold, named.run)


def setup_from_study(
    name: str, wanted: Method | None, fold: int | None, run: int | None
) -> StudySetup:
    """Return the model of a study, together with one of the methods that the study tested.

    `wanted` names the method. If `wanted` is None, the method that the study recommends is used.
    """
    folder = find_results(name)
    results = read_results(folder)
    wanted = wanted or Method()
    study = results.study
    cell = _choose_cell(folder, results, wanted)
    fold = _one_of(folder, "fold", fold, study.folds_to_run)
    run = _one_of(folder, "run", run, study.runs_to_make)
    method = method_of(study, folder, cell, run, skimmed_in(study, fold, results.notices))
    method = replace(method, min_confidence=wanted.min_confidence)
    model = _model_folder(folder, study, cell, fold, run)
    if method.is_users_own:
        versions = yaml.safe_load((folder / "provenance/versions.yaml").read_bytes())
        if versions.get(cell.heuristic) != plugin_version(cell.heuristic):
            raise UserError(f"{cell.heuristic} was edited since the study. Run the study again.")
    options = options_of(study, folder)
    is_random = heuristic_named(cell.heuristic).is_random
    documents = _untagged_documents(folder) if is_random else []
    return StudySetup(model, method, options, documents)


def method_of(study: Study, folder: Path, cell: Cell, run: int, skim: bool) -> Method:
    """Return the method with which one of a study's cells was scored."""
    return Method(
        cell.heuristic,
        cell.k,
        cell.decoding,
        candidates=study.candidates,
        parameters=study.parameters.get(cell.heuristic, {}),
        sentence_encoder=str(folder / "downloads/sentence_encoder"),
        nltk_data=str(folder / "downloads/nltk_data"),
        seed=study.seed,
        run=grid.ranking_run(cell.heuristic, run),
        skim=skim,
    )


def options_of(study: Study, folder: Path) -> ModelOptions:
    """Return the options with which a study ran its model."""
    return ModelOptions(
        study.prediction.bfloat16,
        study.max_wordpieces,
        types=TYPES.read(folder / "split/types.json") if study.model else None,
        may_open_with_i=bool(study.model),
    )


def _untagged_documents(folder: Path) -> list[Document]:
    return [
        replace(document, sentences=tuple(replace(s, tags=()) for s in document.sentences))
        for document in DOCUMENTS.read(folder / "split/documents.json")
    ]


def _choose_cell(folder: Path, results: Results, wanted: Method) -> Cell:
    """Return the one cell that the study tested and that matches `wanted`.

    If `wanted` sets no heuristic, k or decoding, return the cell that the study recommends.
    """
    if (wanted.heuristic, wanted.k, wanted.decoding) == (None, None, None):
        return choose_method(results).cell
    bootstrap = Bootstrap(results.tables["counts"])
    tested = [BASELINE_CELL, *methods_of(bootstrap)]
    named = wanted.heuristic or BASELINE, wanted.decoding or PLAIN_DECODING.name
    cells = [c for c in tested if (c.heuristic, c.decoding) == named and wanted.k in (None, c.k)]
    if len(cells) != 1:
        heuristics, ks, decodings = (
            ", ".join(map(str, sorted({getattr(cell, part) for cell in tested})))
            for part in ("heuristic", "k", "decoding")
        )
        raise UserError(
            f"Name one heuristic, k and decoding that {folder} tested. Its heuristics are "
            f"{heuristics}. Its values of k are {ks}. Its decodings are {decodings}."
        )
    return cells[0]


def _one_of(folder: Path, what: str, number: int | None, made: list[int]) -> int:
    """Check a fold number or run number against the numbers in `made`, and return it.

    A run is one repetition of the study's training and testing. If `number` is None, return the
    first number in `made`.
    """
    if number not in (None, *made):
        raise UserError(f"{folder} has no {what} {number}. It has {', '.join(map(str, made))}.")
    return made[0] if number is None else number


def _model_folder(folder: Path, study: Study, cell: Cell, fold: int, run: int) -> Path:
    if study.model:
        model = folder / "downloads/ready_model"
    else:
        model = folder / f"models/{grid.model_for(study, cell.heuristic)}"
        model /= f"fold{fold}/run{run}"
    if not any(model.glob("*.safetensors")):
        advice = "" if study.keep_models else " with `keep_models: true`"
        raise UserError(
            f"{folder} holds scores, but not the model {model.relative_to(folder)}. "
            f"Run that study on this machine{advice}."
        )
    return model
