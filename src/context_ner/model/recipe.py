"""Defines the settings for training a model, and the record that is saved with the trained model.

This module does not import torch.
"""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Final, Literal

from context_ner.files.storage import Format, sealed_checksums

AUTO: Final = "auto"
# These are the number of layers, the hidden size and the usual learning rate of BERT-base.
BASE_LAYERS, BASE_WIDTH, BASE_LEARNING_RATE = 12, 768, 5e-5
HIGHEST_LEARNING_RATE = 5e-4
USUAL_EPOCHS, MOST_EPOCHS, FEWEST_STEPS = 3, 30, 400


@dataclass(frozen=True)
class Recipe:
    """The settings for training one model, which come from `training` in a study's config."""

    epochs: int
    batch_size: int
    learning_rate: float
    schedule: Literal["constant", "linear"]
    shuffle: bool
    nameless_share: float = 1.0
    loss_on_context: bool = True
    packed: bool = False
    # The workflow finds an already trained model by a checksum of its settings. A setting below
    # this comment is left out of that checksum while it has its default value. So add any new
    # setting below, with a default that keeps the old behaviour. Existing models then need no
    # retraining.
    _: KW_ONLY
    sort_by: Literal["input", "sentence"] = "input"


@dataclass(frozen=True)
class TrainingRecord:
    recipe: Recipe
    documents: list[str]
    step_losses: list[float]
    device: str
    versions: dict[str, str]
    # The precision of the matrix products in training. Versions 0.1 and 0.2 did not record it.
    precision: str = ""
    # This maps a number of training steps to the F1 on the development set after those steps.
    dev_scores: dict[int, float] = field(default_factory=dict)


TRAINING_RECORD = Format("model", 1, TrainingRecord)
RECORD_NAME = "training.json"
# The next four constants are keys that we add to the config.json of a model that we train. The
# presence of this first key marks a model as trained by us. Its value is true if the model reads a
# sentence and its context as one running text, and false otherwise.
OUR_MARK = "packed_inputs"
# The value is the most wordpieces that one input may have. Models from before version 0.4 lack this
# key and the two keys below it.
INPUT_LIMIT = "max_wordpieces"
# The value is true if nearly all the names in the model's training set contained a capital letter.
CAPITALISED_NAMES = "capitalised_names"
# The value is true if the training set split words at hyphens, as in `Vell - based`.
SPLITS_COMPOUNDS = "splits_compounds"
SUMMARY = Format("model summary", 1, dict[str, str])


def learning_rate_for(layers: int, width: int) -> float:
    """Return the learning rate for an encoder. A deeper or wider encoder needs a lower rate."""
    size = (layers / BASE_LAYERS) * (width / BASE_WIDTH)
    rate = min(HIGHEST_LEARNING_RATE, BASE_LEARNING_RATE / size)
    return float(f"{rate:.1g}")


def epochs_for(inputs: float, batch_size: int) -> int:
    """Return USUAL_EPOCHS, or more epochs if a small corpus needs them to reach FEWEST_STEPS."""
    steps = max(1, math.ceil(inputs / batch_size))
    return min(MOST_EPOCHS, max(USUAL_EPOCHS, math.ceil(FEWEST_STEPS / steps)))


def best_step(dev_scores: Mapping[int, float]) -> int:
    """Return the training step with the highest score, or the latest such step if several tie."""
    return max(dev_scores, key=lambda step: (dev_scores[step], step))


def summarise_model(model: Path, summary: Path) -> None:
    """Write a file with the facts about a model that a study lists in its provenance/ folder.

    The facts have a file of their own so that they remain available if the model is deleted.
    """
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
