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
        script=script("ask_model"),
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
        settings=settings(
            form=FORM, apply=sorted(study.correction.apply), review=sorted(study.correction.review)
        ),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule correct:
    """Reruns when the decisions change, not whenever a sheet is saved."""
    input:
        unpack(questions_if_they_matter),
        corpus=CORPUS,
        sheets=[ancient(sheet) for sheet in SHEETS],
    output:
        corrected=directory(f"{RESULTS}/corrected"),
    log:
        f"{LOGS}/correct.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("correct"),
    params:
        script=script("correct"),
        logic=logic("correct"),
        settings=settings(form=FORM),
        decisions=DECISIONS,
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule write_sheet:
    input:
        corpus=CORPUS,
        questions=rules.flag.output.questions,
        sheets=[ancient(sheet) for sheet in SHEETS],
    output:
        sheet=f"{RESULTS}/correction/sheet.csv",
        changes=f"{RESULTS}/correction/changes.csv",
        counts=f"{RESULTS}/correction/counts.csv",
    log:
        f"{LOGS}/write_sheet.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **small("write_sheet"),
    params:
        script=script("write_sheet"),
        logic=logic("write_sheet"),
        settings=settings(form=FORM),
        decisions=DECISIONS,
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"


rule score_correction:
    """Scores the rules alone, without the user's decisions."""
    input:
        unpack(model_opinions),
        corpus=CORPUS,
        reference=f"{RESULTS}/downloads/reference",
        questions=rules.flag.output.questions,
    output:
        scores=f"{RESULTS}/correction/scores.csv",
        rules=f"{RESULTS}/correction/rules.csv",
        curve=f"{RESULTS}/correction/curve.csv",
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
        settings=settings(form=FORM, groups=book_groups(study.corpus)),
    shell:
        "{params.script} {params.settings:q} 2>&1 | tee {log:q}"
