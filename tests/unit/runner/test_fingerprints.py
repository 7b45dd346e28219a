"""A change to one of these fingerprints retrains every user's study, so it must be a decision."""

from context_ner.bundle import ROOT
from context_ner.runner.fingerprint import fingerprint

PINNED = {
    "ask_model": "0a445c630398b030",
    "flag": "157eec17ce53408d",
    "correct": "acea3aefa73feb3c",
    "split": "bf9079b37f9e9806",
    "make_folds": "5c405cd2c7963525",
    "tag_parts_of_speech": "46b06b4433138de9",
    "retrieve": "2d2f1a7eb2cfb9d7",
    "train": "c88a8241b6790616",
}


def test_the_code_that_leads_to_a_model_is_as_pinned():
    found = {name: fingerprint(ROOT / f"workflow/scripts/{name}.py") for name in PINNED}
    assert found == PINNED, "If users must retrain, pin these, and say so in docs/running.md."
