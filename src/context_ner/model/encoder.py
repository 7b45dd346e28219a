"""A Hugging Face encoder with a token head: loading it, and turning words into its inputs."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
import transformers.modeling_layers  # now, while a starting job has the garbage collector off
from transformers import AutoModelForTokenClassification, AutoTokenizer
from transformers.utils.hub import cached_file

from context_ner.corpus.capitals import is_capitalised
from context_ner.errors import UserError
from context_ner.model.fast.forward import BERT_FAMILY
from context_ner.model.network import Network
from context_ner.model.positions import MAX_WORDPIECES, POSITION_WEIGHTS, first_untrained_row
from context_ner.model.recipe import INPUT_LIMIT, OUR_MARK, RECORD_NAME
from context_ner.prediction.inputs import NO_LABEL, Frame, Pieces


class Encoder(Network):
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
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source, **hub_options)
        super().__init__(_load_model(source, labels, hub_options), self.tokenizer.pad_token_id or 0)
        config = self.model.config
        self.labels = [config.id2label[index] for index in range(config.num_labels)]
        saved_limit = None if labels else getattr(config, INPUT_LIMIT, None)
        self._usable_positions: int = saved_limit or _trained_positions(self.model)
        self.frame = self._find_frame(source, max_wordpieces or self._usable_positions)
        if not (labels or hasattr(config, OUR_MARK)):
            if _has_training_record(source, hub_options):  # all that version 0.1 left
                self.set_packing(False)
            else:
                self.frame = replace(self.frame, is_packed=True, is_foreign=True)
        self._word_pieces: dict[str, list[int]] = {}
        # An uncased encoder would lose the best sign of a name, so it is passed as the token type.
        is_uncased = self._tokenize(["Anna"]) == self._tokenize(["anna"])
        has_types = getattr(config, "type_vocab_size", 0) >= 2
        self.marks_capitals = is_uncased and has_types and not self.frame.is_foreign

    def set_packing(self, is_packed: bool) -> None:
        """It is saved in the model's config, so that the model is always read as it was trained."""
        setattr(self.model.config, OUR_MARK, is_packed)
        self.frame = replace(self.frame, is_packed=is_packed, is_foreign=False)

    def record_input_limit(self) -> None:
        """Note the limit in the model's config, so that later uses give it no longer inputs."""
        setattr(self.model.config, INPUT_LIMIT, min(self.frame.max_length, self._usable_positions))

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        for weights in folder.glob("*.safetensors"):  # safetensors lets only the owner read them
            shutil.copymode(folder / "config.json", weights)

    def split_into_pieces(self, tokens: Sequence[str], tags: Sequence[str] = ()) -> Pieces:
        """Every piece carries its word's tag, if tags are given."""
        if new := [token for token in tokens if token not in self._word_pieces]:
            self._word_pieces.update(zip(new, self._tokenize(new), strict=True))
        labels = [self.labels.index(tag) for tag in tags] or [NO_LABEL] * len(tokens)
        rows = [
            (piece, is_capitalised(token), label)
            for token, label in zip(tokens, labels, strict=True)
            for piece in self._word_pieces[token]
        ]
        word_ends = np.cumsum([len(self._word_pieces[token]) for token in tokens]) - 1
        pieces = Pieces(np.array(rows, dtype=np.int64), word_ends)
        return pieces.read_at_first_pieces() if self.frame.is_foreign else pieces

    def _tokenize(self, words: Sequence[str]) -> list[list[int]]:
        # The space is what byte-level tokenizers see before a word in running text.
        encoded = self.tokenizer(
            [f" {word}" for word in words], add_special_tokens=False, split_special_tokens=True
        )
        # A word such as a soft hyphen yields no piece, but needs one to be tagged.
        unknown = self.tokenizer.unk_token_id
        stand_in = [self.frame.sep_id if unknown is None else unknown]
        return [pieces or stand_in for pieces in encoded["input_ids"]]

    def _find_frame(self, source: str | Path, max_wordpieces: int) -> Frame:
        around_nothing = self.tokenizer("")["input_ids"]
        if len(around_nothing) != 2:
            raise UserError(
                f"{source} is not a BERT-style encoder: its tokenizer does not put one special "
                "token, such as [CLS] and [SEP], on each side of a text."
            )
        # Without its files a tokenizer still loads, and turns every word into [UNK].
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise UserError(f"{source} has no tokenizer files. Save the tokenizer with the model.")
        cls_id, sep_id = around_nothing
        length = min(max_wordpieces, _positions(self.model), self.tokenizer.model_max_length)
        return Frame(cls_id, sep_id, length, getattr(self.model.config, OUR_MARK, False))


def _positions(model: Any) -> int:
    """Return how many wordpieces the model's architecture can take."""
    positions: int = getattr(model.config, "max_position_embeddings", MAX_WORDPIECES)
    if first_row := _first_position_row(model):
        return positions - first_row
    # A smaller model could take two more, but that would change every such model's results.
    return positions - 2 if positions < MAX_WORDPIECES else positions


def _trained_positions(model: Any) -> int:
    for name, weights in model.named_parameters():
        if name.endswith(POSITION_WEIGHTS) and (
            row := first_untrained_row(weights.detach().numpy())
        ):
            return min(MAX_WORDPIECES, row - _first_position_row(model))
    return MAX_WORDPIECES


def _first_position_row(model: Any) -> int:
    """RoBERTa's family numbers its positions from the row after that of padding."""
    embeddings = getattr(model.base_model, "embeddings", None)
    padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
    return 0 if padding is None else int(padding) + 1


def _has_training_record(source: str | Path, hub_options: dict[str, Any]) -> bool:
    """It is looked for where the model was found, so a cached model needs no network."""
    try:
        return cached_file(source, RECORD_NAME, **hub_options) is not None
    except OSError:
        return False


def _load_model(source: str | Path, labels: Sequence[str] | None, options: dict[str, Any]) -> Any:
    if labels:
        ids = {label: index for index, label in enumerate(labels)}
        options = {**options, "id2label": dict(enumerate(labels)), "label2id": ids}
    model, loaded = AutoModelForTokenClassification.from_pretrained(
        source,
        dtype=torch.float32,
        ignore_mismatched_sizes=True,
        output_loading_info=True,
        **options,
    )
    positions = getattr(model.config, "position_embedding_type", "absolute")
    if model.config.model_type in BERT_FAMILY and positions != "absolute":
        raise UserError(
            f"{source} has position_embedding_type: {positions}, which transformers would ignore."
        )
    # transformers fills in what a checkpoint lacks with random weights.
    lacking = {*loaded["missing_keys"], *(key for key, *_ in loaded["mismatched_keys"])}
    if labels:
        lacking = {key for key in lacking if key.startswith(f"{model.base_model_prefix}.")}
        # A NER checkpoint's head may have the right size and still mean other labels.
        torch.nn.init.normal_(model.classifier.weight, std=0.02)
        torch.nn.init.zeros_(model.classifier.bias)
    if lacking and "O" in model.config.id2label.values():  # the rest are refused as no NER models
        raise UserError(
            f"{source} lacks {len(lacking)} of the weights of a {type(model).__name__}, such as "
            f"{min(lacking)}. Save the model with its save_pretrained()."
        )
    return model
