"""Ranks the possible context sentences for each sentence of the documents to be tagged.

A heuristic is a rule for ranking those sentences. Two heuristics need a model besides the NER
model: `embeddings` needs a sentence encoder, and `samenoun` needs a part-of-speech tagger. Each of
those two models is loaded when it is first used.
"""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from context_ner.corpus.documents import Document, tokens_of
from context_ner.corpus.english import is_english
from context_ner.errors import UserError
from context_ner.recognizer.method import Method
from context_ner.retrieval.heuristics import EMBEDDINGS, heuristic_named
from context_ner.retrieval.rankings import Rankings, retrieve

if TYPE_CHECKING:
    from nltk.tag import PerceptronTagger

    from context_ner.model.embeddings import SentenceEncoder


class Retriever:
    def __init__(self, method: Method) -> None:
        self._method = method

    def rank(self, documents: Sequence[Document]) -> Rankings:
        method = self._method
        heuristic = str(method.heuristic)
        if heuristic == EMBEDDINGS:
            return self._sentence_encoder.rank(documents)
        if heuristic_named(heuristic).needs_pos:
            documents = self._with_parts_of_speech(documents)
        return retrieve(documents, heuristic, method.seed, method.run, method.parameters)

    def _with_parts_of_speech(self, documents: Sequence[Document]) -> list[Document]:
        from context_ner.corpus.parts_of_speech import lacks_parts_of_speech, tag_document

        if not is_english(tokens_of(*filter(lacks_parts_of_speech, documents))):
            raise UserError(
                "The text is not all English, so the heuristic samenoun cannot find its nouns. "
                "Choose another heuristic, such as bm25."
            )
        return [
            tag_document(each, self._part_of_speech_tagger) if lacks_parts_of_speech(each) else each
            for each in documents
        ]

    @cached_property
    def _part_of_speech_tagger(self) -> "PerceptronTagger":
        from context_ner.corpus.parts_of_speech import fetch_tagger, load_tagger

        folder = self._method.nltk_data
        if folder and any(Path(folder).glob("taggers/*")):
            return load_tagger(Path(folder))
        with TemporaryDirectory() as scratch:
            fetch_tagger(Path(scratch), os.environ.get("CONTEXT_NER_MIRROR"))
            return load_tagger(Path(scratch))

    @cached_property
    def _sentence_encoder(self) -> "SentenceEncoder":
        from context_ner.model.embeddings import SentenceEncoder

        return SentenceEncoder(self._method.sentence_encoder)
