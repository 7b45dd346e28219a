rule split:
    input:
        corrected=rules.correct.output.corrected,
    output:
        documents=f"{RESULTS}/split/documents.json",
    log:
        f"{LOGS}/split.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("split"),
    params:
        script=script("split"),
        logic=logic("split"),
    shell:
        "{params.script} 2>&1 | tee {log:q}"


rule make_folds:
    input:
        unpack(given_split),
        documents=rules.split.output.documents,
    output:
        folds=f"{RESULTS}/split/folds.json",
    log:
        f"{LOGS}/make_folds.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("make_folds"),
    params:
        script=script("make_folds"),
        logic=logic("make_folds"),
        settings=settings(count=study.folds, seed=study.seed),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"
