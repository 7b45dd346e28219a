"""The step that tags one fold's test documents, with one model, heuristic and experiment.

An experiment is one way to test a heuristic. For example, the oracle is the experiment that uses
the gold tags to search the heuristic's sentences for the most helpful ones.

The step's results are cached under its key, which is a hash of its fields. step.py has the details.
"""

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
    """A test document, with a ranking of the possible context sentences for each sentence."""

    name: str
    # The tokens and gold tags of each sentence. Only an oracle may see the gold tags, so in every
    # other experiment False takes their place.
    sentences: list[tuple[tuple[str, ...], tuple[str, ...] | Literal[False]]]
    rankings: list[list[int | None]]


@dataclass(frozen=True)
class OwnRetriever:
    """A heuristic that the user wrote, and that uses the model's predictions to choose context.

    Such a heuristic runs inside the prediction step, where the model is loaded.
    """

    name: str
    plugin: Plugin
    run: int


@dataclass(frozen=True)
class ReadyModel:
    """The extra settings for an existing NER model, which the study tests without training it."""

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
    # The heuristics `names` and `reranker` use the model's predictions to choose context, so they
    # run inside this step. This field holds the name of such a heuristic, or else None. The step's
    # key depends on that name and on a checksum of the heuristic's code.
    guide: Identified[str] | None
    # How an oracle breaks a tie between equally helpful sentences. With True it follows the
    # heuristic's ranking, and with False the document's order. None means that no oracle is run.
    is_scored: bool | None
    _: KW_ONLY
    # The experiment's name, if the experiment changes what this step does. It is None if the
    # experiment only gives the step different inputs, such as another model or other rankings.
    control: str | None = field(default=None, metadata=UNNAMED)
    control_version: int | str = 1
    own_retriever: OwnRetriever | None = None
    ready_model: ReadyModel | None = None
    # The most wordpieces in one input. If it is None, the limit is the number of positions that the
    # model was trained on.
    max_wordpieces: int | None = MAX_WORDPIECES
    # Files of predictions and oracle searches that other jobs made from the same inputs. Reusing
    # them saves time and changes no result.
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
        # The model's folder holds a list of the checksums of its files. The step's key can
        # therefore be computed even after the weights have been deleted.
        weights = {**sealed_checksums(model), RECORD_NAME: None}
        limits_a_retriever = experiment.reach and (guide or plugin)
        if not types and not max_wordpieces:  # no `types` means that the study trained the model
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
        """Write the predictions.

        Only the oracle's job passes `helpful` and `searches`. The file `helpful` gets the
        predictions made with only those context sentences that reduce the number of wrong tags. The
        file `searches` gets the state of the oracle's search, so that other jobs can continue it.
        """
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
        """Run a heuristic that uses the model's predictions to choose context.

        Return the heuristic's rankings, and the queries that it sent to the model. A query is a
        sentence together with a context.
        """
        arguments = tagger, books, rankings, self.candidates or DEPTH
        if own := self.own_retriever:
            return consult(own.name, *arguments, own.plugin, own.run, experiment.reach)
        assert self.guide
        return consult(self.guide.value, *arguments, reach=experiment.reach)

    def _search(self, task: Task) -> list[Search]:
        """Return the oracle's search for each sentence, continuing an earlier job's if possible."""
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
        """Write how many wordpieces the model reads at each k.

        The count includes `asked`, the queries that the heuristic sent to the model in order to
        choose context.
        """
        lines = ["k,wordpieces\n"]
        for k in self.ks:
            queries = {(row.document, row.sentence, row.context) for row in rows if row.k == k}
            lines.append(f"{k},{tagger.wordpieces(queries | asked)}\n")
        write_text(file, "".join(lines))


def version_of(experiment: Experiment) -> int | str:
    """Return the version of an experiment's code, which goes into the key of the prediction step.

    An experiment may have its own function `predict` but no version number. That function could
    depend on any of our code, so the checksum of the whole package is used as the version.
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
    """Return the limit on wordpieces per input with which the workflow trained this model.

    Version 0.3 of context-ner did not record this limit, and always used 512.
    """
    config = config_of(model) if (model / "config.json").exists() else {}
    return int(config.get(INPUT_LIMIT, MAX_WORDPIECES))
