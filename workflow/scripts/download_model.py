"""Downloads a model from the Hugging Face hub, or copies it from a local folder."""

from pathlib import Path

from context_ner.runner.job import run_step
from context_ner.steps.downloads import READY_MODEL_VERSION, ModelDownload
from context_ner.steps.step import Identified
from context_ner.study.revisions import NamedModel


def describe(
    results: Path, setting: str, source: str, contents: str | dict[str, str], keep_head: bool
) -> ModelDownload:
    # `contents` is the model's name if the model is on the hub. For a local folder, `contents`
    # holds the checksums of the folder's files.
    if isinstance(contents, str):
        source = NamedModel(results, setting, source).pin()
        contents = source
    head = READY_MODEL_VERSION if keep_head else False
    return ModelDownload(Identified(source, contents), head, setting)


if __name__ == "__main__":
    run_step(describe)
