"""Defines the settings of a training, and the record of it in a model's folder, without torch."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Final, Literal

from context_ner.files.storage import Format, sealed_checksums

AUTO: Final = "auto"
BASE_LAYERS, BASE_WIDTH, BASE_LEARNING_RATE = 12, 768, 5e-5  # BERT-base and its usual rate
HIGHEST_LEARNING_RATE = 5e-4
USUAL_EPOCHS, MOST_EPOCHS, FEWEST_STEPS = 3, 30, 400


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
    dev_scores: dict[int, float] = field(default_factory=dict)  # F1, by the number of steps taken


TRAINING_RECORD = Format("model", 1, TrainingRecord)
RECORD_NAME = "training.json"
OUR_MARK = "packed_inputs"  # in the config.json of every model that we train, true or false
INPUT_LIMIT = "max_wordpieces"  # in that file too; models from before version 0.4 lack it
CAPITALISED_NAMES = "capitalised_names"  # likewise; true if its training names had capitals
SPLITS_COMPOUNDS = "splits_compounds"  # likewise; true if its training text had `Vell - based`
SUMMARY = Format("model summary", 1, dict[str, str])


def learning_rate_for(layers: int, width: int) -> float:
    """Return the learning rate for an encoder. A deeper or wider encoder needs a lower rate."""
    size = (layers / BASE_LAYERS) * (width / BASE_WIDTH)
    rate = min(HIGHEST_LEARNING_RATE, BASE_LEARNING_RATE / size)
    return float(f"{rate:.1g}")


def epochs_for(inputs: float, batch_size: int) -> int:
    """Return the usual number of epochs, or more if the corpus is too small for enough steps."""
    steps = max(1, math.ceil(inputs / batch_size))
    return min(MOST_EPOCHS, max(USUAL_EPOCHS, math.ceil(FEWEST_STEPS / steps)))


def best_step(dev_scores: Mapping[int, float]) -> int:
    """Return the step with the highest score. Of equal ones, the last has trained the longest."""
    return max(dev_scores, key=lambda step: (dev_scores[step], step))


def summarise_model(model: Path, summary: Path) -> None:
    """Write the facts about a model that provenance/ lists, which outlast a deleted model."""
    facts = dict.fromkeys(
        ["sha256", "device", "precision", "context-ner", "torch", "transformers"], ""
    )
    if (model / RECORD_NAME).exists():
        record = TRAINING_RECORD.read(model / RECORD_NAME)
        known = {**record.versions, "device": record.device, "precision": record.precision}
        known["sha256"] = sealed_checksums(model).get("model.safetensors", "")
        facts = {name: known.get(name, "") for name in facts}
        facts |= {
            "epochs": str(record.recipe.epochs),
            "steps": str(len(record.step_losses)),
            "learning_rate": f"{record.recipe.learning_rate:g}",
        }
    SUMMARY.write(summary, facts)
