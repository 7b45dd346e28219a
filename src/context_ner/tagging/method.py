"""Chooses the recognizer with which `tag` reads a book, and whether it may skip sentences."""

import re
from dataclasses import replace

from context_ner.errors import UserError
from context_ner.model.recipe import CAPITALISED_NAMES
from context_ner.prediction.decoding import JOINED, MERGED, VALID_PATH
from context_ner.prediction.schemes import types_of_labels
from context_ner.recognizer import Method, Recognizer
from context_ner.recognizer.recognizer import saved_with
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.plugins import PLUGIN_PATTERN, check_plugin

DEFAULT_CONTEXT = "document"
# Heuristics that need parts of speech are left out, because their tagger must be downloaded.
CONTEXTS = [DEFAULT_CONTEXT, *(name for name, each in HEURISTICS.items() if not each.needs_pos)]
CONLL_2003_TYPES = ["LOC", "MISC", "ORG", "PER"]


def check_context(context: str) -> None:
    if re.fullmatch(PLUGIN_PATTERN, context):
        check_plugin(context)
    elif context not in CONTEXTS:
        raise UserError(
            f"--context: {context!r} should be one of {', '.join(CONTEXTS)}, "
            "or your own module:function."
        )


def has_its_own_method(model: str, context: str) -> bool:
    """Tell whether a method was saved with the model, and `context` does not override it."""
    return context == DEFAULT_CONTEXT and saved_with(model) is not None


def recognizer_for_novels(model: str, context: str) -> Recognizer:
    """Load a model, and give it the method that `context` stands for.

    Unless `context` is "none", the decoding pools: it averages the probabilities of a name's
    mentions, because a name in a novel mostly keeps its type.
    """
    recognizer = Recognizer.load(model, Method(), "--model")
    frame = recognizer.encoder.frame
    trained_on_passages = frame.is_packed and not frame.is_third_party
    method = Method(decoding=MERGED.name if trained_on_passages else JOINED.name)
    if context == "none":
        method = Method("none", decoding=VALID_PATH.name)
    elif context == DEFAULT_CONTEXT:
        method = replace(method, heuristic="passage" if trained_on_passages else "none")
    else:
        method = replace(method, heuristic=context)
    return recognizer.with_method(method)


def finds_only_capitalised_names(recognizer: Recognizer) -> bool:
    """Tell whether the model is known to find only capitalised names, as sampling requires.

    Our own training records that in the model's config. Any other model must be cased and have the
    four types of CoNLL-2003.
    """
    encoder = recognizer.encoder
    if encoder.frame.is_third_party:
        return encoder.is_cased and types_of_labels(encoder.labels) == CONLL_2003_TYPES
    return getattr(encoder.model.config, CAPITALISED_NAMES, False)
