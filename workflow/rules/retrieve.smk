# Ranks the context sentences of every sentence, once for each heuristic.
rule tag_parts_of_speech:
    """Add parts of speech to the documents, for the heuristic `samenoun`."""
    input:
        documents=rules.split.output.documents,
        tagger=get_pos_tagger,
    output:
        tagged=f"{RESULTS}/split/documents_with_pos.json",
    log:
        f"{LOGS}/tag_parts_of_speech.log",
    benchmark:
        f"{BENCHMARKS}/tag_parts_of_speech.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(210, 250),
    script:
        "../scripts/tag_parts_of_speech.py"


rule retrieve:
    """Rank every sentence's context with one heuristic."""
    input:
        documents=get_documents_to_rank,
    output:
        rankings=f"{RESULTS}/rankings/{{heuristic}}/run{{run}}{{within}}.json",
    log:
        f"{LOGS}/retrieve/{{heuristic}}/run{{run}}{{within}}.log",
    benchmark:
        f"{BENCHMARKS}/retrieve/{{heuristic}}/run{{run}}{{within}}.tsv"
    wildcard_constraints:
        heuristic=f"(?!embeddings/)(?:{ANY_HEURISTIC})",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(50, 350),
    params:
        settings=get_retrieval_settings,
        reach=get_reach,
    script:
        "../scripts/retrieve.py"


rule embed:
    """Rank every sentence's context by sentence embeddings."""
    input:
        encoder=rules.download_sentence_encoder.output.folder,
        documents=rules.split.output.documents,
    output:
        rankings=f"{RESULTS}/rankings/embeddings/run0{{within}}.json",
    log:
        f"{LOGS}/embed{{within}}.log",
    benchmark:
        f"{BENCHMARKS}/embed{{within}}.tsv"
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        gpu=1,
        mem_mb=model_memory(get_embedding_work),
        runtime=model_minutes(get_embedding_work),
    params:
        reach=get_reach,
        workload=get_embedding_work,
    script:
        "../scripts/embed.py"
