import os

from context_ner.corpus.sources import REFERENCES, corpus_checksums
from context_ner.model.sources import source_identity

CORPUS = f"{RESULTS}/downloads/corpus"
MIRROR = study.mirror or os.environ.get("CONTEXT_NER_MIRROR")
FILES = study.model_dump(include={"test_corpus", "join_chapters"})
PARTS = {
    "corpus": {"corpus": study.corpus, "part": "texts", **FILES},
    "characters": {"corpus": study.corpus, "part": "characters", **FILES},
    "reference": {"corpus": REFERENCES.get(study.corpus), "part": "texts", **FILES},
}


rule download_corpus:
    """Downloads part of a corpus, or copies a local one."""
    output:
        folder=directory(f"{RESULTS}/downloads/{{part}}"),
    log:
        f"{LOGS}/download_{{part}}.log",
    benchmark:
        f"{BENCHMARKS}/download_{{part}}.tsv"
    wildcard_constraints:
        part="|".join(PARTS),
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60, 400),
    params:
        settings=lambda w: {
            "contents": corpus_checksums(**PARTS[w.part]),
            "reading": study.reading.model_dump(),
        },
        source=lambda w, input: PARTS[w.part],
        mirror=untracked(MIRROR),
    script:
        "../scripts/download_corpus.py"


rule download_encoder:
    output:
        folder=directory(f"{RESULTS}/downloads/encoder"),
    log:
        f"{LOGS}/download_encoder.log",
    benchmark:
        f"{BENCHMARKS}/download_encoder.tsv"
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(2000),
    params:
        settings=lambda w: {"contents": source_identity(study.encoder)},
        source=untracked(study.encoder),
    script:
        "../scripts/download_encoder.py"


use rule download_encoder as download_ner_model with:
    output:
        folder=directory(f"{RESULTS}/downloads/ner_model"),
    log:
        f"{LOGS}/download_ner_model.log",
    benchmark:
        f"{BENCHMARKS}/download_ner_model.tsv"
    priority: 4  # the longest chain of jobs starts here
    localrule: True  # `use rule` does not inherit it
    params:
        settings=lambda w: {"contents": source_identity(study.correction.model), "keep_head": True},
        source=untracked(study.correction.model),


rule download_tagger:
    """Fetches NLTK's tagger, unless the corpus brings its own parts of speech."""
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
