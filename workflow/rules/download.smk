import os

from context_ner.corpus.sources import REFERENCES, corpus_checksums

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


# By folder: the setting that names the model, and whether its head is kept.
for folder, (setting, source, keep_head) in {
    "encoder": ("encoder", study.encoder, False),
    "ner_model": ("correction.model", study.correction.model, True),
    "ready_model": ("model", study.model, True),
    "sentence_encoder": ("sentence_encoder", study.sentence_encoder, False),
}.items():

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
            settings=model_contents(source, keep_head),
            results=untracked(RESULTS),
            source=untracked(source),
            setting=untracked(setting),
        script:
            "../scripts/download_encoder.py"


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
