FLAGGING = {
    "form": FORM,
    "apply": sorted(study.correction.apply),
    "review": sorted(study.correction.review),
}


rule ask_model:
    """The slow pass. It depends on no rule, character list or decision."""
    input:
        corpus=CORPUS,
        model=rules.download_ner_model.output.folder,
    output:
        opinions=f"{RESULTS}/correction/opinions.json",
    log:
        f"{LOGS}/ask_model.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_model(work_of_reading, "ner_model"),
    params:
        script=script("ask_model", kept=f"{WORK}/opinions", logic=logic("ask_model")),
        logic=logic("ask_model"),
    shell:
        "{params.script} 2>&1 | tee {log:q}"


rule flag:
    input:
        unpack(model_opinions),
        corpus=CORPUS,
        characters=f"{RESULTS}/downloads/characters",
    output:
        questions=f"{RESULTS}/correction/questions.json",
    log:
        f"{LOGS}/flag.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("flag"),
    params:
        script=script("flag"),
        logic=logic("flag"),
        settings=settings(**FLAGGING, own_lists=OWN_LISTS),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule correct:
    """Reruns when the decisions change, not whenever a sheet is saved."""
    input:
        unpack(questions_if_they_matter),
        corpus=CORPUS,
    output:
        corrected=directory(f"{WORK}/corrected"),
    log:
        f"{LOGS}/correct.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("correct"),
    params:
        script=script("correct", **REVIEW),
        logic=logic("correct"),
        settings=settings(form=FORM),
        decisions=DECISIONS,
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule write_sheet:
    input:
        corpus=CORPUS,
        questions=rules.flag.output.questions,
    output:
        sheet=f"{WORK}/sheet.csv",
        changes=f"{WORK}/changes.csv",
        counts=f"{WORK}/counts.csv",
    log:
        f"{LOGS}/write_sheet.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("write_sheet"),
    params:
        script=script("write_sheet", **REVIEW),
        logic=logic("write_sheet"),
        settings=settings(form=FORM, focus=study.correction.focus),
        decisions=DECISIONS,
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule review:
    """Writes the next round. It declares no output, so Snakemake never deletes a round."""
    input:
        with_steps(rules.correct.output, rules.write_sheet.output),
        corpus=CORPUS,
        questions=rules.flag.output.questions,
    log:
        f"{LOGS}/review.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("write_sheet"),
    params:
        script=script("review", **REVIEW, review=study.review),
        settings=settings(form=FORM, focus=study.correction.focus),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule character_lists:
    """Drafts a list for each book that has none. Like `review`, it declares no output."""
    input:
        unpack(model_opinions),
        corpus=CORPUS,
        characters=f"{RESULTS}/downloads/characters",
    log:
        f"{LOGS}/character_lists.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("flag"),
    params:
        script=script("draft_lists", folder=study.review / LISTS_FOLDER),
        settings=settings(form=FORM),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


# The copies that people open are no outputs, yet their paths are targets.
for original, copy in COPIES.items():

    rule:
        name:
            f"{RESULTS}/{copy}"
        input:
            f"{WORK}/{original}",
        localrule: True


rule score_correction:
    """Scores the rules alone, without the user's decisions."""
    input:
        unpack(model_opinions),
        corpus=CORPUS,
        characters=f"{RESULTS}/downloads/characters",
        reference=f"{RESULTS}/downloads/reference",
        questions=rules.flag.output.questions,
    output:
        scores=f"{RESULTS}/correction/scores.csv",
        rules=f"{RESULTS}/correction/rules.csv",
        curve=f"{RESULTS}/correction/curve.csv",
        lists=f"{RESULTS}/correction/lists.csv",
    log:
        f"{LOGS}/score_correction.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("score_correction"),
    params:
        script=script("score_correction"),
        logic=logic("score_correction"),
        settings=settings(
            **FLAGGING, focus=study.correction.focus, groups=book_groups(study.corpus)
        ),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"
