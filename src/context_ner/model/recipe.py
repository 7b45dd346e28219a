"""How a model is trained, and the record of that in its folder. Neither needs torch."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Literal

from context_ner.files.storage import Format, sealed_checksums


@dataclass(frozen=True)
class Recipe:
    epochs: int
    batch_size: int
    learning_rate: float
    schedule: Literal["constant", "linear"]
    shuffle: bool
    nameless_share: float = 1.0
    loss_on_context: bool = True
    packed: bool = False
    # Add a new setting below, with the default that gives the old behaviour. It then leaves the
    # keys of stored models as they are.
    _: KW_ONLY
    sort_by: Literal["input", "sentence"] = "input"


@dataclass(frozen=True)
class TrainingRecord:
    recipe: Recipe
    documents: list[str]
    step_losses: list[float]
    device: str
    versions: dict[str, str]
    precision: str = ""  # of the matrix products; versions 0.1 and 0.2 did not record it


TRAINING_RECORD = Format("model", 1, TrainingRecord)
RECORD_NAME = "training.json"
OUR_MARK = "packed_inputs"  # in the config.json of every model that we train, true or false
INPUT_LIMIT = "max_wordpieces"  # in that file too; models from before version 0.4 lack it
CAPITALISED_NAMES = "capitalised_names"  # likewise; true if its training names had capitals
SUMMARY = Format("model summary", 1, dict[str, str])


def summarise_model(model: Path, summary: Path) -> None:
    """What provenance/ says of a model. It outlives a model that is not kept."""
    facts = dict.fromkeys(
        ["sha256", "device", "precision", "context-ner", "torch", "transformers"], ""
    )
    if (model / RECORD_NAME).exists():
        record = TRAINING_RECORD.read(model / RECORD_NAME)
        known = {**record.versions, "device": record.device, "precision": record.precision}
        known["sha256"] = sealed_checksums(model).get("model.safetensors", "")
        facts = {name: known.get(name, "") for name in facts}
    SUMMARY.write(summary, facts)
