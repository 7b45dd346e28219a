"""Defines `Method`, which says how a recognizer uses its model, and the file that saves one."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any

from context_ner.errors import UserError
from context_ner.files.storage import Format
from context_ner.model.sources import SENTENCE_ENCODER
from context_ner.prediction.decoding import DECODINGS, VALID_PATH
from context_ner.prediction.inputs import Frame
from context_ner.retrieval.heuristics import DEPTH, HEURISTICS, heuristic_named
from context_ner.retrieval.plugins import PLUGIN_PATTERN, check_plugin

DEFAULT_DECODING = VALID_PATH.name  # docs/recognizer.md says why it does not pool
DEFAULT_K = 2
DEFAULT_MIN_CONFIDENCE = 0.6


@dataclass(frozen=True)
class Method:
    """The context that a model reads with each sentence, and how its probabilities become tags.

    A recognizer fills in the arguments that you leave out, to suit its model. Give `min_confidence`
    and all later arguments by name.

    Args:
        heuristic: The way to pick context, such as "passage", "bm25", "none" or your own
            "module:function". The default is "passage", which is about 200 words of consecutive
            sentences. A model that a study trained without packed inputs gets "none".
        k: The most sentences of context, up to 32. The default is 2. For "passage" and
            "concordance" it is 32, unless a study trained the model without packed inputs.
        decoding: The way to turn probabilities into tags. It is "plain", "valid_path", "pooled",
            "joined" or "merged". The default is "valid_path".
        min_confidence: Entities with a lower confidence are dropped. The default is 0.6 for other
            people's models. It is 0 for a model that a study trained, or if you name a decoding.
        candidates: How many sentences the heuristics "names" and "reranker" choose from.
        parameters: Keyword arguments for your own retriever.
        sentence_encoder: The model that the heuristic "embeddings" uses.
        nltk_data: A folder with NLTK's tagger, for "samenoun". The default is NLTK's own copy.
        seed: The seed for the draws of "random" and "samenoun".
        run: The number of a study's run. Each run makes other draws from the same `seed`.
        skim: Whether to skip the sentences in which no word looks like a name, and tag them all O.

    Example:
        >>> method = Method("bm25", k=2, decoding="pooled")
        >>> ner = Recognizer.from_pretrained("dslim/bert-base-NER", method)
    """

    heuristic: str | None = None
    k: int | None = None
    decoding: str | None = None
    _: KW_ONLY
    min_confidence: float | None = None
    candidates: int = field(default=8, repr=False)
    parameters: Mapping[str, Any] = field(default_factory=dict, repr=False)
    sentence_encoder: str = field(default=SENTENCE_ENCODER, repr=False)
    nltk_data: str | None = field(default=None, repr=False)
    seed: int = field(default=0, repr=False)
    run: int = field(default=0, repr=False)
    skim: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        if self.heuristic not in (None, *HEURISTICS) and not self.is_users_own:
            raise UserError(
                f"There is no heuristic {self.heuristic!r}. Choose one of {', '.join(HEURISTICS)}, "
                "or name your own as module:function."
            )
        if self.decoding not in (None, *DECODINGS):
            raise UserError(
                f"There is no decoding {self.decoding!r}. Choose one of {', '.join(DECODINGS)}."
            )
        if self.k not in (None, *range(DEPTH + 1)):
            raise UserError(f"k should be a whole number from 0 to {DEPTH}, and not {self.k!r}.")
        least = self.min_confidence or 0
        if not (isinstance(least, int | float) and 0 <= least <= 1):
            raise UserError(f"min_confidence should be a number from 0 to 1, and not {least!r}.")

    @property
    def is_users_own(self) -> bool:
        """Tell whether the heuristic is a user's own retriever, named as `module:function`."""
        return bool(re.fullmatch(PLUGIN_PATTERN, str(self.heuristic)))

    def with_defaults(self, frame: Frame) -> "Method":
        """Return a copy with its defaults filled in, for the model that `frame` describes."""
        reads_running_text = frame.is_packed
        heuristic = self.heuristic or ("passage" if reads_running_text else "none")
        if heuristic == "none":
            k = 0
        elif self.k is not None:
            k = int(self.k)
        elif reads_running_text and heuristic_named(heuristic).is_grouped:
            k = DEPTH
        else:
            k = DEFAULT_K
        least = self.min_confidence
        if least is None:
            least = DEFAULT_MIN_CONFIDENCE if frame.is_third_party and not self.decoding else 0.0
        decoding = self.decoding or DEFAULT_DECODING
        return replace(self, heuristic=heuristic, k=k, decoding=decoding, min_confidence=least)


@dataclass(frozen=True)
class ModelOptions:
    """The settings with which a model is run, whatever the method."""

    bfloat16: bool = True  # whether matrix products are in bfloat16, on a CPU that has it
    max_wordpieces: int | None = None
    types: Mapping[str, str] | None = None  # maps each of the model's types to a corpus's, or to O
    may_open_with_i: bool = True  # false if the model is known to have been trained on IOB2


@dataclass(frozen=True)
class Saved:
    """The contents of recognizer.json, which is saved beside a model."""

    method: Method
    options: ModelOptions


SAVED = Format("recognizer", 1, Saved)
SAVED_NAME = "recognizer.json"


def check_method(method: object) -> None:
    """Refuse a method that has a mistake, before a model is loaded for it."""
    if not isinstance(method, Method):
        raise UserError(f'The method should be a Method, such as Method("bm25"), not {method!r}.')
    if method.is_users_own:
        check_plugin(str(method.heuristic), method.parameters)


def check_saved_retriever(source: str, method: Method) -> None:
    """Refuse a saved method whose retriever has no file in the working folder.

    A model from elsewhere must not make us run a function that the user did not put there.
    """
    module = str(method.heuristic).partition(":")[0]
    if method.is_users_own and not Path(f"{module.replace('.', '/')}.py").is_file():
        raise UserError(
            f"{source} was saved with the retriever {method.heuristic}, whose file is not in the "
            "working folder. Copy that file here. If the retriever is in an installed package "
            "that you trust, name it yourself as the heuristic."
        )
