"""Loads a Hugging Face token classifier with its tokenizer, and turns words into its inputs."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers
import transformers.modeling_layers  # imported early, while a starting job collects no garbage
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer
from transformers.utils.hub import cached_file

from context_ner.corpus.documents import Span
from context_ner.model import checks
from context_ner.model.network import Network
from context_ner.model.positions import MAX_WORDPIECES, POSITION_WEIGHTS, first_untrained_row
from context_ner.model.recipe import INPUT_LIMIT, OUR_MARK, RECORD_NAME
from context_ner.model.wordpieces import WordSplitter
from context_ner.prediction.inputs import Frame, Pieces
from context_ner.prediction.schemes import check_labels

# Before its version 5, transformers split words for these architectures only with a space before
# each word. Their words therefore always get that space here.
ALWAYS_SPACED = {"roberta", "longformer", "deberta", "bart"}


class Encoder(Network):
    """A token classifier together with its tokenizer, its labels and the layout of its inputs.

    A model is "ours" if this package trains or trained it. Any other is a third-party model.
    """

    def __init__(
        self,
        source: str | Path,
        labels: Sequence[str] | None = None,
        max_wordpieces: int | None = None,
        **hub_options: Any,
    ) -> None:
        """Load a model by name or from a folder. With `labels`, the head is made anew for them.

        Inputs are limited to `max_wordpieces`, or by default to the positions that were trained.
        """
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        if _has_file(source, checks.ADAPTER_CONFIG, hub_options):
            raise checks.adapter_error(source)
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source, **hub_options)
        super().__init__(_load_model(source, labels, hub_options), self.tokenizer.pad_token_id or 0)
        checks.check_tokenizer(source, self.tokenizer)
        config = self.model.config
        self.labels = [config.id2label[index] for index in range(config.num_labels)]
        is_ours = bool(labels) or hasattr(config, OUR_MARK)
        # A model that context-ner 0.1 trained has a training record, but no mark in its config.
        if not is_ours and _has_file(source, RECORD_NAME, hub_options):
            setattr(config, OUR_MARK, False)
            is_ours = True

        saved_limit = None if labels else getattr(config, INPUT_LIMIT, None)
        self._usable_positions: int = saved_limit or _trained_positions(self.model)
        limits = max_wordpieces or self._usable_positions, self.tokenizer.model_max_length
        cls_id, sep_id = self.tokenizer("")["input_ids"]
        self.frame = Frame(
            cls_id,
            sep_id,
            max_length=min(_positions(self.model), *limits),
            is_packed=getattr(config, OUR_MARK, not is_ours),
            is_third_party=not is_ours,
        )

        unknown = self.tokenizer.unk_token_id
        adds_space = is_ours or config.model_type in ALWAYS_SPACED
        stand_in = sep_id if unknown is None else unknown
        self.words = WordSplitter(self.tokenizer, adds_space, stand_in)
        self.is_cased = self.words.ids_of("Anna") != self.words.ids_of("anna")
        if not self.is_cased and not _has_file(source, "tokenizer_config.json", hub_options):
            checks.check_case_is_known(source, self.tokenizer)
        # Capitals are the best sign of a name, so an uncased encoder gets them as the token type.
        has_types = getattr(config, "type_vocab_size", 0) >= 2
        self.marks_capitals = is_ours and has_types and not self.is_cased

    def set_packing(self, is_packed: bool) -> None:
        """Record whether inputs are packed, so that the model is always read as it was trained."""
        setattr(self.model.config, OUR_MARK, is_packed)
        self.frame = replace(self.frame, is_packed=is_packed)

    def record_input_limit(self) -> None:
        """Record the limit on input length in the config, so that later uses keep to it."""
        setattr(self.model.config, INPUT_LIMIT, min(self.frame.max_length, self._usable_positions))

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        for weights in folder.glob("*.safetensors"):  # safetensors lets only the owner read them
            shutil.copymode(folder / "config.json", weights)

    def split_into_pieces(
        self, tokens: Sequence[str], tags: Sequence[str] = (), unspaced: Sequence[Span] = ()
    ) -> Pieces:
        """Split a sentence into wordpieces. Every piece carries its word's tag, if it has one."""
        labels = [self.labels.index(tag) for tag in tags]
        # Third-party models put a word's tag on its first piece.
        return self.words.split(tokens, labels, self.frame.is_third_party, unspaced)


def _positions(model: Any) -> int:
    """Return how many wordpieces the model's architecture can take."""
    positions: int = getattr(model.config, "max_position_embeddings", MAX_WORDPIECES)
    if first_row := _first_position_row(model):
        return positions - first_row
    # A model with under 512 positions could take two more wordpieces than this. Allowing them would
    # change the results of every such model.
    return positions - 2 if positions < MAX_WORDPIECES else positions


def _trained_positions(model: Any) -> int:
    """Return how many input positions the model's weights were trained for, up to 512."""
    tables = (table for name, table in model.named_parameters() if name.endswith(POSITION_WEIGHTS))
    for table in tables:
        if row := first_untrained_row(table.detach().numpy()):
            return min(MAX_WORDPIECES, row - _first_position_row(model))
    return MAX_WORDPIECES


def _first_position_row(model: Any) -> int:
    """Return the row of the position embeddings that stands for an input's first position.

    RoBERTa's family numbers its positions from the row after that of padding.
    """
    embeddings = getattr(model.base_model, "embeddings", None)
    padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
    return 0 if padding is None else int(padding) + 1


def _has_file(source: str | Path, name: str, hub_options: dict[str, Any]) -> bool:
    """Look for a file where the model is looked for, so that a cached model needs no network."""
    try:
        return cached_file(source, name, **hub_options) is not None
    except OSError:
        return False


def _load_model(source: str | Path, labels: Sequence[str] | None, options: dict[str, Any]) -> Any:
    config = AutoConfig.from_pretrained(source, **options)
    checks.check_architecture(source, config)
    if labels:
        ids = {label: index for index, label in enumerate(labels)}
        options = {**options, "id2label": dict(enumerate(labels)), "label2id": ids}
    else:
        checks.check_label_numbers(source, config.id2label)
        check_labels(source, list(config.id2label.values()))
    model, loaded = AutoModelForTokenClassification.from_pretrained(
        source,
        dtype=torch.float32,
        ignore_mismatched_sizes=True,
        output_loading_info=True,
        **options,
    )
    checks.check_weights(source, model, loaded, keeps_head=not labels)
    if labels:
        # The head is always reset: a NER checkpoint's may have the right size but other labels.
        torch.nn.init.normal_(model.classifier.weight, std=0.02)
        torch.nn.init.zeros_(model.classifier.bias)
    return model
