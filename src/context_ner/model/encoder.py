"""Loads a Hugging Face token classifier with its tokenizer, and turns words into model inputs."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers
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

# Before version 5, transformers always put a space before each word when it tokenised a list of
# words for these architectures. We add that space too, so that these models get the input that they
# were trained on.
ALWAYS_SPACED = {"roberta", "longformer", "deberta", "bart"}


class Encoder(Network):
    """A token classifier together with its tokenizer, its labels and the layout of its inputs.

    In this class, a model is "ours" if context-ner has trained it or is about to train it. Any
    other model is a "third-party" model.
    """

    def __init__(
        self,
        source: str | Path,
        labels: Sequence[str] | None = None,
        max_wordpieces: int | None = None,
        **hub_options: Any,
    ) -> None:
        """Load a model from the Hugging Face hub or from a folder.

        If `labels` are given, the model gets a new, untrained classification head for those labels.

        `max_wordpieces` limits the length of an input. By default, the limit is the number of input
        positions that the model was trained on.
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
        # context-ner 0.1 did not write the key OUR_MARK into a model's config. We recognise its
        # models by the file RECORD_NAME, which records their training.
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
        # Capital letters are the best sign of a name, but an uncased encoder cannot see them. Our
        # uncased models therefore get token type id 1 for the wordpieces of capitalised words.
        has_types = getattr(config, "type_vocab_size", 0) >= 2
        self.marks_capitals = is_ours and has_types and not self.is_cased

    def set_packing(self, is_packed: bool) -> None:
        """Record whether the model reads a sentence and its context as one running text.

        Such an input is called "packed". The choice is saved in the model's config, so that
        prediction later uses the same layout as training.
        """
        setattr(self.model.config, OUR_MARK, is_packed)
        self.frame = replace(self.frame, is_packed=is_packed)

    def record_input_limit(self) -> None:
        """Save the maximum input length in the config, so that it applies after reloading too."""
        setattr(self.model.config, INPUT_LIMIT, min(self.frame.max_length, self._usable_positions))

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        # safetensors writes files that only their owner can read, so we give them the permissions
        # of config.json.
        for weights in folder.glob("*.safetensors"):
            shutil.copymode(folder / "config.json", weights)

    def split_into_pieces(
        self, tokens: Sequence[str], tags: Sequence[str] = (), unspaced: Sequence[Span] = ()
    ) -> Pieces:
        """Split a sentence into wordpieces, and label each with its word's tag if `tags` are given.

        `unspaced` lists the stretches of tokens that are written without spaces, as Chinese is.
        """
        labels = [self.labels.index(tag) for tag in tags]
        # A third-party model predicts a word's tag at the word's first wordpiece.
        return self.words.split(tokens, labels, self.frame.is_third_party, unspaced)


def _positions(model: Any) -> int:
    """Return the maximum input length, in wordpieces, that the model's architecture allows."""
    positions: int = getattr(model.config, "max_position_embeddings", MAX_WORDPIECES)
    if first_row := _first_position_row(model):
        return positions - first_row
    # For a model with fewer than 512 positions, we return 2 less than its true maximum. We keep
    # this lower limit because raising it would change the results of every such model.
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

    This is row 0 for most models. RoBERTa and its relatives reserve a row for padding, and start at
    the row after it.
    """
    embeddings = getattr(model.base_model, "embeddings", None)
    padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
    return 0 if padding is None else int(padding) + 1


def _has_file(source: str | Path, name: str, hub_options: dict[str, Any]) -> bool:
    """Tell whether a model has a file called `name`.

    The search uses the same `hub_options` as loading the model does, so a cached model needs no
    internet access.
    """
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
        # We always reset the classification head. A model that was already fine-tuned for NER may
        # have a head with the same number of labels as ours, but with different meanings.
        torch.nn.init.normal_(model.classifier.weight, std=0.02)
        torch.nn.init.zeros_(model.classifier.bias)
    return model
