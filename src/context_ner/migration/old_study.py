"""Works out which inputs and settings produced each file of a study from version 0.1 or 0.2.

A *study* is the set of experiments that one config file describes. The best source is the record
that Snakemake keeps of each output, in .snakemake/metadata. If a file has no such record, the
config that was saved in the study's folder provenance/ is used. That config is trusted only if the
checksums in provenance/ still match the study's files.
"""

import json
from ast import literal_eval
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any

from context_ner.corpus.folds import FOLDS, read_training_set
from context_ner.errors import UserError
from context_ner.files.storage import checksum
from context_ner.prediction.retriever_callbacks import guide_of
from context_ner.study import grid
from context_ner.study.config import Study
from context_ner.study.results import read_settings
from context_ner.study.settings import guide_version, of_prediction, of_training


class Unknown(UserError):
    """Raised when nothing proves that an output was made from the study's current files."""


class OldStudy:
    """The results folder of a study that was run with context-ner 0.1 or 0.2."""

    def __init__(self, results: Path) -> None:
        self.results = results
        self.split = {name: results / f"split/{name}.json" for name in ("documents", "folds")}
        self._study: Study | None = None
        with suppress(OSError, UserError):
            lines = (results / "provenance/checksums.sha256").read_text().splitlines()
            # Each line consists of a 64-digit checksum, two spaces and a path.
            if all(checksum(results / line[66:]) == line[:64] for line in lines):
                self._study = read_settings(results)

    @property
    def study(self) -> Study:
        """Return the settings in provenance/, or raise Unknown if they cannot be trusted."""
        if not self._study:
            raise Unknown
        return self._study

    def encoder(self) -> Any:
        """Return the pretrained encoder's name, or its checksums if it was a local folder."""
        if recorded := _recorded_params(self.results / "downloads/encoder"):
            return recorded[0]
        if _record(self.results / "provenance/config.yaml"):
            # Snakemake has a record of the saved config, but no usable record of the encoder. So
            # the config was saved again after the download, and may name a different encoder.
            raise Unknown
        return self.study.encoder

    def training(self, model: Path) -> dict[str, Any]:
        """Return the inputs and settings of the job that trained a model."""
        run = 0 if model == self.results / "model" else _number(model)
        if recorded := _recorded_params(model):
            settings = recorded[0]
        else:
            settings = self._training_in_provenance(model)
        inputs = {"encoder": self.results / "downloads/encoder", **self.split}
        rankings = [self._rankings(name, run) for name in settings["ks"]]
        _check_made_from(model, *inputs.values(), *rankings)
        documents, folds = self.split["documents"], self.split["folds"]
        held_out = settings["held_out"]
        others = sum(1 for fold in FOLDS.read(folds).values() if fold not in held_out)
        if len(read_training_set(documents, folds, *held_out)) < others:
            # The old model's training set included a duplicate of a test document. The current
            # version leaves such duplicates out, so it would train a different model.
            raise Unknown
        return {**settings, **inputs, "rankings": rankings}

    def prediction(self, file: Path) -> dict[str, Any]:
        """Return the inputs and settings of the job that made a file of predictions."""
        heuristic, fold, run = file.parts[-4], _number(file.parents[1]), _number(file.parent)
        mode, _, ks = file.stem.rpartition("_k")
        if guide_of(heuristic) == heuristic:
            # This heuristic is the user's own function, and it ran inside the prediction job. The
            # user may have edited the function since.
            raise Unknown
        evaluation = grid.Evaluation(heuristic, mode, fold, run, grid.split_ks(ks))
        if record := _record(file):
            settings = next(each for each in _recorded_params(file) if "fold" in each)
            model = next(
                Path(path) for path in record["input"] if "/fold" in path and ".json" not in path
            )
        else:
            asked = set(grid.evaluations(self.study))
            asked |= {each for e in asked for each in grid.reused_by(self.study, e)}
            if evaluation not in asked:
                raise Unknown
            settings = of_prediction(self.study, evaluation)
            name = grid.model_for(self.study, heuristic, evaluation.experiment)
            model = self.results / f"models/{name}/fold{fold}/run{run}"
        inputs = {"model": model, "rankings": self._rankings(heuristic, run), **self.split}
        _check_made_from(file, *inputs.values())
        names = {"heuristic": heuristic, "mode": mode, "guide": guide_version(evaluation)}
        return {**settings, **inputs, **names}

    def _training_in_provenance(self, model: Path) -> dict[str, Any]:
        """Return a model's training settings according to the config that is saved in provenance/.

        That config describes only the models that it asks for. Any other model in the results
        folder may have been trained with other settings, so this method raises Unknown for it.
        """
        for e in grid.evaluations(self.study):
            name = grid.model_for(self.study, e.heuristic, e.experiment)
            if model == self.results / f"models/{name}/fold{e.fold}/run{e.run}":
                return of_training(self.study, name, e.fold, e.run)
        raise Unknown

    def _rankings(self, heuristic: str, run: int) -> Path:
        return self.results / f"rankings/{heuristic}/run{grid.ranking_run(heuristic, run)}.json"


def _number(folder: Path) -> int:
    """Return the number in the name of a folder such as fold2 or run0."""
    return int(folder.name.removeprefix("fold").removeprefix("run"))


def _record(path: Path) -> Any:
    """Return Snakemake's record of how it made a file, or None."""
    file = Path(".snakemake/metadata", urlsafe_b64encode(bytes(path)).decode())
    return json.loads(file.read_bytes()) if file.is_file() else None


def _recorded_params(path: Path) -> list[Any]:
    """Return the `params` that Snakemake recorded for the job that made a file.

    Only the params that are JSON strings are returned, and they are decoded.
    """
    params = map(literal_eval, (_record(path) or {}).get("params", []))
    return [json.loads(text) for text in params if isinstance(text, str) and text[:1] in '{"']


def _check_made_from(path: Path, *inputs: Path) -> None:
    """Check in Snakemake's records that none of the `inputs` is newer than `path`.

    Raise Unknown if an input is newer, or if an input has a record while `path` has none.
    """
    made = _record(path)
    for input_made in map(_record, inputs):
        if input_made and (not made or input_made["endtime"] > made["endtime"]):
            raise Unknown
