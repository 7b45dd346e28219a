from pathlib import Path

from context_ner.runner.job import run_step
from context_ner.steps.downloads import READY_MODEL_VERSION, ModelDownload
from context_ner.steps.step import Identified
from context_ner.study.revisions import NamedModel


def describe(
    results: Path, setting: str, source: str, contents: str | dict[str, str], keep_head: bool
) -> ModelDownload:
    if isinstance(contents, str):  # it is on the hub
        source = contents = NamedModel(results, setting, source).pin()
    head = READY_MODEL_VERSION if keep_head else False
    return ModelDownload(Identified(source, contents), head, setting)


if __name__ == "__main__":
    run_step(describe)
