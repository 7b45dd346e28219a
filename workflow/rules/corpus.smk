rule flag:
    input:
        corpus=rules.download_corpus.output.folder,
    output:
        flags=f"{RESULTS}/flags/flags.json",
        table=f"{RESULTS}/flags/flags.csv",
    log:
        f"{LOGS}/flag.log",
    conda:
        ENVIRONMENT
    params:
        script=script("flag"),
        logic=logic("flag"),
    shell:
        "{params.script} 2>&1 | tee {log:q}"


rule correct:
    """Waits for the flags only if it is to apply some."""
    input:
        unpack(
            lambda wildcards: {"flags": rules.flag.output.flags} if study.correction.apply else {}
        ),
        corpus=rules.download_corpus.output.folder,
    output:
        corrected=directory(f"{RESULTS}/corrected"),
    log:
        f"{LOGS}/correct.log",
    conda:
        ENVIRONMENT
    params:
        script=script("correct"),
        logic=logic("correct"),
        settings=settings(rules=sorted(study.correction.apply)),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule split:
    input:
        corrected=rules.correct.output.corrected,
    output:
        documents=f"{RESULTS}/split/documents.json",
    log:
        f"{LOGS}/split.log",
    conda:
        ENVIRONMENT
    params:
        script=script("split"),
        logic=logic("split"),
    shell:
        "{params.script} 2>&1 | tee {log:q}"


rule make_folds:
    input:
        documents=rules.split.output.documents,
    output:
        folds=f"{RESULTS}/split/folds.json",
    log:
        f"{LOGS}/make_folds.log",
    conda:
        ENVIRONMENT
    params:
        script=script("make_folds"),
        logic=logic("make_folds"),
        settings=settings(count=study.folds, seed=study.seed),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"
