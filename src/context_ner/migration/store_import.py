"""Imports an earlier release's downloads, models and predictions into the store.

The *store* is the folder results/.store, which caches the results of costly steps for all studies.
Each result is kept in a folder called an *entry*. An entry is named by its *key*, which is a hash
of the step's inputs and settings.
"""

from contextlib import suppress
from dataclasses import asdict
from itertools import product
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory
from typing import Any, get_args

from context_ner.corpus.sources import Part, corpus_checksums
from context_ner.errors import UserError, warn
from context_ner.experiments.cells import ORACLE_MODE
from context_ner.experiments.oracle import HELPFUL
from context_ner.files.storage import WEIGHTS, atomic, changed_files, digest, folder_checksums
from context_ner.migration.old_study import OldStudy
from context_ner.model.recipe import RECORD_NAME, TRAINING_RECORD, summarise_model
from context_ner.runner import store
from context_ner.runner.job import call
from context_ner.runner.receipts import receipt_of
from context_ner.steps.downloads import CorpusDownload, ModelDownload, TaggerDownload
from context_ner.steps.prediction import PredictionStep
from context_ner.steps.step import Identified, Step
from context_ner.steps.training import TrainingStep

UNUSABLE = (FileNotFoundError, UserError, KeyError)


def adopt(results: Path) -> None:
    """Import a study's results into the store, if version 0.1 or 0.2 made them.

    From version 0.3 on, each output has a *receipt*, which is a hidden file that records how the
    output was made. A study with no receipts is therefore from an earlier version.
    """
    _keep_model_of_version_0_3(results)
    if not (results / "downloads").is_dir() or any(results.rglob(".*.receipt")):
        return
    warn(f"{results} is from an earlier release. Its results are now entered into {store.STORE}.")
    for weights in results.rglob(f"*{WEIGHTS}"):
        # Old releases made weight files readable only by their owner.
        with suppress(OSError):
            copymode(weights.with_name("config.json"), weights)
    old, predictions = OldStudy(results), {}
    entries = _adopt_downloads(old)
    for file in results.glob("predictions/*/fold*/run*/[opt]*_k*.json"):
        # [opt] matches the file names that start with "oracle", "plain" or "target".
        with suppress(*UNUSABLE):
            predictions[file] = old.prediction(file)
    models = {results / "model", *results.glob("models/*/fold*/run*")}
    for model in models | {arguments["model"] for arguments in predictions.values()}:
        try:
            entry = _adopt_model(model, old.training(model))
        except UNUSABLE:
            if model.is_dir() and not changed_files(model):
                entry = store.STORE / "train" / digest([1, folder_checksums(model)])
                entries[model] = entry
                store.deposit(entry, [model])
                warn(f"It is not known how {model} was made. A copy is kept as {entry / '0'}.")
            continue
        entries[model] = entry
        for file, arguments in predictions.items():
            if arguments["model"] == model:
                outputs = [file]
                if arguments["mode"] == ORACLE_MODE:
                    for name in (HELPFUL.name, "searches"):
                        outputs.append(file.with_name(file.name.replace(ORACLE_MODE, name)))
                with suppress(*UNUSABLE):
                    step = call(PredictionStep.from_files, {**arguments, "model": entry / "0"})
                    entries[file] = _deposit(step, outputs)
    store.ADOPTED.write(results / store.ADOPTED_NAME, entries)


def _keep_model_of_version_0_3(results: Path) -> None:
    """Put the model/ folder of a study from version 0.3 into the store, if the store lacks it.

    Version 0.3 saved the trained model directly in model/. The current version trains the model in
    another folder, and then exports it to model/. With the old model in the store, that training
    need not run again.
    """
    outputs = [results / "model", results / ".summaries/model.json"]
    made = receipt_of(outputs[0])
    if made and made.entry and not made.entry.exists() and all(map(Path.exists, outputs)):
        with suppress(UserError):  # a damaged model is not stored, and so is trained again
            store.deposit(made.entry, outputs)


def _adopt_downloads(old: OldStudy) -> dict[Path, Path]:
    """Store the downloads whose origin is known, and map each one's path to its store entry."""
    downloads, entries = old.results / "downloads", {}
    for name in ("corpus", "characters", "reference"):
        found = folder_checksums(downloads / name)
        for corpus, part in product(("dekker", "dekker-original"), get_args(Part)):
            if found == corpus_checksums(corpus, part):
                step = CorpusDownload(Identified((corpus, part), found))
                entries[downloads / name] = _deposit(step, [downloads / name])
    if any(downloads.glob("nltk_data/taggers/*")) and not changed_files(downloads / "nltk_data"):
        tagger = downloads / "nltk_data"
        entries[tagger] = _deposit(TaggerDownload(), [tagger])
    with suppress(*UNUSABLE):
        encoder = downloads / "encoder"
        entries[encoder] = _deposit(
            ModelDownload(Identified(str(encoder), old.encoder())), [encoder]
        )
    return entries


def _adopt_model(model: Path, arguments: dict[str, Any]) -> Path:
    """Store a model under the key of the step that trained it, and return the store entry."""
    is_kept = model.is_dir()
    if is_kept:
        arguments["recipe"] = asdict(TRAINING_RECORD.read(model / RECORD_NAME).recipe)
    step = call(TrainingStep.from_files, arguments)
    with TemporaryDirectory() as scratch:
        if not is_kept:
            # The model's folder was deleted, but its predictions can still be stored. Their keys
            # include a checksum of the model's weights. So a small placeholder file, which holds
            # the training step's key, takes the place of the weights.
            model = Path(scratch, "model")
            with atomic(model) as folder:
                folder.mkdir()
                (folder / f"model{WEIGHTS}").write_text(step.key)
        summary = Path(scratch, "summary.json")
        summarise_model(model, summary)
        return _deposit(step, [model, summary], with_weights=is_kept)


def _deposit(step: Step, outputs: list[Path], with_weights: bool = True) -> Path:
    entry = store.entry_of(step)
    if not store.holds(entry, with_weights):
        store.deposit(entry, outputs, with_weights)
    return entry
