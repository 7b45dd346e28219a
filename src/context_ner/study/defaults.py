"""Replaces each setting that is `auto` with a value that suits the corpus and the other settings.

The number of epochs and the learning rate can remain `auto` here. model/recipe.py chooses them
later, when the encoder and the training inputs are known.
"""

from collections.abc import Mapping
from typing import Any

from context_ner.corpus.sources import DEMO
from context_ner.correction.normalisation import FORM_RULES, GARBLED_TEXT
from context_ner.experiments import CONTROLS
from context_ner.model.recipe import AUTO
from context_ner.model.sources import DEFAULT_NER_MODEL
from context_ner.retrieval.heuristics import BASELINE, DEPTH, HEURISTICS, PASSAGE

PAPERS_HEURISTICS = ["before", "after", "surrounding", "random", "samenoun", "bm25"]
SENTENCE_KS = [1, 2, 4]
DEMO_RULES = [*FORM_RULES, "untagged_character"]
DEMO_EPOCHS = 12

Settings = dict[str, Any]


def with_automatic_settings(given: Mapping[str, Any]) -> Settings:
    """Return a copy of the config in which the `auto` settings are filled in.

    Invalid values are left as they are, so that the checks in config.py can report them.
    """
    config = dict(given)
    is_demo = config.get("corpus", DEMO) == DEMO
    if is_demo:
        _fill(config, heuristics=[BASELINE, *PAPERS_HEURISTICS, "names"])
        _fill(config, oracles=[*PAPERS_HEURISTICS, "bm25_restricted"])
    _fill(config, heuristics=[BASELINE, PASSAGE], oracles=[])
    if config.get("only_folds") is None:
        config["only_folds"] = [0] if is_demo and config.get("study", DEMO) == DEMO else []
    tested = [*_names(config["heuristics"]), *_names(config["oracles"])]
    reads_groups = _takes_whole_groups(config, tested)
    _fill(config, k=[DEPTH] if reads_groups else SENTENCE_KS)
    if isinstance(training := config.get("training", {}), dict):
        config["training"] = training = dict(training)
        _fill(training, packed=reads_groups and config["k"] == [DEPTH])
        # By default, all heuristics are tested with the same model. That model therefore trains on
        # context from every heuristic that is tested.
        _fill(training, shared_on=list(dict.fromkeys([BASELINE, *tested])))
        _fill(training, k=[DEPTH] if training["packed"] and reads_groups else SENTENCE_KS)
        _fill(training, epochs=DEMO_EPOCHS if is_demo else AUTO)
    if isinstance(correction := config.get("correction", {}), dict):
        config["correction"] = correction = dict(correction)
        if correction.get("apply") is None:
            correction["apply"] = DEMO_RULES if is_demo else [GARBLED_TEXT]
        _fill(correction, model=DEFAULT_NER_MODEL if is_demo else AUTO)
    return config


def _fill(settings: Settings, **values: object) -> None:
    for key, value in values.items():
        if settings.get(key, AUTO) == AUTO:
            settings[key] = value


def _names(value: object) -> list[str]:
    return [name for name in value if isinstance(name, str)] if isinstance(value, list) else []


def _takes_whole_groups(config: Settings, tested: list[str]) -> bool:
    """Tell whether the model can tag a whole group of sentences at once for every heuristic.

    The heuristics `passage` and `concordance` divide a document into groups of sentences. A
    sentence's context is the rest of its group, so one input can serve the whole group. The result
    is false if the study gets context from any other heuristic or from an oracle. It is also false
    if a control (an extra experiment) needs a separate input for each sentence.
    """
    controls = config["controls"] if isinstance(config.get("controls"), dict) else {}
    if any(controls.get(each.name) and not each.allows_packed_inputs for each in CONTROLS):
        return False
    names = set(tested) - {BASELINE}
    grouped = {name for name, heuristic in HEURISTICS.items() if heuristic.is_grouped}
    return bool(names) and names <= grouped and not config["oracles"]
