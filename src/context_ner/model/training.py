"""Fine-tunes an encoder on sentences with their context."""

import hashlib
import logging
import math
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import starmap
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch

from context_ner.corpus.capitals import is_capitalised, looks_like_a_name
from context_ner.corpus.documents import Document, Sentence, tokens_of
from context_ner.corpus.tags import find_entities
from context_ner.files.storage import folder_checksums
from context_ner.model.checkpoints import Checkpoint
from context_ner.model.device import cpu_product_type
from context_ner.model.encoder import Encoder
from context_ner.model.fast.forward import has_lean_pass, rounds_on_a_gpu
from context_ner.model.recipe import CAPITALISED_NAMES, SPLITS_COMPOUNDS, Recipe
from context_ner.model.training_loop import fit
from context_ner.model.validation import Validation
from context_ner.prediction.inputs import Input, build_inputs
from context_ner.prediction.packing import group_of, pack
from context_ner.retrieval.rankings import Context
from context_ner.seeds import derive_seed

log = logging.getLogger(__name__)

# To save time, the `tag` command can use capital letters to choose which sentences the model reads.
# That works only for a model that finds only capitalised names. We record that a model is of this
# kind if at most this share of the names in its training set have no capital letter.
MOST_WITHOUT_CAPITALS = 0.01
# The model is scored on the development set at most this many times during training.
MOST_VALIDATIONS = 6


class Trained(NamedTuple):
    """A fine-tuned encoder, with the record of its training."""

    encoder: Encoder
    losses: list[float]  # the loss of each step
    # This maps a number of training steps to the F1 on the development set after those steps.
    dev_scores: dict[int, float]


def train(
    pretrained: Path,
    documents: Sequence[Document],
    contexts: Mapping[str, Sequence[Context]],
    recipe: Recipe,
    seed: int,
    checkpoint: Path | None = None,
    version: str = "",
    max_wordpieces: int | None = None,
    dev_documents: Sequence[Document] = (),
) -> Trained:
    """Fine-tune the encoder in the folder `pretrained` on `documents`.

    If `dev_documents` are given, the returned encoder has the weights that scored highest on them.
    `contexts` maps a document's name to the context of each of its sentences. It must cover both
    the training and the development documents.

    Training resumes from the file `checkpoint` only if that file was written with the same data,
    the same settings and the same `version` of the code.
    """
    torch.manual_seed(seed)
    encoder = Encoder(pretrained, _labels_of(documents), max_wordpieces)
    encoder.set_packing(recipe.packed)
    encoder.record_input_limit()
    setattr(encoder.model.config, CAPITALISED_NAMES, _names_have_capitals(documents))
    if _splits_compounds(documents):
        setattr(encoder.model.config, SPLITS_COMPOUNDS, True)
    words = {token for d in documents for s in d.sentences for token in s.tokens}
    inputs: list[Input] = []
    is_nameless: list[bool] = []
    for document in documents:
        for tagged, parts in _lay_out(encoder, document, contexts[document.name], recipe):
            inputs += parts
            lacks_names = all(has_no_name(sentence, words) for sentence in tagged)
            is_nameless += [lacks_names] * len(parts)
    rng = Random(seed)
    # An input is "nameless" if `has_no_name` is true of every sentence that the input is meant to
    # tag. Each epoch uses a random share of the nameless inputs, which this generator draws.
    thinning = Random(derive_seed(seed, "thinning"))
    batches, epoch_ends = [], []
    for _ in range(recipe.epochs):
        drawn = [
            item
            for item, nameless in zip(inputs, is_nameless, strict=True)
            if not nameless or thinning.random() < recipe.nameless_share
        ]
        batches += make_batches(drawn, recipe, rng)
        epoch_ends.append(len(batches))
    encoder.move_to_best_device(recipe.batch_size * max(len(item.rows) for item in inputs))
    truncated = sum(1 for item in inputs if item.truncated)
    log.info(
        f"training on {encoder.model.device}, for {recipe.epochs} epochs at a learning rate of "
        f"{recipe.learning_rate:g}: {len(batches)} steps over {len(inputs)} "
        f"inputs, of which {truncated} are truncated"
    )
    saves = validation = None
    if dev_documents:
        dev_contexts = {book.name: contexts[book.name] for book in dev_documents}
        epochs_apart = math.ceil(recipe.epochs / MOST_VALIDATIONS)
        # We count back from the last epoch, so that the model is always scored after that epoch.
        steps = sorted(epoch_ends[::-epochs_apart])
        validation = Validation(encoder, dev_documents, dev_contexts, steps)
    if checkpoint:
        settings = encoder.labels, recipe, seed, version, *dev_documents
        identity = _identity(pretrained, inputs, *settings)
        saves = Checkpoint(checkpoint, identity)
    losses = fit(encoder, batches, recipe, seed, saves, validation)
    return Trained(encoder, losses, validation.scores if validation else {})


