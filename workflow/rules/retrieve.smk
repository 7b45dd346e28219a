rule tag_parts_of_speech:
    input:
        documents=rules.split.output.documents,
        tagger=rules.download_tagger.output.folder,
    output:
        tagged=f"{RESULTS}/split/documents_with_pos.json",
    log:
        f"{LOGS}/tag_parts_of_speech.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("tag_parts_of_speech"),
    params:
        script=script("tag_parts_of_speech"),
        logic=logic("tag_parts_of_speech"),
    shell:
        "{params.script} 2>&1 | tee {log:q}"


rule retrieve:
    input:
        documents=documents_to_rank,
    output:
        rankings=f"{RESULTS}/rankings/{{heuristic}}/run{{run}}.json",
    log:
        f"{LOGS}/retrieve/{{heuristic}}/run{{run}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("retrieve"),
    params:
        script=script("retrieve"),
        logic=retrieval_logic,
        settings=settings(lambda w: {"heuristic": w.heuristic, "run": int(w.run)}, seed=study.seed),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"
