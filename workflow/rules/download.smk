rule download_corpus:
    """Downloads the corpus, or copies a local one. Only its contents decide on a rerun."""
    output:
        folder=directory(f"{RESULTS}/downloads/corpus"),
    log:
        f"{LOGS}/download_corpus.log",
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    params:
        script=script("download_corpus", corpus=study.corpus, mirror=MIRROR),
        contents=lambda wildcards: json.dumps(corpus_checksums(study.corpus), sort_keys=True),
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
    params:
        script=script("download_encoder", encoder=study.encoder),
        contents=lambda wildcards: json.dumps(encoder_identity(study.encoder)),
    shell:
        "{params.script} 2>&1 | tee {log:q}"


rule download_tagger:
    """Fetches NLTK's tagger, unless the corpus brings its own parts of speech."""
    input:
        corpus=rules.download_corpus.output.folder,
    output:
        folder=directory(f"{RESULTS}/downloads/nltk_data"),
    log:
        f"{LOGS}/download_tagger.log",
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    params:
        script=script("download_tagger"),
    shell:
        "{params.script} 2>&1 | tee {log:q}"
