# Fetches the corpus, the models and NLTK's tagger into the study's downloads/ folder.
import os
from functools import partial

from context_ner.study.revisions import MODEL_FOLDERS, source_named_by

MIRROR = study.mirror or os.environ.get("CONTEXT_NER_MIRROR")


rule download_corpus:
    """Download one part of a corpus, or copy it from the user's files."""
    input:
        check_planning,
    output:
        folder=directory(f"{RESULTS}/downloads/{{part}}"),
    log:
        f"{LOGS}/download_{{part}}.log",
    benchmark:
        f"{BENCHMARKS}/download_{{part}}.tsv"
    wildcard_constraints:
        part="corpus|characters|reference",
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60, 400),
    params:
        settings=get_corpus_settings,
        source=get_corpus_source,
        mirror=untracked(MIRROR),
    script:
        "../scripts/download_corpus.py"


# Each setting that names a model gets a rule, such as download_encoder.
for setting, folder in MODEL_FOLDERS.items():
    source = source_named_by(study, setting)
    has_ner_head = setting in ("model", "correction.model")

    rule:
        name:
            f"download_{folder}"
        output:
            folder=directory(f"{RESULTS}/downloads/{folder}"),
        log:
            f"{LOGS}/download_{folder}.log",
        benchmark:
            f"{BENCHMARKS}/download_{folder}.tsv"
        priority: 4  # the longest chains of jobs start here
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory(2000),
        params:
            settings=partial(get_model_settings, source=source, keep_head=has_ner_head),
            results=untracked(RESULTS),
            source=untracked(source),
            setting=untracked(setting),
        script:
            "../scripts/download_model.py"


rule download_tagger:
    """Download NLTK's tagger, unless the corpus has its own parts of speech."""
    input:
        corpus=CORPUS,
    output:
        folder=directory(f"{RESULTS}/downloads/nltk_data"),
    log:
        f"{LOGS}/download_tagger.log",
    benchmark:
        f"{BENCHMARKS}/download_tagger.tsv"
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(200, 360),
    params:
        mirror=untracked(MIRROR),
    script:
        "../scripts/download_tagger.py"
