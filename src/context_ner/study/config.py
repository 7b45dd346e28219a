"""Defines the settings of a study, and checks their values.

config.yaml explains each setting.
"""

import difflib
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from context_ner.corpus.options import DEFAULT_READING, Reading
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.sources import DEMO
from context_ner.correction.book import PERSON
from context_ner.correction.normalisation import FORM_RULES, Form
from context_ner.correction.rules import RULES
from context_ner.errors import UserError
from context_ner.experiments import CONTROLS
from context_ner.experiments.experiment import Experiment
from context_ner.model.positions import MAX_WORDPIECES
from context_ner.model.recipe import AUTO
from context_ner.model.sources import DEFAULT_NER_MODEL, SENTENCE_ENCODER
from context_ner.prediction.decoding import DECODINGS, JOINED, PLAIN_DECODING, POOLED, VALID_PATH
from context_ner.retrieval.groups import MOST_WORDS
from context_ner.retrieval.heuristics import BASELINE, DEPTH, HEURISTICS, heuristic_named
from context_ner.retrieval.plugins import PLUGIN_PATTERN
from context_ner.study.defaults import DEMO_RULES, with_automatic_settings

EXTENDS = "extends"  # loading.py resolves this key before the settings are checked
REVIEWED_RULES = [name for name in RULES if name not in DEMO_RULES]
DEFAULT_DECODINGS = [each.name for each in (PLAIN_DECODING, VALID_PATH, POOLED, JOINED)]

Item = TypeVar("Item")


def _not_a_switch(value: object) -> object:
    """Refuse true and false, which pydantic would accept as the numbers 1 and 0."""
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _without_repeats(values: list[Item]) -> list[Item]:
    if len(set(values)) < len(values):
        raise ValueError("lists a value twice")
    return values


def _one_of(names: Collection[str]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"should be one of {', '.join(names)}")
        return name

    return AfterValidator(check)


def _a_heuristic(name: str) -> str:
    if name not in HEURISTICS and not re.fullmatch(PLUGIN_PATTERN, name):
        raise ValueError(f"should be one of {', '.join(HEURISTICS)}, or your own module:function")
    return name


def _with_every_control(given: dict[str, list[str]]) -> dict[str, list[str]]:
    return {control.name: given.get(control.name, []) for control in CONTROLS}


# These types accept a number that is given as a string. YAML reads 2e-5 as a string, and
# Snakemake's --config option passes numbers as strings.
Integer = Annotated[int, BeforeValidator(_not_a_switch)]
Number = Annotated[float, BeforeValidator(_not_a_switch)]
Count = Annotated[Integer, Field(ge=1)]
Distinct = Annotated[list[Item], AfterValidator(_without_repeats)]
Ks = Annotated[Distinct[Annotated[Count, Field(le=DEPTH)]], Field(min_length=1)]
HeuristicName = Annotated[str, AfterValidator(_a_heuristic)]
Heuristics = Distinct[HeuristicName]
ControlName = Annotated[str, _one_of([control.name for control in CONTROLS])]
Controls = Annotated[dict[ControlName, Heuristics], AfterValidator(_with_every_control)]
Reach = Annotated[Integer, Field(ge=MOST_WORDS)]
Auto = Literal["auto"]
NonEmptyString = Annotated[str, Field(min_length=1)]
TypeName = Annotated[str, Field(pattern=r"^[^\s:]+$")]


