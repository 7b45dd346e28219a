"""A Hugging Face encoder with a token head: loading it, and turning words into its inputs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
import transformers.modeling_layers  # now, while a starting job has the garbage collector off
from numpy.typing import NDArray
from transformers import AutoModelForTokenClassification, AutoTokenizer

from context_ner.documents import is_capitalised
from context_ner.encoding import CAPITAL, ID, LABEL, NO_LABEL, Array, Frame, Input, Pieces
from context_ner.errors import UserError
from context_ner.model.device import claim_device, send
from context_ner.model.forward import Batch

MAX_PIECES = 512


class Encoder:
    def __init__(self, source: str | Path, labels: Sequence[str] | None = None) -> None:
        """Loads by name or from a folder. With `labels`, the head is made anew for them."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        head: dict[str, Any] = {}
        if labels:
            head["id2label"] = dict(enumerate(labels))
            head["label2id"] = {label: index for index, label in enumerate(labels)}
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source)
        self.model = AutoModelForTokenClassification.from_pretrained(
            source, dtype=torch.float32, ignore_mismatched_sizes=bool(labels), **head
        )
        config = self.model.config
        if labels:
            # A NER checkpoint's head may have the right size and still mean other labels.
            torch.nn.init.normal_(self.model.classifier.weight, std=0.02)
            torch.nn.init.zeros_(self.model.classifier.bias)
        self.labels = [config.id2label[index] for index in range(config.num_labels)]
        self.frame = self._find_frame(source)
        self._word_pieces: dict[str, list[int]] = {}
        # An uncased encoder would lose the best sign of a name, so token types carry it instead.
        is_uncased = self._tokenize(["Anna"]) == self._tokenize(["anna"])
        self.marks_capitals = is_uncased and getattr(config, "type_vocab_size", 0) >= 2

    def move_to_best_device(self) -> None:
        self.model.to(claim_device())

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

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
        return Pieces(np.array(rows, dtype=np.int64), word_ends)

    def collate(self, inputs: Sequence[Input]) -> Batch:
        pad = (self.tokenizer.pad_token_id or 0, 0, NO_LABEL)
        rows, is_real = _pad([item.rows for item in inputs], np.array(pad))
        read_at, _ = _pad([item.read_at for item in inputs], np.array(0))
        device = self.model.device
        return Batch(
            ids=send(rows[..., ID], device),
            token_types=send(rows[..., CAPITAL], device) if self.marks_capitals else None,
            is_real=send(is_real, device),
            labels=send(rows[..., LABEL], device),
            read_at=send(read_at, device),
        )

    def _tokenize(self, words: Sequence[str]) -> list[list[int]]:
        # The space is what byte-level tokenizers see before a word in running text.
        encoded = self.tokenizer(
            [f" {word}" for word in words], add_special_tokens=False, split_special_tokens=True
        )
        # A word such as a soft hyphen yields no piece, but needs one to be tagged.
        unknown = self.tokenizer.unk_token_id
        stand_in = [self.frame.sep_id if unknown is None else unknown]
        return [pieces or stand_in for pieces in encoded["input_ids"]]

    def _find_frame(self, source: str | Path) -> Frame:
        around_nothing = self.tokenizer("")["input_ids"]
        if len(around_nothing) != 2:
            raise UserError(
                f"{source} is not a BERT-style encoder: its tokenizer does not put one special "
                "token, such as [CLS] and [SEP], on each side of a text."
            )
        # Without its files a tokenizer still loads, and turns every word into [UNK].
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise UserError(f"{source} has no tokenizer files. Save the tokenizer with the model.")
        positions = getattr(self.model.config, "max_position_embeddings", MAX_PIECES)
        if positions < MAX_PIECES:
            positions -= 2  # RoBERTa's family keeps two positions for padding
        cls_id, sep_id = around_nothing
        return Frame(cls_id, sep_id, min(MAX_PIECES, positions, self.tokenizer.model_max_length))


def _pad(arrays: Sequence[Array], filler: Array) -> tuple[Array, NDArray[np.bool_]]:
    lengths = np.array([len(array) for array in arrays])
    is_real = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full((*is_real.shape, *filler.shape), filler)
    padded[is_real] = np.concatenate(arrays)
    return padded, is_real


def load_encoder(source: str, setting: str, labels: Sequence[str] | None = None) -> Encoder:
    """From what the user gave as `setting`. Without `labels`, it must be a NER model."""
    folder = Path(source).expanduser()
    is_a_path = folder.exists() or source.startswith((".", "/", "~")) or len(folder.parts) > 2
    if is_a_path and not (folder / "config.json").is_file():
        cause = "it holds no config.json" if folder.is_dir() else "there is no such folder"
        raise UserError(f"{setting}: {source} is not a model's folder: {cause}.")
    try:
        encoder = Encoder(str(folder), labels)
    except UserError:
        raise
    except Exception as error:  # the hub, safetensors and tokenizers each have types of their own
        # transformers words a broken connection as a missing file, so its cause is shown too.
        causes = (str(e).strip().partition("\n")[0] for e in (error, error.__cause__) if e)
        cause = "\n".join(causes)
        raise UserError(
            f"Could not load the encoder {source}: {cause}\n"
            "If its download was cut, run again. If the cache's copy is damaged, remove it with "
            "`hf cache rm model/NAME`.\n"
            f"Set `{setting}` to the name of a model on the Hugging Face hub or, without internet, "
            "to a folder that holds one."
        ) from error
    if "O" not in encoder.labels:
        raise UserError(f"{setting}: {source} is no NER model: none of its labels is O.")
    return encoder


def fetch_encoder(source: str, folder: Path, keep_head: bool = False) -> None:
    """Saves a copy that later jobs load without the network."""
    torch.manual_seed(0)  # for the placeholder head, so that the copy's checksum is stable
    if keep_head:
        load_encoder(source, "correction.model").save(folder)
    else:
        load_encoder(source, "encoder", labels=["O"]).save(folder)
