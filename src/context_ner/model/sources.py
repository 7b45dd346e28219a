"""What is known of a model without loading it. A setting names a folder, or `name@revision`."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from context_ner.files.storage import checksum, digest, sealed_checksums

# What transformers notes in a saved model about the saving.
INCIDENTAL = re.compile(r'\s*"(transformers_version|is_local|local_files_only)": [^,\n]*,?')
DEFAULT_NER_MODEL = "dslim/bert-base-NER"
SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BASE_SIZE = {"num_hidden_layers": 12, "hidden_size": 768, "vocab_size": 30_000}
# So that the demo need not wait for its encoder to be timed.
KNOWN_SIZES = {SENTENCE_ENCODER: {"num_hidden_layers": 6, "hidden_size": 384}}
ENGLISH_ONLY = re.compile(
    r"(sentence-transformers|google-bert|dslim|distilbert|FacebookAI)/"
    r"(all-MiniLM-.*|(distil)?(bert|roberta)-(base|large)(-(un)?cased|-NER)?)"
)


class Speed(NamedTuple):
    """How fast one job runs a model on this machine."""

    training: float  # wordpieces a second
    predicting: float
    megabytes: float  # of the model's weights
    cards: int  # the GPUs that torch can use


def is_for_english(source: str) -> bool:
    """As far as its name tells. The models of the defaults and the shipped studies all are."""
    return bool(ENGLISH_ONLY.fullmatch(source.partition("@")[0]))


def name_and_revision(source: str) -> tuple[str, str | None]:
    folder = Path(source).expanduser()
    if folder.exists():
        return str(folder), None
    name, _, revision = source.partition("@")
    return name, revision or None


def is_unpinned(source: str) -> bool:
    """Tell whether a setting names a model on the hub, and no revision of it."""
    return "@" not in source and not Path(source).expanduser().exists()


def cached_revision(name: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    file = try_to_load_from_cache(name, "config.json")
    return Path(file).parent.name if isinstance(file, str) else None


def fetch_revision(name: str) -> str | None:
    """Return a model's revision in the cache, or else on the hub. None if neither has the model."""
    config = file_of_model(name, "config.json")
    return config.parent.name if config else None


def file_of_model(source: str, file: str) -> Path | None:
    """Return a file that lies beside a model's weights, or None if the model has no such file."""
    name, revision = name_and_revision(source)
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with suppress(Exception):  # if the model itself cannot be had, loading it says why
        is_cached = bool(try_to_load_from_cache(name, "config.json", revision=revision))
        return Path(hf_hub_download(name, file, revision=revision, local_files_only=is_cached))
    return None


def source_identity(source: str) -> str | dict[str, str]:
    """A hub model is known by its name, and a folder by its contents, wherever it lies."""
    folder = Path(source).expanduser()
    if not folder.is_dir():
        return source
    return {file.name: checksum(file) for file in sorted(folder.glob("[!.]*")) if file.is_file()}


def model_identity(folder: Path) -> dict[str, str]:
    """The same for every download of a model."""
    configs = {
        f.name: digest(INCIDENTAL.sub("", f.read_text())) for f in folder.glob("*config.json")
    }
    return sealed_checksums(folder) | configs


def model_size(source: str) -> tuple[int, int, float]:
    """Its layers, width and megabytes. Until it is downloaded, base size stands in."""
    name, revision = name_and_revision(source)
    config = BASE_SIZE | KNOWN_SIZES.get(name, {})
    with suppress(OSError, ValueError, TypeError):
        file: object = Path(name, "config.json")
        if name not in KNOWN_SIZES and not Path(name).is_dir():
            from huggingface_hub import try_to_load_from_cache

            file = try_to_load_from_cache(name, "config.json", revision=revision)
        config |= json.loads(Path(str(file)).read_bytes())
    layers = config.get("n_layers", config["num_hidden_layers"])  # DistilBERT's names come first
    width = config.get("dim", config["hidden_size"])
    return layers, width, 4 * (12 * layers * width**2 + config["vocab_size"] * width) / 1e6


def config_of(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "config.json").read_bytes()))
