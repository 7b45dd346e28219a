# Snakemake records a failed job's new settings as if it had succeeded, and lets a missing file pass
# if what follows from it exists. So targets name their steps too, or old results would pass as new.


def steps_to_flags():
    steps = [CORPUS, f"{RESULTS}/downloads/characters", rules.flag.output.questions]
    if study.correction.model:
        steps += [*rules.download_ner_model.output, *rules.ask_model.output]
    return steps


def steps_to_training(heuristics, run):
    steps = [CORPUS, *rules.correct.output, *rules.split.output, *rules.make_folds.output]
    steps += rules.download_encoder.output
    steps += steps_to_flags() if questions_if_they_matter(None) else []
    for name in heuristics:
        steps.append(rankings_file(name, run))
        steps += rules.tag_parts_of_speech.output if heuristic_named(name).needs_pos else []
    return steps


@cache
def steps_to_metrics():
    if not study.trains:
        return []
    steps = []
    for e in EVALUATIONS:
        model = grid.model_for(study, e.heuristic, e.mode)
        steps += steps_to_training([e.heuristic, *grid.training_ks(study, model)], e.run)
        if study.keep_models:
            steps.append(rules.train.output.model.format(model=model, fold=e.fold, run=e.run))
    oracles = [e for e in EVALUATIONS if e.mode == "oracle"]
    steps += files_of(rules.score.input.predictions, [grid.plain_for(study, e) for e in oracles])
    steps += files_of(rules.score.input.predictions, EVALUATIONS)
    steps += [file for output in rules.score.output for file in files_of(output, EVALUATIONS)]
    return list(dict.fromkeys(map(str, [*steps, *rules.collect_metrics.output])))


def steps_to_figures():
    steps = list(steps_to_metrics())
    steps += rules.measure_lengths.output if study.trains else []
    steps += rules.measure_distances.output if 3 in grid.figure_numbers(study) else []
    steps += (
        [*steps_to_flags(), *rules.score_correction.output] if study.corpus in REFERENCES else []
    )
    return steps
