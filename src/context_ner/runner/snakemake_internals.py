"""Wraps the parts of Snakemake that are not documented. No other module may touch them.

Snakemake's own record of what is up to date is lost when .snakemake/ is deleted. That record also
takes a failed job for a finished one. Our receipts must therefore give Snakemake further reasons to
rerun a job. Snakemake has no hook for that: `onstart` comes too late, and is never called when the
workflow is imported as a `module`. `call_after_planning` adds the missing hook.

Before you allow another minor version of Snakemake, here and in pyproject.toml, run `make test`
and `make test-slurm` with it. tests/workflow/test_snakemake_internals.py uses every name below.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import snakemake.api  # noqa: F401 (the modules below import each other unless this comes first)
from snakemake.dag import DAG
from snakemake.io import is_flagged
from snakemake.logging import logger
from snakemake.persistence import ParamsChange

from context_ner.errors import UserError, refuse

TESTED_VERSIONS = ["9.27"]

_build = DAG.init
_hook_was_called = False


def check_version() -> None:
    installed = version("snakemake")
    if ".".join(installed.split(".")[:2]) not in TESTED_VERSIONS:
        raise UserError(
            f"Snakemake {installed} is installed, but this release of context-ner works only with "
            f"{' and '.join(TESTED_VERSIONS)}. "
            f"Run: pip install 'snakemake=={TESTED_VERSIONS[-1]}.*'"
        )


def call_after_planning(
    add_reasons: Callable[["WorkflowRun"], None], start: Callable[["WorkflowRun"], None]
) -> None:
    """Have Snakemake call two functions once it has built its DAG, and before any job starts.

    `add_reasons` may mark jobs as outdated. `start` is called next, and sees which jobs will run.
    """

    async def build_and_call(dag: Any, progress: bool = False) -> None:
        global _hook_was_called
        _hook_was_called = True
        # Note the user's forced files first, because building adds a killed job's outputs to them.
        run = WorkflowRun(dag.workflow, frozenset(dag.forcefiles))
        await _build(dag, progress)
        if run.is_main_process:
            add_reasons(run)
            await dag.update_needrun()
            start(run)

    DAG.init = build_and_call


def check_hook_was_called() -> None:
    """Stop the run if its DAG is being built without our hook. Call this in an input function."""
    if not _hook_was_called:
        refuse(
            f"Snakemake {version('snakemake')} planned this run without calling context-ner, so "
            "outdated results could pass as new. Nothing was run. Install the version of Snakemake "
            "that envs/constraints.txt names."
        )


def tell_user(message: str) -> None:
    logger.warning(message)


@dataclass(frozen=True)
class Job:
    """One job of Snakemake's DAG."""

    _job: Any

    @property
    def number(self) -> int:
        return int(self._job.dag.jobid(self._job))

    @property
    def stage(self) -> str:
        """Return the name of the .smk file that holds the job's rule, such as `train`."""
        return Path(self._job.rule.snakefile).stem

    @property
    def script(self) -> Path | None:
        return _script_of(self._job.rule)

    @property
    def inputs(self) -> list[str]:
        return list(self._job.input)

    @property
    def outputs(self) -> list[str]:
        return list(self._job.output)

    @property
    def logs(self) -> list[str]:
        return list(self._job.log)

    @property
    def as_in_a_script(self) -> Any:
        """Return an object with the `wildcards`, `input`, `output` and `params` of the job."""
        return self._job

    def param(self, name: str, default: Any = None) -> Any:
        # The rule is asked first, because asking the job makes Snakemake compute all its params.
        return self._job.params.get(name) if name in self._job.rule.params.keys() else default  # noqa: SIM118

    def is_temporary(self, output: str) -> bool:
        return bool(is_flagged(output, "temp"))

    @property
    def is_target(self) -> bool:
        return self._job in self._job.dag.targetjobs

    @property
    def is_due(self) -> bool:
        """Tell whether the job must run and has not yet finished."""
        return bool(self._job.dag.needrun(self._job) and not self._job.dag.finished(self._job))

    @property
    def waits_for(self) -> list["Job"]:
        return list(map(Job, self._job.dag.dependencies[self._job]))

    @property
    def readers(self) -> dict["Job", set[str]]:
        """Return the jobs that read this job's outputs, each with the outputs that it reads."""
        return {Job(job): files for job, files in self._job.dag.depending[self._job].items()}

    def mark_output_missing(self, output: str) -> None:
        self._reason.missing_output.add(output)

    def mark_settings_changed(self) -> None:
        reason = self._reason
        reason.params_changed = reason.params_changed or ParamsChange(only_new={"settings"})

    def mark_code_changed(self) -> None:
        self._reason.code_changed |= True  # unlike `=`, this fails if the attribute is renamed

    def mark_input_changed(self) -> None:
        self._reason.input_changed |= True

    @property
    def _reason(self) -> Any:
        return self._job.dag.reason(self._job)


