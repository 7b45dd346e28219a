from snakemake.io import is_flagged


def with_steps(*groups):
    """These files, and every file that they are made from.

    Snakemake records a failed job's new settings as if it had succeeded, and lets a missing file
    pass if what follows from it exists. So a target names its steps too, or old results would pass
    as new.
    """

    def files(wildcards):
        steps, pending = {}, [str(file) for group in groups for file in group]
        while pending:
            if (file := pending.pop()) not in steps:
                steps[file] = maker = producer_of(file)
                if maker:
                    pending += map(str, maker.expand_input(maker.get_wildcards(file))[0])
        return [file for file, rule in steps.items() if rule and not is_temporary(rule)]

    return files


def producer_of(file):
    return next((rule for rule in workflow.rules if rule.is_producer(file)), None)


def is_temporary(rule):
    return any(is_flagged(file, "temp") for file in rule.output)
