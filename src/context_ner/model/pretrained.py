"""A ready-trained NER model, ours or a public one, that tags any document in IOB2."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from transformers.utils.hub import cached_file

from context_ner.corpus.documents import Document
from context_ner.corpus.tags import find_entities, to_bio
from context_ner.model.encoder import Encoder
from context_ner.model.inference import classify
from context_ner.model.loading import load_encoder
from context_ner.model.recipe import RECORD_NAME
from context_ner.prediction.guided_retrieval import guide
from context_ner.prediction.inputs import Input
from context_ner.prediction.tagger import (
    Prediction,
    Probabilities,
    Read,
    Tagger,
    predict_with_heuristic,
)
from context_ner.retrieval.heuristics import DEPTH, heuristic_named
from context_ner.retrieval.rankings import retrieve

# As in studies/light.yaml.
K = 2
CANDIDATES = 8

Sampling = Callable[[Sequence[tuple[str, ...]], Read], list[Prediction]]


class ReadyModel:
    def __init__(self, source: str) -> None:
        self.encoder = load_encoder(source, "--model")
        self.encoder.move_to_best_device()
        self.encoder.round_for_prediction()
        self.is_packed = self.encoder.frame.is_packed
        self.decoding = "merged" if self.is_packed else "joined"  # what each kind was scored with
        # Training writes this key, which comes with any download. Version 0.1 left only its record.
        is_marked = hasattr(self.encoder.model.config, "packed_inputs")
        self.is_ours = is_marked or _has_training_record(self.encoder)
        self.encoder.marks_capitals &= self.is_ours  # no other model was trained with them
        # BIOES has two labels for each of B and I.
        tags = [to_bio(label) for label in self.encoder.labels]
        self.labels = list(dict.fromkeys(tags))
        self._merge = np.array([[tag == label for label in self.labels] for tag in tags])

    def predict(self, document: Document, heuristic: str) -> list[Prediction]:
        tagger = self._tagger_for(document)
        texts = {document.name: [sentence.tokens for sentence in document.sentences]}
        rankings = retrieve([document], heuristic, seed=0, run=0)
        rankings = guide(heuristic, tagger, texts, rankings, CANDIDATES)
        k = DEPTH if self.is_packed and heuristic_named(heuristic).is_grouped else K
        return self._in_iob2(predict_with_heuristic(tagger, rankings, k))

    def predict_from_a_sample(self, document: Document, sample: Sampling) -> list[Prediction]:
        """`sample` chooses which sentences are read, and makes the other predictions from them."""
        tagger = self._tagger_for(document)

        def read(sentences: Sequence[int]) -> list[Prediction]:
            return tagger.predict([(document.name, number, ()) for number in sentences], k=0)

        return self._in_iob2(sample([sentence.tokens for sentence in document.sentences], read))

    def _tagger_for(self, document: Document) -> Tagger:
        # One call to the tokenizer for all words is quicker than one for each sentence.
        self.encoder.split_into_pieces(list({t for s in document.sentences for t in s.tokens}))
        pieces = [self.encoder.split_into_pieces(s.tokens) for s in document.sentences]
        if not self.is_ours:
            pieces = [sentence.read_at_first_pieces() for sentence in pieces]
        return Tagger({document.name: pieces}, self.encoder.frame, self.labels, self._classify)

    def _in_iob2(self, predictions: list[Prediction]) -> list[Prediction]:
        return predictions if self.is_ours else in_iob2(predictions)

    def _classify(self, inputs: Sequence[Input]) -> Probabilities:
        merged: Probabilities = classify(self.encoder, inputs) @ self._merge
        return merged


def in_iob2(predictions: list[Prediction]) -> list[Prediction]:
    """A model trained on IO or IOB1 opens most names with I, which no valid path would allow.

    Any other is left alone: there a stray I is a sign that the name starts a word earlier.
    """
    openings = [p.tags[entity.start][0] for p in predictions for entity in find_entities(p.tags)]
    if openings.count("I") > openings.count("B"):
        return list(map(_opening_with_b, predictions))
    return predictions


def _opening_with_b(prediction: Prediction) -> Prediction:
    words = tuple(dict(word) for word in prediction.probabilities)
    for before, word in zip(({}, *words), words, strict=False):
        for inside in [tag for tag in word if tag[0] == "I"]:
            begin = f"B{inside[1:]}"
            # Some always stays, because pooling may yet make a name of the word before.
            stays = max(before.get(begin, 0) + before.get(inside, 0), 0.1)
            word[begin] = word.get(begin, 0) + word[inside] * (1 - stays)
            word[inside] *= stays
    return replace(prediction, probabilities=words)


def _has_training_record(encoder: Encoder) -> bool:
    """It is looked for where the model was found, so a cached model needs no network."""
    source = encoder.model.name_or_path
    try:
        return cached_file(source, RECORD_NAME, **encoder.hub_options) is not None
    except OSError:
        return False
