"""A change to one of these fingerprints retrains every user's study, so it must be a decision."""

from context_ner.bundle import ROOT
from context_ner.runner.fingerprint import fingerprint

PINNED = {
    "ask_model": "c22cefc8550b3123",
    "flag": "157eec17ce53408d",
    "correct": "acea3aefa73feb3c",
    "split": "bf9079b37f9e9806",
    "make_folds": "5c405cd2c7963525",
    "tag_parts_of_speech": "46b06b4433138de9",
    "retrieve": "cfeb1e77be98f363",
    "train": "72e198c213372db4",
}


def test_the_code_that_leads_to_a_model_is_as_pinned():
    found = {name: fingerprint(ROOT / f"workflow/scripts/{name}.py") for name in PINNED}
    assert found == PINNED, "If users must retrain, pin these, and say so in docs/running.md."