class Section(BaseModel):
    """A group of settings, which is read-only and refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class ReadingSettings(Section):
    token_column: NonEmptyString | None = None
    tag_column: NonEmptyString | None = None
    tag_names: list[NonEmptyString] = []
    split_sentences: bool = False

    @property
    def options(self) -> Reading:
        return Reading(**{**self.model_dump(), "tag_names": tuple(self.tag_names)})


class CorrectionSettings(Section):
    apply: Distinct[Annotated[str, _one_of([*FORM_RULES, *RULES])]]
    review: Distinct[Annotated[str, _one_of(RULES)]] = REVIEWED_RULES
    types: dict[TypeName, TypeName] = {}
    model: NonEmptyString | None
    focus: Distinct[TypeName] = []

    @property
    def ner_model(self) -> str | None:
        """Return the NER model whose predictions the correction rules use.

        The value `auto` stands for the default NER model. The workflow then runs that model only if
        a requested output needs its predictions.
        """
        return DEFAULT_NER_MODEL if self.model == AUTO else self.model

    @property
    def has_rules(self) -> bool:
        """Tell whether `apply` lists a rule that changes entities with no human review."""
        return not RULES.keys().isdisjoint(self.apply)

    @property
    def form(self) -> Form:
        """Return how to normalise a corpus that is being corrected.

        The entity type PERSON is renamed to PER, because the correction rules expect persons to
        have the type PER.
        """
        rules = [rule for rule in FORM_RULES if rule in self.apply]
        return Form(rules, {"PERSON": PERSON} | self.types)


class Training(Section):
    k: Ks
    shared_on: Heuristics
    epochs: Count | Auto
    batch_size: Count = 8
    learning_rate: Annotated[Number, Field(gt=0, allow_inf_nan=False)] | Auto = AUTO
    schedule: Literal["constant", "linear"] = "linear"
    shuffle: bool = True
    sort_by: Literal["input", "sentence"] = "input"
    nameless_share: Annotated[Number, Field(gt=0, le=1)] = 1.0
    packed: bool
    first_words: Reach | None = None

    @property
    def recipe(self) -> dict[str, Any]:
        """Return the arguments of a `Recipe`. The epochs and learning rate may still be `auto`."""
        return self.model_dump(exclude={"k", "shared_on", "first_words"})


class PredictionShortcuts(Section):
    skim: bool = False
    bfloat16: bool = False


class Figures(Section):
    style: NonEmptyString | None = None
    titles: bool = True


class Study(Section):
    """All the settings of one study, once they have been checked."""

    study: str = DEMO
    corpus: NonEmptyString = DEMO
    dev_corpus: NonEmptyString | None = None
    test_corpus: NonEmptyString | None = None
    join_chapters: bool = False
    mirror: NonEmptyString | None = None
    reading: ReadingSettings = ReadingSettings()
    correction: CorrectionSettings
    model: NonEmptyString | None = None
    encoder: NonEmptyString = SENTENCE_ENCODER
    sentence_encoder: NonEmptyString = SENTENCE_ENCODER
    max_wordpieces: Annotated[Integer, Field(ge=16, le=MAX_WORDPIECES)] | None = None
    heuristics: Heuristics
    oracles: Heuristics
    parameters: dict[str, dict[str, JsonValue]] = {}
    labels: dict[HeuristicName, NonEmptyString] = {}
    decodings: Distinct[Annotated[str, _one_of(DECODINGS)]] = DEFAULT_DECODINGS
    controls: Controls = Field({}, validate_default=True)
    k: Ks
    oracle_k: Distinct[Count] = []
    reach: Distinct[Reach] = []
    candidates: Annotated[Count, Field(le=DEPTH)] = 8
    folds: Annotated[Integer, Field(ge=2)] = 2
    only_folds: Distinct[Annotated[Integer, Field(ge=0)]]
    validation: bool = False
    runs: Count = 1
    only_runs: Distinct[Annotated[Integer, Field(ge=0)]] = []
    seed: Integer = 0
    keep_models: bool = True
    training: Training
    prediction: PredictionShortcuts = PredictionShortcuts()
    figures: Figures = Figures()

    @property
    def results(self) -> Path:
        return Path("results", self.study)

    @property
    def review(self) -> Path:
        return Path("review", self.study)

    @property
    def all_decodings(self) -> list[str]:
        """Return the study's decodings in their standard order, always including `plain`."""
        return [name for name in DECODINGS if name in (PLAIN_DECODING.name, *self.decodings)]

    @property
    def controlled(self) -> list[tuple[Experiment, list[str]]]:
        """Return each control that is turned on, with the heuristics that it applies to.

        A control is an extra experiment that changes one detail, such as the position of the
        context, to show whether that detail matters.
        """
        return [(each, self.controls[each.name]) for each in CONTROLS if self.controls[each.name]]

    @property
    def folds_to_run(self) -> list[int]:
        if not self.cross_validates:
            return [0]
        return sorted(self.only_folds) or list(range(self.folds))

    @property
    def runs_to_make(self) -> list[int]:
        if self.model:
            return [0]
        return sorted(self.only_runs) or list(range(self.runs))

    @property
    def own_retrievers(self) -> list[str]:
        """Return the heuristics that the user wrote, which are named as `module:function`."""
        return sorted({*self.heuristics, *self.oracles, *self.training.shared_on} - set(HEURISTICS))

    @property
    def is_scored(self) -> bool:
        return bool(self.heuristics or self.oracles or self.model)

    @property
    def trains(self) -> bool:
        return self.is_scored and not self.model

    @property
    def cross_validates(self) -> bool:
        return not (self.test_corpus or self.model)

    @property
    def network(self) -> str:
        """Return the model that the study tests without training, or else the encoder to train."""
        return self.model or self.encoder

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, config: dict[str, Any]) -> dict[str, Any]:
        return with_automatic_settings(config)

    @model_validator(mode="after")
    def _check_name(self) -> Self:
        if not self.study[:1].isalnum() or not all(c.isalnum() or c in "._-" for c in self.study):
            raise ValueError(
                f"study: {self.study!r} names a folder. Start it with a letter or a digit, "
                "and use only letters, digits, '.', '_' and '-'"
            )
        return self

    @model_validator(mode="after")
    def _check_corpora(self) -> Self:
        parts = {self.corpus, self.dev_corpus, self.test_corpus} - {None}
        shipped = {DEMO, *PUBLIC_CORPORA} & parts
        is_a_public_split = parts <= {name for name, c in PUBLIC_CORPORA.items() if c.is_a_part}
        for key in ("dev_corpus", "test_corpus"):
            others = [self.corpus, self.test_corpus if key == "dev_corpus" else None]
            if getattr(self, key) in filter(None, others):
                raise ValueError(
                    f"{key}: {getattr(self, key)} is already another of the study's corpora. "
                    "Name a different file or folder"
                )
        own_only = {
            "dev_corpus": self.dev_corpus and not is_a_public_split,
            "test_corpus": self.test_corpus and not is_a_public_split,
            "join_chapters": self.join_chapters,
            "reading": self.reading.options != DEFAULT_READING,
        }
        for key, is_set in own_only.items():
            if shipped and is_set:
                raise ValueError(
                    f"{key}: this setting works only with your own files, not {min(shipped)}. "
                    f"Leave `{key}` out, or name only your own files as corpora"
                )
        return self

    @model_validator(mode="after")
    def _check_ready_model(self) -> Self:
        training_only = {
            "test_corpus": self.test_corpus,
            "dev_corpus": self.dev_corpus,
            "validation": self.validation,
            **{f"controls.{each.name}": True for each, _ in self.controlled if each.recipe},
        }
        for key, is_set in training_only.items():
            if self.model and is_set:
                raise ValueError(
                    f"{key}: with `model`, nothing is trained and all of `corpus` is tested. "
                    f"Leave out either `{key}` or `model`"
                )
        for name in self.parameters:
            if not re.fullmatch(PLUGIN_PATTERN, name):
                raise ValueError(
                    f"parameters: {name} should be your own retriever's module:function"
                )
        return self

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        if any(fold >= self.folds for fold in self.only_folds):
            raise ValueError(f"only_folds: {self.folds} folds are numbered 0 to {self.folds - 1}")
        if any(run >= self.runs for run in self.only_runs):
            last = max(self.only_runs)
            raise ValueError(
                f"only_runs: runs count from 0, so run {last} needs `runs: {last + 1}`"
            )
        if self.validation and self.folds < 3:
            raise ValueError("validation: two folds are held out, so `folds` must be 3 or more")
        if BASELINE in self.oracles:
            raise ValueError(
                f"oracles: {BASELINE} retrieves nothing, so it has no oracle. "
                "Take it out of this list"
            )
        if others := sorted(set(self.oracle_k) - set(self.k)):
            raise ValueError(f"oracle_k: {others[0]} is not listed in `k`")
        training_ks = self.training.k if self.trains else []
        largest = max(self.oracle_k or [*self.k, *training_ks])
        if self.oracles and largest > self.candidates:
            raise ValueError(
                f"candidates: an oracle cannot keep k = {largest} of {self.candidates} candidates. "
                "Oracles run at `oracle_k`, or else at every value of `k` and `training.k`. "
                "Raise `candidates`, or list smaller values in `oracle_k`"
            )
        tested = self.heuristics + self.oracles
        trained_on = (self.training.shared_on or tested) if self.trains else []
        for key, ks, names in (
            ("k", self.k, tested),
            ("oracle_k", self.oracle_k or self.k, self.oracles),
            ("training.k", self.training.k, trained_on),
        ):
            for name in names:
                if not usable_ks(name, ks):
                    step = heuristic_named(name).k_step
                    raise ValueError(f"{key}: {name} needs a k that is a multiple of {step}")
        for name in self.oracles:
            step = heuristic_named(name).k_step
            if self.candidates % step != 0:
                raise ValueError(f"candidates: {name} needs a multiple of {step}")
        return self

    @model_validator(mode="after")
    def _check_controls(self) -> Self:
        for control, names in self.controlled:
            key = f"controls.{control.name}"
            if control.uses_next_runs_picks and (self.model or self.runs < 2):
                raise ValueError(
                    f"{key}: this control needs two trained models, "
                    "so set `runs: 2` and leave `model` out"
                )
            if (self.training.packed or self.model) and not control.allows_packed_inputs:
                raise ValueError(
                    f"{key}: with `training.packed` or `model`, a sentence and its context are "
                    "read as one text, which has no target sentence for this control. "
                    f"Turn it off with `{control.name}: []` under `controls`"
                )
            for name in names:
                if name == BASELINE:
                    raise ValueError(
                        f"{key}: the heuristic {BASELINE} retrieves no context, so no control "
                        "applies to it. Take it out of this list"
                    )
                if name not in getattr(self, control.applies_to):
                    raise ValueError(
                        f"{key}: {name} is not listed in `{control.applies_to}`. If this control "
                        "comes from a study that you extend, turn it off with "
                        f"`{control.name}: []` under `controls`"
                    )
        return self


