"""Loads a model that the user named, from a folder, the hub's cache or the hub."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import torch

from context_ner.errors import UserError
from context_ner.files.storage import check_sealed_weights
from context_ner.model.checks import ADAPTER_CONFIG
from context_ner.model.encoder import Encoder
from context_ner.model.sources import name_and_revision


def load_encoder(
    source: str,
    setting: str,
    labels: Sequence[str] | None = None,
    max_wordpieces: int | None = None,
) -> Encoder:
    """Load the model that the user gave as `setting`. Without `labels`, it must be a NER model."""
    name, revision = name_and_revision(source)
    folder = Path(name)
    is_a_path = folder.exists() or source.startswith((".", "/", "~")) or len(folder.parts) > 2
    has_config = any((folder / file).is_file() for file in ("config.json", ADAPTER_CONFIG))
    if is_a_path and not has_config:
        cause = "it holds no config.json" if folder.is_dir() else "there is no such folder"
        raise UserError(
            f"{setting}: {source} is not a model's folder: {cause}. Give a folder that "
            "save_pretrained() wrote, or the name of a model on the Hugging Face hub."
        )
    try:
        if is_a_path:
            check_sealed_weights(folder)
        load = partial(Encoder, name, labels, max_wordpieces)
        return load() if is_a_path else _from_the_hub(load, revision)
    except UserError as error:
        raise UserError(f"{setting}: {error}") from error
    except Exception as error:  # the hub, safetensors and tokenizers raise their own error types
        # transformers reports a broken connection as a missing file, so the cause is shown too.
        causes = (str(e).strip().partition("\n")[0] for e in (error, error.__cause__) if e)
        cause = "\n".join(causes)
        advice = (
            "Its files may be damaged. A clone without Git LFS has only pointers to them."
            if is_a_path
            else "Check its spelling. If its download was cut, run again. If the cache's copy is "
            "damaged, remove it with `hf cache rm model/NAME`.\n"
            f"Set `{setting}` to the name of a model on the Hugging Face hub or, without internet, "
            "to a folder that holds one."
        )
        noun = setting.split(".")[-1].strip("-")  # `correction.model` and `--model` give "model"
        raise UserError(f"Could not load the {noun} {source}: {cause}\n{advice}") from error


def _from_the_hub(load: Callable[..., Encoder], revision: str | None) -> Encoder:
    """Load a hub model from the local cache if possible, and otherwise download it.

    The cache is tried first, because it takes a minute to give up on a hub that is down.
    """
    with suppress(Exception):  # the second try downloads what is missing, or raises the error
        return load(revision=revision, local_files_only=True)
    return load(revision=revision)


def fetch_encoder(
    source: str, folder: Path, keep_head: bool = False, setting: str = "encoder"
) -> None:
    """Save a copy of a model in `folder`, which later jobs load without the network."""
    torch.manual_seed(0)  # the placeholder head is random, and the copy's checksum must not vary
    load_encoder(source, setting, None if keep_head else ["O"]).save(folder)
