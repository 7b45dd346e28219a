# Splits the corpus into sentences and folds, and matches a ready model's types to the corpus's.
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.study import published


rule split:
    """Split the corrected corpus into the sentences that the models read."""
    input:
        corrected=rules.correct.output.corrected,
        model=rules.download_ready_model.output.folder if study.model else [],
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
        settings={
            "public": study.corpus if study.corpus in PUBLIC_CORPORA else None,
            # The paper's corpus keeps its 36 entities that open with an I tag, because the paper
            # trained on them.
            "to_iob2": study.corpus != published.CORPUS,
        },
    script:
        "../scripts/split.py"


rule make_folds:
    """Assign each document to a fold, or to the given test or development set."""
    input:
        documents=rules.split.output.documents,
        given_split=CORPUS if study.test_corpus or study.dev_corpus else [],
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
        settings={"count": 1 if study.model else study.folds, "seed": study.seed},
    script:
        "../scripts/make_folds.py"


rule match_types:
    """Work out which of the corpus's entity types each type of a ready model stands for."""
    input:
        documents=rules.split.output.documents,
        model=rules.download_ready_model.output.folder,
    output:
        types=f"{RESULTS}/split/types.json",
        notices=f"{RESULTS}/split/notices.json",
    log:
        f"{LOGS}/match_types.log",
    benchmark:
        f"{BENCHMARKS}/match_types.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(60, 140),
    params:
        settings={"renamed": corrected_form()["types"]},
    script:
        "../scripts/match_types.py"
