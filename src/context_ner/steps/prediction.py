"""The step that tags one fold's test documents, with one model, heuristic and experiment."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Self

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.folds import read_test_set
from context_ner.experiments import experiment_named
from context_ner.experiments.cells import PLAIN_MODE
from context_ner.experiments.experiment import PLAIN, Experiment, Task
from context_ner.files.storage import package_checksum, sealed_checksums, write_text
from context_ner.model.positions import MAX_WORDPIECES
from context_ner.model.recipe import INPUT_LIMIT, RECORD_NAME
from context_ner.model.sources import config_of
from context_ner.prediction.oracle import SEARCHES, Search, predict_with_oracle, start_searches
from context_ner.prediction.retriever_callbacks import Plugin, consult
from context_ner.prediction.schemes import TYPES
from context_ner.prediction.tagger import PREDICTIONS, Prediction, Query, Tagger
from context_ner.recognizer import Method, Recognizer
from context_ner.recognizer.method import ModelOptions
from context_ner.retrieval.heuristics import DEPTH, heuristic_named
from context_ner.retrieval.plugins import import_unchanged
from context_ner.retrieval.rankings import RANKINGS, Rankings
from context_ner.steps.downloads import READY_MODEL_VERSION
from context_ner.steps.step import UNNAMED, Identified, Step


class RankedText(NamedTuple):
    """A test document, with the ranking of each sentence's context."""

    name: str
    # The tokens and gold tags of each sentence. Only an oracle gets the tags, and others get False.
    sentences: list[tuple[tuple[str, ...], tuple[str, ...] | Literal[False]]]
    rankings: list[list[int | None]]


@dataclass(frozen=True)
class OwnRetriever:
    """A user's retriever that consults the model, and so runs within this step."""

    name: str
    plugin: Plugin
    run: int


@dataclass(frozen=True)
class ReadyModel:
    """What a step must know of a NER model that the study tests without training it."""

    types: dict[str, str]  # the corpus's name for each of the model's entity types
    version: int = READY_MODEL_VERSION


