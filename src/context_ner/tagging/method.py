"""Chooses how the command `tag` applies a model to a book, and whether it may skip sentences.

A recognizer is a NER model together with a method. The method says which context sentences the
model reads, and how the model's probabilities are decoded into tags. In this module, `context` is
the value of the option `--context`.
"""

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
# Heuristics that need parts of speech are not offered, because they would require downloading a
# part-of-speech tagger.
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

    Unless `context` is "none", the decoding averages the model's probabilities over all mentions of
    the same name. Averaging suits a novel, where a name usually has the same entity type
    throughout.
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
    """Tell whether the model is known to find only capitalised names.

    Only such a model may skip sentences, because sampling.py chooses the sentences by their
    capitalised words.

    If context-ner trained the model, the model's config records whether the names in its training
    data had capitals. Any other model qualifies only if it is cased and has exactly the four entity
    types of CoNLL-2003.
    """
    encoder = recognizer.encoder
    if encoder.frame.is_third_party:
        return encoder.is_cased and types_of_labels(encoder.labels) == CONLL_2003_TYPES
    return getattr(encoder.model.config, CAPITALISED_NAMES, False)