def usable_ks(heuristic: str, ks: list[int]) -> list[int]:
    """Return the values in `ks` at which a heuristic can be tested.

    For example, the heuristic `surrounding` needs an even k. The baseline retrieves no context, so
    its only k is 0.
    """
    if heuristic == BASELINE:
        return [0]
    return sorted(k for k in ks if k % heuristic_named(heuristic).k_step == 0)


def parse_config(config: Mapping[str, Any]) -> Study:
    """Return the study that a config describes, or raise a UserError that lists every error."""
    try:
        return Study.model_validate(config)
    except ValidationError as error:
        # Some settings take either a number or `auto`. Pydantic reports a bad value for such a
        # setting twice, once for each alternative. We keep only the error about the number, because
        # it is more informative.
        problems = "".join(
            f"\n  {_explain(problem)}"
            for problem in error.errors()
            if problem.get("ctx", {}).get("expected") != repr(AUTO)
        )
        raise UserError(f"The config is not valid:{problems}") from error


def _explain(problem: ErrorDetails) -> str:
    """Turn one of pydantic's errors into a message that names the setting."""
    # Besides the setting's name, pydantic's `loc` can hold the name of one type in a union, or the
    # marker "[key]". Those parts would mean nothing to the user.
    key = ".".join(p for p in problem["loc"] if isinstance(p, str) and "[" not in p)
    if problem["type"] == "extra_forbidden":
        known = [EXTENDS, *Study.model_fields, *(f"controls.{each.name}" for each in CONTROLS)]
        for section, field in Study.model_fields.items():
            known += [f"{section}.{name}" for name in getattr(field.annotation, "model_fields", ())]
        if key in known:
            section, _, name = key.partition(".")
            return f"{key}: write it as `{name}:`, indented under `{section}:`."
        close = [name for name in known if name.endswith(f".{key}")]
        close += difflib.get_close_matches(key, known, n=1, cutoff=0.55)
        return f"{key}: there is no such setting." + (f" Did you mean {close[0]}?" if close else "")
    message = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if problem["type"] == "string_pattern_mismatch":
        message = "should be the name of a type, as in {CHR: PER}, with a space after the colon"
    if problem["type"] in ("model_type", "dict_type"):
        message = "should be a section with settings under it"
    return f"{key}: {message} (got {problem['input']!r})." if key else f"{message}."