@dataclass(frozen=True)
class PredictionStep(Step):
    kind, version = "predict", 1

    model: Identified[Path]
    texts: list[RankedText]
    ks: list[int]
    skim: bool
    bfloat16: bool
    candidates: int | None
    # The heuristic, if it is `names` or `reranker`. The key holds its name and its code's checksum.
    guide: Identified[str] | None
    # For an oracle, whether tied candidates keep the heuristic's order. Otherwise it is None.
    is_scored: bool | None
    _: KW_ONLY
    # The name of the experiment, if it does more than hand this step other inputs.
    control: str | None = field(default=None, metadata=UNNAMED)
    control_version: int | str = 1
    own_retriever: OwnRetriever | None = None
    ready_model: ReadyModel | None = None
    max_wordpieces: int | None = MAX_WORDPIECES  # None stands for the model's trained positions
    # Other jobs made these files from the same inputs, so reusing them changes no result.
    earlier: Sequence[Path] = field(default=(), compare=False)
    earlier_searches: Sequence[Path] = field(default=(), compare=False)
    checkpoint: Path | None = field(default=None, compare=False)

    @classmethod
    def from_files(
        cls,
        model: Path,
        documents: Path,
        folds: Path,
        rankings: Path,
        heuristic: str,
        fold: int,
        ks: list[int],
        mode: str = PLAIN_MODE,
        run: int = 0,
        skim: bool = False,
        bfloat16: bool = False,
        max_wordpieces: int | None = MAX_WORDPIECES,
        candidates: int | None = None,
        guide: str | None = None,
        plugin: Plugin | None = None,
        types: Path | None = None,
        earlier: Sequence[Path] = (),
        earlier_searches: Sequence[Path] = (),
        checkpoint: Path | None = None,
    ) -> Self:
        """Describe the step, given the input files and settings of its job."""
        experiment, ranked = experiment_named(mode), RANKINGS.read(rankings)
        sees_gold = experiment.sees_gold_tags
        texts = [
            RankedText(
                book.name,
                [(s.tokens, s.tags if sees_gold else False) for s in book.sentences],
                ranked[book.name],
            )
            for book in read_test_set(documents, folds, fold)
        ]
        # The folder records its checksums, so they are known even after the weights are deleted.
        weights = {**sealed_checksums(model), RECORD_NAME: None}
        limits_a_retriever = experiment.reach and (guide or plugin)
        if not types and not max_wordpieces:  # only a ready model comes with `types`
            max_wordpieces = _limit_in_training(model)
        return cls(
            Identified(model, weights),
            texts,
            ks,
            skim,
            bfloat16,
            candidates,
            Identified(heuristic, guide) if guide else None,
            heuristic_named(heuristic).is_scored if sees_gold else None,
            control=mode if experiment.predict or limits_a_retriever else None,
            control_version=version_of(experiment),
            own_retriever=OwnRetriever(heuristic, plugin, run) if plugin else None,
            ready_model=ReadyModel(TYPES.read(types)) if types else None,
            max_wordpieces=max_wordpieces,
            earlier=earlier,
            earlier_searches=earlier_searches,
            checkpoint=checkpoint,
        )

    def run(
        self,
        predictions: Path,
        code_version: str = "",
        wordpieces: Path | None = None,
        helpful: Path | None = None,
        searches: Path | None = None,
    ) -> None:
        """Write the predictions. Only the oracle has `helpful` and `searches` among its outputs."""
        if own := self.own_retriever:
            import_unchanged(own.name, own.plugin.code)
        experiment = experiment_named(self.control) if self.control else PLAIN
        books = [
            Document(name, tuple(Sentence(tokens, tags or ()) for tokens, tags in sentences))
            for name, sentences, _ in self.texts
        ]
        tagger = self._load_tagger(books, code_version)
        searched = [search for file in self.earlier_searches for search in SEARCHES.read(file)]
        rankings, asked = {text.name: text.rankings for text in self.texts}, set[Query]()
        if not searched and (self.guide or self.own_retriever):
            rankings, asked = self._consult(tagger, books, rankings, experiment)
        task = Task(tagger, books, rankings, sorted(k for k in self.ks if k), searched)
        alone = tagger.predict_alone()
        if helpful and searches:
            state = self._search(task)
            PREDICTIONS.write(predictions, [*alone, *_picked(task, state, only_helpful=False)])
            PREDICTIONS.write(helpful, [*alone, *_picked(task, state, only_helpful=True)])
            SEARCHES.write(searches, state)
            return
        predict = experiment.predict or Task.predict_as_ranked
        rows = [*alone, *predict(task)]
        PREDICTIONS.write(predictions, rows)
        if wordpieces:
            self._write_wordpieces(wordpieces, tagger, rows, asked)

    def _load_tagger(self, books: Sequence[Document], code_version: str) -> Tagger:
        """Load the model, and give it the predictions that earlier jobs have already made."""
        types = self.ready_model.types if self.ready_model else None
        options = ModelOptions(self.bfloat16, self.max_wordpieces, types)
        recognizer = Recognizer(self.model.value, Method(skim=self.skim), options)
        tagger = recognizer.tagger_for(books, self.checkpoint, code_version)
        for file in self.earlier:
            tagger.remember(PREDICTIONS.read(file))
        return tagger

    def _consult(
        self, tagger: Tagger, books: Sequence[Document], rankings: Rankings, experiment: Experiment
    ) -> tuple[Rankings, set[Query]]:
        """Run a retriever that consults the model, and return its rankings and its queries."""
        arguments = tagger, books, rankings, self.candidates or DEPTH
        if own := self.own_retriever:
            return consult(own.name, *arguments, own.plugin, own.run, experiment.reach)
        assert self.guide
        return consult(self.guide.value, *arguments, reach=experiment.reach)

    def _search(self, task: Task) -> list[Search]:
        """Return the oracle's searches from an earlier job, or else start new ones."""
        return list(task.searches) or start_searches(
            task.tagger,
            task.documents,
            task.rankings,
            self.candidates or DEPTH,
            bool(self.is_scored),
        )

    def _write_wordpieces(
        self, file: Path, tagger: Tagger, rows: Sequence[Prediction], asked: set[Query]
    ) -> None:
        """Write how many wordpieces the model reads at each k, a retriever's queries included."""
        lines = ["k,wordpieces\n"]
        for k in self.ks:
            queries = {(row.document, row.sentence, row.context) for row in rows if row.k == k}
            lines.append(f"{k},{tagger.wordpieces(queries | asked)}\n")
        write_text(file, "".join(lines))


def version_of(experiment: Experiment) -> int | str:
    """Return the version of an experiment's code, for the key of its predictions.

    An experiment with its own `predict` but no version could depend on any of our code, so the
    checksum of the whole package stands in.
    """
    if experiment.version:
        return experiment.version
    return package_checksum() if experiment.predict else 1


def _picked(task: Task, searches: Sequence[Search], only_helpful: bool) -> list[Prediction]:
    """Predict at each k with the context that the oracle picks."""
    return [
        prediction
        for k in task.ks
        for prediction in predict_with_oracle(
            task.tagger, task.documents, searches, k, only_helpful
        )
    ]


def _limit_in_training(model: Path) -> int:
    """Return the most wordpieces in a training input of one of our models.

    Version 0.3 did not record this limit, and always used 512.
    """
    config = config_of(model) if (model / "config.json").exists() else {}
    return int(config.get(INPUT_LIMIT, MAX_WORDPIECES))
