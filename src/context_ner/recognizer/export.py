"""Writes the `model/` folder, which holds a trained model, its `Method` and its model card.

The `Method` says how to pick context for the model, and how to decode its probabilities.
"""

import shutil
from dataclasses import replace
from pathlib import Path

from context_ner.files.storage import atomic, link_or_copy
from context_ner.recognizer.method import SAVED, SAVED_NAME, Method, ModelOptions, Saved
from context_ner.recognizer.recognizer import SENTENCE_ENCODER_FOLDER
from context_ner.retrieval.heuristics import EMBEDDINGS

CARD_NAME = "README.md"


def export_model(
    trained: Path, method: Method, options: ModelOptions, card: str, folder: Path
) -> None:
    """Write a trained model to `folder`, with its method and its model card.

    The weights are hard links where possible, so they take no further room on the disk.
    """
    with atomic(folder) as scratch:
        link_or_copy(trained, scratch)
        if method.heuristic == EMBEDDINGS:
            shutil.copytree(method.sentence_encoder, scratch / SENTENCE_ENCODER_FOLDER)
        portable = replace(method, sentence_encoder=SENTENCE_ENCODER_FOLDER, nltk_data=None)
        SAVED.write(scratch / SAVED_NAME, Saved(portable, options))
        (scratch / CARD_NAME).write_text(f"{card}\n", encoding="utf-8")
