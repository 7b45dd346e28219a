"""How a book is read: with which model, context and decoding."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import yaml

from context_ner.corpus.documents import Document, Sentence, tokens_of
from context_ner.corpus.english import is_foreign
from context_ner.corpus.sentences import normalise_typography
from context_ner.errors import UserError
from context_ner.model.sources import SENTENCE_ENCODER
from context_ner.prediction.consulting import Plugin, consult
from context_ner.prediction.decoding import opening_with_b
from context_ner.prediction.schemes import TYPES, Types
from context_ner.prediction.tagger import Prediction, predict_with_heuristic
from context_ner.retrieval.heuristics import DEPTH, EMBEDDINGS, HEURISTICS, heuristic_named
from context_ner.retrieval.plugins import PLUGIN_PATTERN, check_plugin, plugin_version
from context_ner.retrieval.rankings import Rankings, retrieve
from context_ner.tagging.reading.spelling import Words
from context_ner.tagging.sampling import read_until_sure

if TYPE_CHECKING:
    from context_ner.model.embeddings import SentenceEncoder

log = logging.getLogger(__name__)

DEFAULT_MODEL = "dslim/bert-base-NER"
DEFAULT_CONTEXT = "document"
# Parts of speech would need a download.
CONTEXTS = [DEFAULT_CONTEXT, *(name for name, each in HEURISTICS.items() if not each.needs_pos)]
K = 2  # as in studies/light.yaml


@dataclass(frozen=True)
class Method:
    model: str
    heuristic: str
    k: int | None = None  # None, here and in `decoding`, is what suits the model
    decoding: str | None = None
    samples: bool = False
    candidates: int = 8
    seed: int = 0
    parameters: Mapping[str, Any] = field(default_factory=dict)
    sentence_encoder: str = SENTENCE_ENCODER
    types: Types | None = None
    bfloat16: bool = True
    is_a_studys: bool = False  # nothing is then added that the study did not score


def method_for(model: str, context: str, read_all: bool) -> Method:
    if re.fullmatch(PLUGIN_PATTERN, context):
        check_plugin(context)
    elif context not in CONTEXTS:
        raise UserError(
            f"--context: {context!r} should be one of {', '.join(CONTEXTS)}, "
            "or your own module:function."
        )
    decoding = "valid_path" if context == "none" else None
    return Method(
        model, context, decoding=decoding, samples=context == DEFAULT_CONTEXT and not read_all
    )


def method_of_study(argument: str) -> Method:
    """From `STUDY`, for the one that it recommends, or `STUDY,HEURISTIC,k=N,DECODING`."""
    # Only now, so that other commands do not wait for pandas.
    from context_ner.evaluation.bootstrap import Bootstrap, Cell
    from context_ner.report.comparison import parse_side
    from context_ner.report.recommendation import recommended_cell
    from context_ner.report.results import read_results

    side = parse_side(argument)
    results = read_results(side.folder)
    study, bootstrap = results.study, Bootstrap(results.tables["counts"])
    if not (study.model and (model := side.folder / "downloads/ready_model").is_dir()):
        raise UserError(
            f"--method: {side.folder} holds no ready model. Its config must set `model`."
        )
    if "wordpieces" not in results.tables:
        raise UserError(f"--method: {side.folder} has no report yet. Run that study to its end.")
    cell = recommended_cell(bootstrap, results.tables["wordpieces"])
    if side.heuristic or side.decoding or side.k is not None or side.mode != "plain":
        heuristic, decoding = side.heuristic or "none", side.decoding or "plain"
        cells = [
            c
            for c in bootstrap.cells
            if c.is_in_grid and c == Cell(heuristic, "plain", c.k, decoding)
        ]
        if side.mode != "plain" or len(cells := [c for c in cells if side.k in (None, c.k)]) != 1:
            raise UserError(
                f"--method: name one heuristic, k and decoding of {side.folder / 'table.csv'}, and "
                "no oracle, control or reach, as in mine,bm25,k=2,pooled."
            )
        [cell] = cells
    parameters = study.parameters.get(cell.heuristic, {})
    if cell.heuristic not in HEURISTICS:
        versions = yaml.safe_load((side.folder / "provenance/versions.yaml").read_bytes())
        if versions.get(cell.heuristic) != plugin_version(cell.heuristic):
            raise UserError(f"--method: {cell.heuristic} was edited since the study. Run it again.")
    return Method(
        str(model),
        cell.heuristic,
        cell.k,
        cell.decoding,
        candidates=study.candidates,
        seed=study.seed,
        parameters=parameters,
        sentence_encoder=str(side.folder / "downloads/sentence_encoder"),
        types=TYPES.read(side.folder / "split/types.json"),
        bfloat16=study.prediction.bfloat16,
        is_a_studys=True,
    )


class Reader:
    """A method with its model loaded."""

    def __init__(self, method: Method) -> None:
        log.info(f"loading {method.model}")
        # Only now, so that a mistyped command does not wait for torch.
        from context_ner.model.loading import load_encoder

        self._encoder = load_encoder(method.model, "--model")
        self._encoder.move_to_best_device()
        if method.bfloat16:
            self._encoder.round_for_prediction()
        frame = self._encoder.frame
        trained_on_passages = frame.is_packed and not frame.is_foreign
        if method.heuristic == DEFAULT_CONTEXT:
            heuristic = "passage" if trained_on_passages else "none"
            method = replace(
                method, heuristic=heuristic, samples=method.samples and not trained_on_passages
            )
        if method.k is None:
            is_grouped = frame.is_packed and heuristic_named(method.heuristic).is_grouped
            method = replace(method, k=DEPTH if is_grouped else K)
        self.method = method
        self.decoding = method.decoding or ("merged" if trained_on_passages else "joined")

    def as_a_study_reads(self, text: Sequence[Words]) -> list[Words]:
        if self._encoder.frame.is_foreign:
            return list(text)
        return [tuple(map(normalise_typography, words)) for words in text]

    def predict(self, name: str, text: Sequence[Words]) -> list[Prediction]:
        from context_ner.model.inference import tagger_for

        method, book = self.method, Document(name, tuple(Sentence(words, ()) for words in text))
        tagger = tagger_for(self._encoder, [book], method.types)
        if method.samples:
            return opening_with_b(
                read_until_sure(text, lambda ns: tagger.predict([(name, n, ()) for n in ns], k=0))
            )
        plugin = Plugin(seed=method.seed, parameters=method.parameters)
        rankings, _ = consult(
            method.heuristic, tagger, [book], self._retrieve(book), method.candidates, plugin
        )
        return opening_with_b(predict_with_heuristic(tagger, rankings, method.k or 0))

    def _retrieve(self, book: Document) -> Rankings:
        method = self.method
        if method.heuristic == EMBEDDINGS:
            return self._sentence_encoder.rank([book])
        if heuristic_named(method.heuristic).needs_pos:
            book = _with_parts_of_speech(book, Path(method.model).with_name("nltk_data"))
        return retrieve([book], method.heuristic, method.seed, 0, method.parameters)

    @cached_property
    def _sentence_encoder(self) -> "SentenceEncoder":
        from context_ner.model.embeddings import SentenceEncoder

        return SentenceEncoder(self.method.sentence_encoder)


def _with_parts_of_speech(book: Document, of_the_study: Path) -> Document:
    from context_ner.corpus.parts_of_speech import fetch_tagger, with_parts_of_speech

    if is_foreign(tokens_of(book)):
        raise UserError(f"{book.name} is not all English, so samenoun cannot find its nouns.")
    with TemporaryDirectory() as scratch:
        if not any((folder := of_the_study).glob("taggers/*")):  # its corpus had its own
            fetch_tagger(folder := Path(scratch))
        return with_parts_of_speech([book], folder)[0]
