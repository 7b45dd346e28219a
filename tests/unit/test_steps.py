"""What a costly step's key holds, and what its computation can see."""

from dataclasses import KW_ONLY, asdict, dataclass, field, fields, replace
from pathlib import Path

import pytest

from context_ner.experiments import EXPERIMENTS, MODES
from context_ner.model.recipe import Recipe
from context_ner.prediction.retriever_callbacks import Plugin
from context_ner.steps import downloads, reading  # noqa: F401 (they define steps)
from context_ner.steps.prediction import PredictionStep
from context_ner.steps.step import Step
from context_ner.steps.training import TrainingStep

STUDY = Path(__file__).parents[1] / "released/study"
MODEL = STUDY / "models/bm25/fold0/run0"
SPLIT = STUDY / "split/documents.json", STUDY / "split/folds.json"
RANKINGS = STUDY / "rankings/bm25/run0.json"
RECIPE = Recipe(1, 8, 1e-3, "linear", shuffle=True)


def prediction(heuristic="bm25", **settings):
    return PredictionStep.from_files(MODEL, *SPLIT, RANKINGS, heuristic, 0, [1], **settings)


def training():
    return TrainingStep.from_files(MODEL, *SPLIT, [RANKINGS], {"bm25": [1]}, [0], asdict(RECIPE), 0)


@pytest.mark.parametrize("describe", [prediction, training])
def test_every_field_that_can_change_a_result_changes_the_key(describe):
    step = describe()
    for each in fields(step):
        assert (replace(step, **{each.name: "other"}).key != step.key) == each.compare, each.name


def test_every_setting_of_the_recipe_changes_the_key():
    step = training()
    for each in fields(RECIPE):
        assert replace(step, recipe=replace(RECIPE, **{each.name: "other"})).key != step.key


def test_only_what_saves_time_or_words_a_message_is_left_out_of_a_key():
    def descendants(cls):
        return [cls, *(each for child in cls.__subclasses__() for each in descendants(child))]

    ours = [cls for cls in descendants(Step) if cls.__module__.startswith("context_ner")]
    left_out = {each.name for cls in ours for each in fields(cls) if not each.compare}
    assert left_out == {"checkpoint", "earlier", "earlier_searches", "kept", "mirror", "setting"}


def test_a_new_setting_leaves_stored_results_valid_while_it_has_its_default():
    @dataclass(frozen=True)
    class Old(Step):
        kind, version = "train", 1
        seed: int

    @dataclass(frozen=True)
    class New(Old):
        _: KW_ONLY
        clipping: float | None = None
        cache: str = field(default="", compare=False)

    assert Old(0).key == New(0).key == New(0, cache="here").key != New(0, clipping=1.0).key


@pytest.mark.parametrize("mode", MODES)
def test_only_an_oracle_is_given_gold_tags(mode):
    given = {bool(tags) for text in prediction(mode=mode).texts for _, tags in text.sentences}
    assert given == {EXPERIMENTS[mode].sees_gold_tags}
    assert not EXPERIMENTS[mode].sees_gold_tags or EXPERIMENTS[mode].applies_to == "oracles"


def test_two_retrievers_in_one_file_do_not_share_their_predictions():
    first, second = (prediction(f"mine:{name}", plugin=Plugin("its code")) for name in "ab")
    assert first.key != second.key