@cache
def _script_of(rule: Any) -> Path | None:
    return Path(str(rule.basedir), str(rule.script)) if rule.script else None


@dataclass(frozen=True)
class WorkflowRun:
    """One call of Snakemake. It wraps the object that a Snakefile knows as `workflow`."""

    _workflow: Any
    _forced_files: frozenset[str] = frozenset()

    # The members below describe the Snakefile being read, which may be a module of another.

    @property
    def has_module_prefix(self) -> bool:
        return bool(self._workflow.modifier.path_modifier.prefix)

    @property
    def is_read_from_a_folder(self) -> bool:
        return Path(str(self._workflow.current_basedir)).is_dir()

    @property
    def is_a_module(self) -> bool:
        return not self._workflow.modifier.is_main_snakefile()

    # The members below describe the command line.

    @property
    def config_files(self) -> list[Path]:
        return list(self._workflow.overwrite_configfiles)

    @property
    def given_config(self) -> dict[str, Any]:
        """Return the settings from --configfile and --config."""
        return dict(self._workflow.config_settings.overwrite_config)

    @property
    def config_arguments(self) -> list[str]:
        return list(self._workflow.config_settings.config_args or ())

    @property
    def is_main_process(self) -> bool:
        """Tell whether this is the user's Snakemake, and not one that was started for a job."""
        return bool(self._workflow.is_main_process)

    @property
    def runs_jobs(self) -> bool:
        """Tell whether jobs will be run. A dry run, --touch and --summary run none."""
        workflow = self._workflow
        return bool(workflow.executor_plugin) and not (workflow.dryrun or workflow.touch)

    @property
    def has_started_jobs(self) -> bool:
        return bool(self.is_main_process and self._workflow.scheduler and not self._workflow.dryrun)

    @property
    def is_local(self) -> bool:
        """Tell whether the jobs run on this machine."""
        return bool(self._workflow.local_exec)

    @property
    def cores(self) -> int:
        return int(self._workflow.cores)

    @property
    def cluster_jobs_at_once(self) -> int:
        return int(self._workflow.nodes or 1)

    def limit_of(self, resource: str) -> int | None:
        limit: int | None = self._workflow.global_resources.get(resource).value
        return limit

    def set_limit(self, resource: str, limit: int) -> None:
        self._workflow.register_resource(resource, limit)

    def set_cores(self, cores: int) -> None:
        self.set_limit("_cores", cores)

    # The members below work only once the DAG is built.

    @property
    def state_folder(self) -> Path:
        return Path(self._workflow.persistence.path)

    @property
    def is_locked(self) -> bool:
        """Tell whether another run is working on the same files."""
        return bool(self._workflow.persistence.locked)

    @property
    def jobs(self) -> list[Job]:
        return list(map(Job, self._workflow.dag.jobs))

    @property
    def targets(self) -> list[Job]:
        return list(map(Job, self._workflow.dag.targetjobs))

    def due_jobs(self) -> Iterator[Job]:
        return map(Job, self._workflow.dag.needrun_jobs())

    def forced_among(self, jobs: Iterable[Job]) -> set[Job]:
        """Return the jobs that the user forced, by their rule or by one of their outputs."""
        rules, files = self._workflow.dag.forcerules, self._forced_files
        return {job for job in jobs if job._job.rule in rules or not files.isdisjoint(job.outputs)}
