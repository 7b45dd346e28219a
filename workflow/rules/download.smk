READING = study.reading.model_dump()


rule download_corpus:
    """Downloads part of a corpus, or copies a local one. Only its contents decide on a rerun."""
    output:
        folder=directory(f"{RESULTS}/downloads/{{part}}"),
    log:
        f"{LOGS}/download_{{part}}.log",
    wildcard_constraints:
        part="corpus|characters|reference",
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("download_corpus"),
    params:
        script=script("download_corpus", corpus_part, mirror=MIRROR, reading=READING),
        reading=json.dumps(READING),
        contents=settings(lambda wildcards: corpus_checksums(**corpus_part(wildcards))),
    shell:
        "{params.script} 2>&1 | tee {log:q}"


rule download_encoder:
    output:
        folder=directory(f"{RESULTS}/downloads/encoder"),
    log:
        f"{LOGS}/download_encoder.log",
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("download_encoder"),
    params:
        script=script("download_encoder", encoder=study.encoder),
        contents=lambda wildcards: json.dumps(encoder_identity(study.encoder)),
    shell:
        "{params.script} 2>&1 | tee {log:q}"


use rule download_encoder as download_ner_model with:
    output:
        folder=directory(f"{RESULTS}/downloads/ner_model"),
    log:
        f"{LOGS}/download_ner_model.log",
    localrule: True  # `use rule` does not inherit it
    params:
        script=script("download_encoder", encoder=study.correction.model, keep_head=True),
        contents=lambda wildcards: json.dumps(encoder_identity(study.correction.model)),


rule download_tagger:
    """Fetches NLTK's tagger, unless the corpus brings its own parts of speech."""
    input:
        corpus=CORPUS,
    output:
        folder=directory(f"{RESULTS}/downloads/nltk_data"),
    log:
        f"{LOGS}/download_tagger.log",
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("download_tagger"),
    params:
        script=script("download_tagger", mirror=MIRROR),
    shell:
        "{params.script} 2>&1 | tee {log:q}"
