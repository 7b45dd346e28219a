"""Refuses a saved model that transformers would load incorrectly without raising an error."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from context_ner.errors import UserError
from context_ner.model.fast.forward import BERT_FAMILY

ADAPTER_CONFIG = "adapter_config.json"
# This pattern matches saved weights that tagging does not use, so transformers may safely drop
# them. They are poolers, pretraining heads, class weights for the loss, and stored constants.
HARMLESS_WEIGHTS = re.compile(
    r"pooler|embeddings|predictions|^cls\.|lm_head|^vocab_|sop_classifier|^decoder\.|inv_freq"
    r"|loss|class_weight|criterion"
)


def adapter_error(source: str | Path) -> UserError:
    return UserError(
        f"{source} holds an adapter, such as LoRA, which would be ignored. Merge it into its base "
        f"model with peft: AutoPeftModelForTokenClassification.from_pretrained({str(source)!r})"
        ".merge_and_unload(). Then save that model and its tokenizer in a new folder."
    )


def check_architecture(source: str | Path, config: Any) -> None:
    if config.model_type not in BERT_FAMILY:
        return
    if (positions := getattr(config, "position_embedding_type", "absolute")) != "absolute":
        raise UserError(
            f"{source} has position_embedding_type: {positions}, which transformers would ignore. "
            "Its tags would therefore be wrong. Use a model with absolute position embeddings."
        )
    if getattr(config, "is_causal", False) and not config.is_decoder:
        raise UserError(
            f"{source} has is_causal in its config.json, which transformers applies only to "
            "batches without padding. Its tags would therefore depend on the batch. "
            "Use another model."
        )


def check_label_numbers(source: str | Path, labels: Mapping[int, object]) -> None:
    is_text = all(isinstance(label, str) for label in labels.values())
    if sorted(labels) != list(range(len(labels))) or not is_text:
        raise UserError(
            f"{source}: `id2label` in its config.json should name each number from 0 on, as in "
            '{"0": "O", "1": "B-PER"}.'
        )


def check_case_is_known(source: str | Path, tokenizer: Any) -> None:
    """Refuse a tokenizer whose vocabulary is cased, given that it has no tokenizer_config.json.

    Without that file, a tokenizer lower-cases the text even if its vocabulary is cased.
    """
    if any(
        piece.istitle() for piece in tokenizer.get_vocab() if piece.isalpha() and piece.isascii()
    ):
        raise UserError(
            f"{source} has a cased vocabulary but no tokenizer_config.json, so its text would be "
            'lower-cased. Add that file, with {"do_lower_case": false} if the model is cased.'
        )


def check_weights(
    source: str | Path, model: Any, loaded: Mapping[str, Any], keeps_head: bool
) -> None:
    """Refuse a saved model whose weights do not fit the architecture that transformers built.

    transformers randomly initialises any weight that is missing from the saved files. It also drops
    any saved weight for which the architecture has no place. `loaded` is the loading info from
    `from_pretrained`, which lists both kinds.
    """
    resized = {key for key, *_ in loaded["mismatched_keys"]}
    lacking = {*loaded["missing_keys"], *resized}
    dropped = sorted(key for key in loaded["unexpected_keys"] if not HARMLESS_WEIGHTS.search(key))
    if not keeps_head:
        lacking = {key for key in lacking if key.startswith(f"{model.base_model_prefix}.")}
        dropped = [key for key in dropped if "lora_" in key]
    if keeps_head and "classifier.bias" in resized:
        raise UserError(
            f"{source} has {model.config.num_labels} labels in `id2label` of its config.json, but "
            "its head has another number of outputs. Give `id2label` one label for each output."
        )
    if lacking:
        raise UserError(
            f"{source} lacks {len(lacking)} of the weights of a {type(model).__name__}, such as "
            f"{min(lacking)}. Save the model with its save_pretrained()."
        )
    if dropped:
        more = f", and {len(dropped) - 6} more" if len(dropped) > 6 else ""
        raise UserError(
            f"{source} has weights that a {type(model).__name__} does not use: "
            f"{', '.join(dropped[:6])}{more}. Without them its tags would be wrong. Choose a model "
            "whose head is one linear layer, with no CRF, LSTM or adapter."
        )


def check_tokenizer(source: str | Path, tokenizer: Any) -> None:
    # A tokenizer whose files are missing still loads, but it turns every word into [UNK].
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UserError(f"{source} has no tokenizer files. Save the tokenizer with the model.")
    around_nothing, around_a_word = tokenizer(["", "a"])["input_ids"]
    if around_nothing != [around_a_word[0], around_a_word[-1]]:
        raise UserError(
            f"{source} is not a BERT-style encoder: its tokenizer does not put one special "
            "token, such as [CLS] and [SEP], on each side of a text. Use another model."
        )
