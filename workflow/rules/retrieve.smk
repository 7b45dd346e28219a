from context_ner.errors import refuse
from context_ner.retrieval.heuristics import heuristic_named
from context_ner.retrieval.plugins import plugin_version

OWN_RETRIEVERS = {name: plugin_version(name) for name in study.own_retrievers}


rule tag_parts_of_speech:
    input:
        documents=rules.split.output.documents,
        tagger=lambda w: (
            refuse(checked.why_no_nouns)
            if checked.why_no_nouns
            else rules.download_tagger.output.folder
        ),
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
    input:
        documents=branch(
            lambda w: heuristic_named(w.heuristic).needs_pos,
            then=rules.tag_parts_of_speech.output.tagged,
            otherwise=rules.split.output.documents,
        ),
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
        settings=lambda w: settings.of_plugin(study, w.heuristic),
        reach=lambda w: grid.reach_of(w.within[1:]),
    script:
        "../scripts/retrieve.py"


rule embed:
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
        **model_resources(lambda w: workload.reading(study.sentence_encoder)),
    params:
        reach=lambda w: grid.reach_of(w.within[1:]),
        workload=lambda w: workload.reading(study.sentence_encoder),
    script:
        "../scripts/embed.py"
