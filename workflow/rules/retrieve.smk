from context_ner.errors import refuse
from context_ner.files.storage import checksum
from context_ner.retrieval.heuristics import heuristic_named
from context_ner.retrieval.plugins import plugin_file

OWN_RETRIEVERS = {name: checksum(plugin_file(name)) for name in study.own_retrievers}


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
        rankings=f"{RESULTS}/rankings/{{heuristic}}/run{{run}}.json",
    log:
        f"{LOGS}/retrieve/{{heuristic}}/run{{run}}.log",
    benchmark:
        f"{BENCHMARKS}/retrieve/{{heuristic}}/run{{run}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(50, 350),
    params:
        settings=lambda w: {"seed": study.seed, "code": OWN_RETRIEVERS.get(w.heuristic)},
    script:
        "../scripts/retrieve.py"
