"""Defines `Method`, which says how a recognizer picks context and decodes probabilities.

This module also defines recognizer.json, the file in which a `Method` is saved beside a model.
"""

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

# The default decoding does not average the probabilities over the mentions of a word.
# docs/recognizer.md explains why.
DEFAULT_DECODING = VALID_PATH.name
DEFAULT_K = 2
DEFAULT_MIN_CONFIDENCE = 0.6


@dataclass(frozen=True)
class Method:
    """Says which context a model reads with each sentence, and how its tags are decoded.

    If you leave an argument out, the recognizer chooses a default that suits its model. Pass
    `min_confidence` and all later arguments as keyword arguments.

    Some defaults depend on whether the model reads packed inputs. In a packed input, a sentence and
    its context form one running text, with no [SEP] between them. A model that context-ner trained
    reads packed inputs only if it was trained with `training.packed`. All other models read them.

    Args:
        heuristic: The rule for picking context, such as "passage", "bm25" or "none". You can also
            name your own retrieval function, as "module:function". For a model that reads packed
            inputs, the default is "passage", which picks about 200 words of consecutive sentences.
            For any other model, the default is "none".
        k: The maximum number of context sentences, from 0 to 32. The default is 32 if the heuristic
            is "passage" or "concordance" and the model reads packed inputs. Otherwise the default
            is 2.
        decoding: The way to turn probabilities into tags. It is "plain", "valid_path", "pooled",
            "joined" or "merged". The default is "valid_path".
        min_confidence: Entities whose confidence is below this value are dropped. The default is 0
            if context-ner trained the model, or if you give `decoding`. Otherwise it is 0.6.
        candidates: How many sentences the heuristics "names" and "reranker" choose from.
        parameters: Keyword arguments for your own retrieval function.
        sentence_encoder: The model that the heuristic "embeddings" uses.
        nltk_data: A folder that holds NLTK's part-of-speech tagger, which the heuristic "samenoun"
            uses. By default, the tagger is taken from NLTK's installed data, or else downloaded.
        seed: The seed for the heuristics "random" and "samenoun", which pick sentences at random.
        run: The number of a repetition of an experiment. With the same `seed`, each value of `run`
            gives different random picks.
        skim: Whether to skip the sentences in which no word looks like a name. Every word of a
            skipped sentence gets the tag O.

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
        """Tell whether the heuristic is a user's own function, named as `module:function`."""
        return bool(re.fullmatch(PLUGIN_PATTERN, str(self.heuristic)))

    def with_defaults(self, frame: Frame) -> "Method":
        """Return a copy of this method with the defaults filled in.

        The defaults depend on `frame`, which describes the input layout that the model expects.
        """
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
    """The settings for running a model that do not depend on the `Method`."""

    bfloat16: bool = True  # whether to multiply matrices in bfloat16, if the CPU supports it
    max_wordpieces: int | None = None
    # This maps each entity type of the model to an entity type of the corpus, or to O.
    types: Mapping[str, str] | None = None
    # This says whether the model may start an entity with an I tag. It is false if the model is
    # known to have been trained on IOB2 tags.
    may_open_with_i: bool = True


@dataclass(frozen=True)
class Saved:
    """The contents of recognizer.json, which is saved beside a model."""

    method: Method
    options: ModelOptions


SAVED = Format("recognizer", 1, Saved)
SAVED_NAME = "recognizer.json"


def check_method(method: object) -> None:
    """Raise UserError for an invalid method, so that no time is spent on loading a model."""
    if not isinstance(method, Method):
        raise UserError(f'The method should be a Method, such as Method("bm25"), not {method!r}.')
    if method.is_users_own:
        check_plugin(str(method.heuristic), method.parameters)


def check_saved_retriever(source: str, method: Method) -> None:
    """Refuse a saved method that names a retrieval function from outside the working folder.

    A method that was saved with a model can name any Python function as its heuristic. This check
    stops a downloaded model from running a function that the user did not put in the working
    folder.
    """
    module = str(method.heuristic).partition(":")[0]
    if method.is_users_own and not Path(f"{module.replace('.', '/')}.py").is_file():
        raise UserError(
            f"{source} was saved with the retriever {method.heuristic}, whose file is not in the "
            "working folder. Copy that file here. If the retriever is in an installed package "
            "that you trust, name it yourself as the heuristic."
        )
