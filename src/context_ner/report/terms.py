"""Explains the report's terms in plain words, and links each term in a text to its explanation."""

import re
from collections.abc import Collection

from markupsafe import Markup, escape

from context_ner.experiments.cells import Cell
from context_ner.model.recipe import AUTO
from context_ner.prediction.decoding import DECODINGS

# Each key is a heuristic. Its phrase completes "The model reads each sentence with ...".
CONTEXTS = {
    "before": "the sentences before it",
    "after": "the sentences after it",
    "surrounding": "the sentences on both sides of it",
    "random": "random sentences of its document",
    "samenoun": "random sentences that share a noun with it",
    "bm25": "the sentences whose words are most like its own",
    "bm25_restricted": "the sentences with the most similar words, from over 6 sentences away",
    "names": "other mentions of the capitalised words that it is unsure of",
    "reranker": "the sentences that move its unsure predictions towards its average prediction",
    "passage": "the rest of its passage, of up to 210 words",
    "concordance": "up to 210 words of other sentences that mention the same name",
    "embeddings": "the sentences that are nearest to it in meaning, by a sentence encoder",
}
OWN_CONTEXT = "the sentences that this study's own retriever picks"
GENERAL = ["F1", "heuristic", "decoding", "k", "fold", "interval"]
SETTINGS = {
    "model": "Ready model",
    "correction.apply": "Rules that corrected the corpus",
    "encoder": "Encoder",
    "max_wordpieces": "Most wordpieces in an input",
    "k": "Sentences of context in tests",
    "oracle_k": "Sentences of context for oracles",
    "candidates": "Sentences that an oracle chooses from",
    "folds": "Folds",
    "only_folds": "Which folds were run",
    "validation": "Scored on validation documents",
    "runs": "Runs, each with its own seed",
    "only_runs": "Which runs were made",
    "training.k": "Sentences of context in training",
    "training.shared_on": "Heuristics that share one model",
    "training.epochs": "Epochs",
    "training.batch_size": "Batch size",
    "training.learning_rate": "Learning rate",
    "training.schedule": "Schedule of the learning rate",
    "training.shuffle": "Batches shuffled",
    "training.sort_by": "Length by which batches are sorted",
    "training.nameless_share": "Share of the sentences without names used in training",
    "training.packed": "A sentence and its context read as one text",
    "training.first_words": "Words of each document used in training",
    "controls.long_context": "Heuristics also run at k = 4 and 6",
    "prediction.skim": "Sentences without names skipped in tests",
    "prediction.bfloat16": "Tests in bfloat16",
}
ALL_IF_EMPTY = {"oracle_k", "only_folds", "only_runs", "training.first_words"}


def setting_in_words(key: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if key == "max_wordpieces" and value is None:
        return "as many as the encoder has trained positions, up to 512"
    if value == AUTO:
        return "chosen to suit the corpus and the encoder"
    if value in (None, []):
        return "all" if key in ALL_IF_EMPTY else "none"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def context_in_words(cell: Cell) -> str:
    return CONTEXTS.get(cell.heuristic, OWN_CONTEXT)


def method_in_words(cell: Cell) -> str:
    reading = f"with {context_in_words(cell)}" if cell.k else "without context"
    if DECODINGS[cell.decoding].pools:
        reading += ", and its probabilities for a name are averaged over the document (pooling)"
    return f"The model reads each sentence {reading}."


def with_links(text: str, names: Collection[str]) -> Markup:
    """Return the text as HTML, with the first use of each term linked to its explanation.

    The terms are those in GENERAL and in `names`, which holds terms such as the study's heuristics
    and decodings. Some heuristics are named with an everyday word, such as `after`. Such a word is
    linked only where "k =" follows it, as in "after at k = 2".
    """
    everyday = {"before", "after", "names", "random"}
    forms = [re.escape(n) + ("(?=,? (?:at )?k =)" if n in everyday else "") for n in names]
    pattern = "|".join([*sorted(forms, key=len, reverse=True), *GENERAL])
    linked, pieces = set[str](), re.split(rf"(?<![\w:.])((?:{pattern})s?)\b(?!:\w)", text)
    for place in range(1, len(pieces), 2):
        word = pieces[place]
        term = word if word in names else word.removesuffix("s")
        if term not in linked:
            pieces[place] = Markup('<a href="#term-{}">{}</a>').format(term, word)
            linked.add(term)
    return Markup().join(map(escape, pieces))
