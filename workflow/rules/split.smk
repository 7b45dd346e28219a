from context_ner.study import published


rule split:
    input:
        corrected=rules.correct.output.corrected,
    output:
        documents=f"{RESULTS}/split/documents.json",
    log:
        f"{LOGS}/split.log",
    benchmark:
        f"{BENCHMARKS}/split.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(40, 420),
    params:
        # The paper trained on its corpus's 36 entities that open with I.
        settings={"to_iob2": study.corpus != published.CORPUS},
    script:
        "../scripts/split.py"


rule make_folds:
    input:
        documents=rules.split.output.documents,
        given_split=CORPUS if study.test_corpus else [],
    output:
        folds=f"{RESULTS}/split/folds.json",
    log:
        f"{LOGS}/make_folds.log",
    benchmark:
        f"{BENCHMARKS}/make_folds.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(40, 140),
    params:
        settings={"count": study.folds, "seed": study.seed},
    script:
        "../scripts/make_folds.py"
