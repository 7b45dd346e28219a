# Finds likely annotation errors in the corpus, and corrects them by rule or by the user's review.
from dataclasses import asdict

from context_ner.corpus.sources import book_groups
from context_ner.correction.user_copies import COPIES
from context_ner.correction.decisions import essence
from context_ner.correction.review_folder import LISTS_FOLDER, own_character_lists
from context_ner.errors import stopping_at_a_user_error

with stopping_at_a_user_error():
    OWN_LISTS = own_character_lists(study.review)

FORM = {"form": asdict(study.correction.form)}
FLAGGING = {
    **FORM,
    "apply": sorted(study.correction.apply),
    "review": sorted(study.correction.review),
}
# A job reruns when the decisions change, and not whenever a sheet is saved.
DECIDED = {"form": corrected_form(), "decided": essence(decisions), "review": str(study.review)}
DECISIONS = untracked([asdict(decision) for decision in decisions])


rule ask_model:
    """Get a NER model's opinion of each word.

    This job is slow, so it depends on no correction rule, character list or decision.
    """
    input:
        corpus=CORPUS,
        model=rules.download_ner_model.output.folder,
    output:
        opinions=f"{RESULTS}/correction/opinions.json",
    log:
        f"{LOGS}/ask_model.log",
    benchmark:
        f"{BENCHMARKS}/ask_model.tsv"
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        gpu=1,
        mem_mb=model_memory(get_correction_work),
        runtime=model_minutes(get_correction_work),
    params:
        kept=f"{CORRECTION}/opinions",
        workload=get_correction_work,
    script:
        "../scripts/ask_model.py"


rule flag:
    """Run the correction rules, and write the likely errors that they flag."""
    input:
        corpus=CORPUS,
        characters=f"{RESULTS}/downloads/characters",
        opinions=get_opinions,
    output:
        questions=f"{RESULTS}/correction/questions.json",
    log:
        f"{LOGS}/flag.log",
    benchmark:
        f"{BENCHMARKS}/flag.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(50, 400),
    params:
        settings={**FLAGGING, "own_lists": OWN_LISTS},
    script:
        "../scripts/flag.py"


rule correct:
    """Apply the automatic rules and the user's decisions to the corpus."""
    input:
        corpus=CORPUS,
        questions=rules.flag.output.questions if CORRECTS else [],
    output:
        corrected=directory(f"{CORRECTION}/corrected"),
        changed=f"{CORRECTION}/changed_tags.json",
    log:
        f"{LOGS}/correct.log",
    benchmark:
        f"{BENCHMARKS}/correct.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(40, 400),
    params:
        settings=DECIDED,
        decisions=DECISIONS,
    script:
        "../scripts/correct.py"


rule write_sheet:
    """Write the sheet of open questions, the log of changes, and their counts."""
    input:
        corpus=CORPUS,
        questions=rules.flag.output.questions,
        corrected=rules.correct.output.corrected,
    output:
        sheet=f"{CORRECTION}/sheet.csv",
        changes=f"{CORRECTION}/changes.csv",
        counts=f"{CORRECTION}/counts.csv",
    log:
        f"{LOGS}/write_sheet.log",
    benchmark:
        f"{BENCHMARKS}/write_sheet.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(40, 600),
    params:
        settings={**DECIDED, "focus": study.correction.focus},
        decisions=DECISIONS,
    script:
        "../scripts/write_sheet.py"


rule review:
    """Write the next round of questions to review.

    The rule declares no output, so that Snakemake never deletes a round.
    """
    input:
        corpus=CORPUS,
        questions=rules.flag.output.questions,
        sheet=rules.write_sheet.output.sheet,
    log:
        f"{LOGS}/review.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(40, 600),
    params:
        settings={**DECIDED, "focus": study.correction.focus},
        decisions=DECISIONS,
    script:
        "../scripts/review.py"


rule character_lists:
    """Draft a list of characters for each book that has none.

    The rule declares no output, so that Snakemake never deletes a list.
    """
    input:
        corpus=CORPUS,
        characters=f"{RESULTS}/downloads/characters",
        opinions=get_opinions,
    log:
        f"{LOGS}/character_lists.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(50, 400),
    params:
        settings={**FORM, "folder": str(study.review / LISTS_FOLDER)},
    script:
        "../scripts/draft_lists.py"


# Users open and edit copies of the correction's outputs. No rule declares a copy, or Snakemake
# would delete it. These rules are named after the copies' paths, so that users can ask for them.
for original, copy in COPIES.items():

    rule:
        name:
            f"{RESULTS}/{copy}"
        input:
            f"{CORRECTION}/{original}",
        localrule: True


rule score_correction:
    """Score the correction rules against a reference corpus, without the user's decisions."""
    input:
        corpus=CORPUS,
        characters=f"{RESULTS}/downloads/characters",
        opinions=get_opinions,
        reference=f"{RESULTS}/downloads/reference",
        questions=rules.flag.output.questions,
    output:
        scores=f"{RESULTS}/correction/scores.csv",
        rules=f"{RESULTS}/correction/rules.csv",
        curve=f"{RESULTS}/correction/curve.csv",
        lists=f"{RESULTS}/correction/lists.csv",
    log:
        f"{LOGS}/score_correction.log",
    benchmark:
        f"{BENCHMARKS}/score_correction.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(200, 600),
    params:
        settings={**FLAGGING, "focus": study.correction.focus, "groups": book_groups(study.corpus)},
    script:
        "../scripts/score_correction.py"
