"""Makes a study keep using the same revision of each Hugging Face model that its config names.

A revision is a commit in the model's repository on the Hugging Face Hub. If the config gives no
revision, the study records the revision that it downloads first.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path

import yaml

from context_ner.files.storage import Format
from context_ner.model.recipe import AUTO
from context_ner.model.sources import (
    cached_revision,
    fetch_revision,
    is_unpinned,
    name_and_revision,
)
from context_ner.retrieval.heuristics import EMBEDDINGS
from context_ner.study.config import Study
from context_ner.study.results import SETTINGS

# Each setting that names a model, with the folder in downloads/ that the model goes to.
MODEL_FOLDERS = {
    "encoder": "encoder",
    "correction.model": "ner_model",
    "model": "ready_model",
    "sentence_encoder": "sentence_encoder",
}
# The file in this format maps a model's name to its revision.
REVISIONS = Format("model revisions", 1, dict[str, str])


@dataclass(frozen=True)
class NamedModel:
    """A model that is named in one of a study's settings, such as `encoder`."""

    results: Path  # the study's folder
    setting: str
    source: str  # the model's name or folder, as the config gives it

    def pin(self) -> str:
        """Return `name@revision`, after choosing and recording a revision if none is recorded."""
        known = self._recorded()
        if is_unpinned(self.source) and self.source not in known:
            # Version 0.3 of context-ner recorded no revisions. A study that was run with that
            # version gets an empty revision, so that it keeps the model that it downloaded then.
            revision = "" if self._was_run_unpinned() else fetch_revision(self.source)
            if revision is not None:
                REVISIONS.write(self._file, known | {self.source: revision})
        return self.pinned

    @property
    def pinned(self) -> str:
        """Return `name@revision` if a revision is recorded, or else the name as it was given."""
        revision = self._recorded().get(self.source)
        return f"{self.source}@{revision}" if revision else self.source

    def newer_revision_notice(self) -> str | None:
        """Return a notice if the Hugging Face cache and the study have different revisions."""
        used = self._recorded().get(self.source)
        if not used or (cached := cached_revision(self.source)) in (None, used):
            return None
        return (
            f"{self.setting}: this study keeps revision {used} of {self.source}, but your cache "
            f"has another. To run the study again with that one, name {self.source}@{cached}."
        )

    @property
    def _file(self) -> Path:
        return self.results / f"downloads/{MODEL_FOLDERS[self.setting]}.revision.json"

    def _recorded(self) -> dict[str, str]:
        return REVISIONS.read(self._file) if self._file.exists() else {}

    def _was_run_unpinned(self) -> bool:
        """Tell whether the study used this model before context-ner began to record revisions."""
        with suppress(OSError, KeyError):
            settings = yaml.safe_load((self.results / SETTINGS).read_bytes())
            checksums = (self.results / "provenance/checksums.sha256").read_text(encoding="utf-8")
            named = reduce(getitem, self.setting.split("."), settings)
            return named == self.source and f"downloads/{MODEL_FOLDERS[self.setting]}/" in checksums
        return False


def source_named_by(study: Study, setting: str) -> str | None:
    """Return the study's value for one of the settings that name a model, such as `encoder`."""
    source = study.correction.ner_model if "." in setting else getattr(study, setting)
    return str(source) if source else None


def named_models(study: Study) -> list[NamedModel]:
    sources = {setting: source_named_by(study, setting) for setting in MODEL_FOLDERS}
    return [NamedModel(study.results, key, name) for key, name in sources.items() if name]


def used_model_folders(study: Study, corrects: bool) -> list[str]:
    """Return the subfolder of downloads/ for each model that the study runs."""
    heuristics = study.heuristics + study.oracles + study.training.shared_on
    is_used = {
        "encoder": study.trains,
        "model": study.model,
        "correction.model": study.correction.model and (corrects or study.correction.model != AUTO),
        "sentence_encoder": EMBEDDINGS in heuristics,
    }
    return [MODEL_FOLDERS[setting] for setting, used in is_used.items() if used]


def revision_of_network(study: Study) -> str:
    """Return the revision of the model that a study trains or tests, or "" if it has none."""
    setting = "model" if study.model else "encoder"
    return name_and_revision(NamedModel(study.results, setting, study.network).pinned)[1] or ""
