"""Loads a model from a folder, from the local Hugging Face cache, or from the Hugging Face hub."""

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
    """Load the model that `source` names, which is a folder or a model on the hub.

    `setting` is the name of the option in which the user gave `source`, and is used in error
    messages. If `labels` are given, the model gets a new classification head for them. Otherwise it
    must already be a NER model.
    """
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
        # transformers reports a broken connection as a missing file, so our message also includes
        # the exception that caused `error`.
        causes = (str(e).strip().partition("\n")[0] for e in (error, error.__cause__) if e)
        cause = "\n".join(causes)
        advice = (
            "Its files may be damaged. A clone without Git LFS has only pointers to them."
            if is_a_path
            else "Check its spelling. If its download broke, run again. If the cache's copy is "
            "damaged, remove it with `hf cache rm model/NAME`.\n"
            f"Set `{setting}` to the name of a model on the Hugging Face hub or, without internet, "
            "to a folder that holds one."
        )
        # The noun is "model" both for the setting `correction.model` and for the option `--model`.
        noun = setting.split(".")[-1].strip("-")
        raise UserError(f"Could not load the {noun} {source}: {cause}\n{advice}") from error


def _from_the_hub(load: Callable[..., Encoder], revision: str | None) -> Encoder:
    """Load a hub model from the local cache if possible, and otherwise download it.

    The cache is tried first, because a request takes a minute to time out when the hub is down.
    """
    # If loading from the cache fails, the second call to `load` either downloads the missing files
    # or raises an error of its own.
    with suppress(Exception):
        return load(revision=revision, local_files_only=True)
    return load(revision=revision)


def fetch_encoder(
    source: str, folder: Path, keep_head: bool = False, setting: str = "encoder"
) -> None:
    """Save a copy of a model in `folder`, so that later jobs can load it without the internet."""
    # Unless `keep_head` is set, the copy gets a randomly initialised classification head. The fixed
    # seed gives the copy the same checksum every time.
    torch.manual_seed(0)
    load_encoder(source, setting, None if keep_head else ["O"]).save(folder)
