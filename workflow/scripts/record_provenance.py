"""Writes the folder provenance/, which records how the results were produced.

The folder holds the settings, the package versions, the checksums of the data and downloaded
models, a table of the trained models, and the notices that the report shows.
"""

from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from context_ner.corpus.folds import FOLDS, read_all_tested
from context_ner.correction.changed_tags import CHANGED_TAGS, describe_changes
from context_ner.errors import warn
from context_ner.evaluation.scoring import part_words_for
from context_ner.files.storage import checksum, digest, sealed_checksums, write_text
from context_ner.files.tables import write_table
from context_ner.model.recipe import AUTO, SUMMARY
from context_ner.model.sources import model_identity
from context_ner.runner.job import run_job
from context_ner.study.results import ENCODER, NOTICES, REVISION, read_settings
from context_ner.study.revisions import revision_of_network
from context_ner.versions import package_versions


def main(
    downloads: list[Path],
    trained: list[tuple[str, int, int]],
    study: dict[str, Any],
    retrievers: dict[str, str],
    config: Path,
    versions: Path,
    checksums: Path,
    models: Path,
    fitting: list[str],
    held_out: list[list[int]],
    scored: list[int],
    notices: Path,
    changed: Path | None = None,
    folds: Path | None = None,
    of_types: Path | None = None,
    sentences: tuple[Path, ...] = (),
    summaries: tuple[Path, ...] = (),
) -> None:
    results = checksums.parents[1]
    write_text(config, yaml.safe_dump(study, sort_keys=False, default_flow_style=None))
    encoder = {ENCODER: digest(model_identity(results / "downloads/encoder"))} if trained else {}
    known = package_versions() | retrievers | encoder
    if revision := revision_of_network(read_settings(results)):
        known[REVISION] = revision
    write_text(versions, yaml.safe_dump(known, sort_keys=False))
    digests = {
        folder / name: sha for folder in downloads for name, sha in sealed_checksums(folder).items()
    }
    digests |= {file: checksum(file) for file in sentences}
    lines = (f"{sha}  {file.relative_to(results)}\n" for file, sha in digests.items())
    write_text(checksums, "".join(lines))
    names = pd.DataFrame(trained, columns=["model", "fold", "run"])
    facts = [SUMMARY.read(file) for file in summaries]
    write_table(models, names.join(pd.DataFrame(facts)))
    of_changes = []
    if changed and folds:
        fold_of = FOLDS.read(folds)
        training = [name for name, fold in fold_of.items() if any(fold not in h for h in held_out)]
        tested = [name for name, fold in fold_of.items() if fold in scored]
        of_changes.append(describe_changes(CHANGED_TAGS.read(changed), training, tested))
        print(*of_changes)
    told = [*of_changes, *fitting, *(NOTICES.read(of_types) if of_types else ())]
    if AUTO in study["training"].values() and facts and "epochs" in facts[0]:
        told.append(_describe_recipe(facts[0], is_only_model=len(facts) == 1))
        print(told[-1])
    if folds and sentences:
        all_tested = read_all_tested(sentences[0], folds, bool(study["test_corpus"]))
        if words := part_words_for(all_tested):
            told.append(
                "There are too few test documents for intervals, so mentions are counted by parts "
                f"of about {words:,} words. The intervals hold for this text, and not for others."
            )
            warn(told[-1])
    NOTICES.write(notices, told)


def _describe_recipe(facts: dict[str, str], is_only_model: bool) -> str:
    return (
        f"{'The model' if is_only_model else 'The first model'} trained for {facts['epochs']} "
        f"epochs, or {facts['steps']} steps, at a learning rate of {facts['learning_rate']}. Where "
        "the config does not set them, they follow from the corpus and the encoder."
    )


if __name__ == "__main__":
    run_job(main)
