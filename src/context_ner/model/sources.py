"""Finds facts about a model without loading it.

A "source" is the string with which a user names a model. It is the path of a folder, a name on the
Hugging Face hub, or such a name with a revision, written as `name@revision`.
"""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from context_ner.files.storage import checksum, digest, sealed_checksums

# transformers adds these fields when it saves a config. They record how the model was saved, and
# say nothing about the model itself.
INCIDENTAL = re.compile(r'\s*"(transformers_version|is_local|local_files_only)": [^,\n]*,?')
DEFAULT_NER_MODEL = "dslim/bert-base-NER"
SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BASE_SIZE = {"num_hidden_layers": 12, "hidden_size": 768, "vocab_size": 30_000}
# This is the size of the encoder that the demo trains. Without this entry, the encoder would be
# taken for BERT-base until it was downloaded. The demo would then look like a long run, and the
# workflow delays a long run to measure the model's speed.
KNOWN_SIZES = {SENTENCE_ENCODER: {"num_hidden_layers": 6, "hidden_size": 384}}
ENGLISH_ONLY = re.compile(
    r"(sentence-transformers|google-bert|dslim|distilbert|FacebookAI)/"
    r"(all-MiniLM-.*|(distil)?(bert|roberta)-(base|large)(-(un)?cased|-NER)?)"
)


class Speed(NamedTuple):
    """The speed at which one job runs a model on this machine."""

    training: float  # wordpieces a second
    predicting: float  # wordpieces a second
    megabytes: float  # the size of the model's weights
    cards: int  # the number of GPUs that torch can use


def is_for_english(source: str) -> bool:
    """Tell whether a model's name shows that it is for English only.

    The check recognises all the English models that our default settings and the files in studies/
    use. It returns False for a name that it does not know, even if that model is for English.
    """
    return bool(ENGLISH_ONLY.fullmatch(source.partition("@")[0]))


def name_and_revision(source: str) -> tuple[str, str | None]:
    """Split a source into its name or folder, and its revision if it has one."""
    folder = Path(source).expanduser()
    if folder.exists():
        return str(folder), None
    name, _, revision = source.partition("@")
    return name, revision or None


def is_unpinned(source: str) -> bool:
    """Tell whether `source` names a model on the hub without specifying a revision."""
    return "@" not in source and not Path(source).expanduser().exists()


def cached_revision(name: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    file = try_to_load_from_cache(name, "config.json")
    return Path(file).parent.name if isinstance(file, str) else None


def fetch_revision(name: str) -> str | None:
    """Return the revision of a hub model, or None if the model cannot be found.

    The local Hugging Face cache is tried first, and then the hub.
    """
    config = file_of_model(name, "config.json")
    return config.parent.name if config else None


def file_of_model(source: str, file: str) -> Path | None:
    """Return the path of one of a model's files, or None if the model has no such file."""
    name, revision = name_and_revision(source)
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # Errors are ignored here. If the whole model is unavailable, the later attempt to load it will
    # report the reason.
    with suppress(Exception):
        is_cached = bool(try_to_load_from_cache(name, "config.json", revision=revision))
        return Path(hf_hub_download(name, file, revision=revision, local_files_only=is_cached))
    return None


def source_identity(source: str) -> str | dict[str, str]:
    """Return a value that identifies the model that `source` names.

    For a hub model, the value is `source` itself. For a folder, it holds the checksums of the
    folder's files, so moving the folder does not change it.
    """
    folder = Path(source).expanduser()
    if not folder.is_dir():
        return source
    return {file.name: checksum(file) for file in sorted(folder.glob("[!.]*")) if file.is_file()}


def model_identity(folder: Path) -> dict[str, str]:
    """Return checksums of a model's files, which stay the same if the model is downloaded again."""
    configs = {
        f.name: digest(INCIDENTAL.sub("", f.read_text())) for f in folder.glob("*config.json")
    }
    return sealed_checksums(folder) | configs


def model_size(source: str) -> tuple[int, int, float]:
    """Return a model's number of layers, its hidden size and its estimated size in megabytes.

    If the model has not been downloaded yet and is not in KNOWN_SIZES, the size of BERT-base is
    returned.
    """
    name, revision = name_and_revision(source)
    config = BASE_SIZE | KNOWN_SIZES.get(name, {})
    with suppress(OSError, ValueError, TypeError):
        file: object = Path(name, "config.json")
        if name not in KNOWN_SIZES and not Path(name).is_dir():
            from huggingface_hub import try_to_load_from_cache

            file = try_to_load_from_cache(name, "config.json", revision=revision)
        config |= json.loads(Path(str(file)).read_bytes())
    # DistilBERT calls these fields `n_layers` and `dim`. We look for those names first, because
    # BASE_SIZE always supplies a value under the usual names.
    layers = config.get("n_layers", config["num_hidden_layers"])
    width = config.get("dim", config["hidden_size"])
    weights = 12 * layers * width**2 + config["vocab_size"] * width
    return layers, width, 4 * weights / 1e6  # a float32 weight takes 4 bytes


def config_of(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "config.json").read_bytes()))