def precision_of(encoder: Encoder) -> str:
    """Return the precision of the matrix products with which this encoder trains.

    The precision matters because it changes the trained weights, even with the same seed.
    """
    device = encoder.model.device
    if device.type == "cpu":
        rounds = has_lean_pass(encoder.model) and cpu_product_type() == torch.bfloat16
    else:
        rounds = rounds_on_a_gpu(encoder.model, device)
    return "bfloat16" if rounds else "float32"


def _lay_out(
    encoder: Encoder, document: Document, contexts: Sequence[Context], recipe: Recipe
) -> Iterator[tuple[list[Sentence], list[Input]]]:
    """Yield a document's training data as pairs of (sentences to tag, model inputs for them).

    With `recipe.packed`, the model tags a sentence and its context together, so a pair may have
    several sentences. Otherwise each pair has one sentence.
    """
    sentences, frame = document.sentences, encoder.frame
    pieces = [encoder.split_into_pieces(s.tokens, s.tags) for s in sentences]
    if recipe.packed:
        for group in dict.fromkeys(starmap(group_of, enumerate(contexts))):
            yield [sentences[n] for n in group], pack([pieces[n] for n in group], frame)
    else:
        for n, context in enumerate(contexts):
            yield [sentences[n]], build_inputs(pieces, n, context, frame, recipe.loss_on_context)


def has_no_name(sentence: Sentence, words: Container[str]) -> bool:
    """Tell whether a sentence has no gold entity, and no word that looks like a name."""
    looks_like_one = any(looks_like_a_name(token, words) for token in sentence.tokens)
    return set(sentence.tags) == {"O"} and not looks_like_one


def make_batches(inputs: Sequence[Input], recipe: Recipe, rng: Random) -> list[list[Input]]:
    """Return the batches for one epoch, with inputs of similar length in the same batch.

    `recipe.sort_by` says whether an input's length counts all its wordpieces ("input"), or only the
    positions at which tags are predicted ("sentence").
    """
    order = rng.sample(inputs, len(inputs)) if recipe.shuffle else list(inputs)
    if recipe.sort_by == "sentence":
        order.sort(key=lambda item: len(item.read_at))
    else:
        order.sort(key=lambda item: len(item.rows))
    size = recipe.batch_size
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    if recipe.shuffle:
        rng.shuffle(batches)
    return batches


def _identity(pretrained: Path, inputs: Sequence[Input], *settings: object) -> str:
    """Return a checksum of everything that determines the result of training.

    Training resumes from a checkpoint only if the checkpoint was saved with the same checksum.
    """
    digest = hashlib.sha256(repr((folder_checksums(pretrained), settings)).encode())
    for item in inputs:
        digest.update(item.rows.tobytes())
    return digest.hexdigest()


def _names_have_capitals(documents: Sequence[Document]) -> bool:
    sentences = (sentence for document in documents for sentence in document.sentences)
    names = ["".join(s.tokens[e.start : e.end]) for s in sentences for e in find_entities(s.tags)]
    uncapitalised = sum(1 for name in names if not is_capitalised(name))
    return uncapitalised <= MOST_WITHOUT_CAPITALS * len(names)


def _splits_compounds(documents: Sequence[Document]) -> bool:
    """Tell whether the corpus splits words at hyphens, as in `well - known`.

    The answer is saved with the model, so that new text can later be tokenised in the same way.
    """
    tokens = tokens_of(*documents)
    within_words = sum(1 for token in tokens if "-" in token[1:-1] and token.strip("-") == token)
    return tokens.count("-") > 20 * within_words


def _labels_of(documents: Sequence[Document]) -> list[str]:
    types = {e.type for d in documents for s in d.sentences for e in find_entities(s.tags)}
    return ["O", *(f"{prefix}-{name}" for name in sorted(types) for prefix in "BI")]
