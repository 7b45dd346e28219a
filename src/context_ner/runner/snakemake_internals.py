"""Wraps the undocumented parts of Snakemake, which no other module may use directly.

Snakemake's own record of which outputs are up to date has two faults. The record is lost when
.snakemake/ is deleted, and it treats a failed job as a finished one. So context-ner keeps its own
records, called receipts (see receipts.py), and must tell Snakemake to rerun a job whose receipts
are outdated.

Snakemake has no hook for marking a job as outdated. Its `onstart` handler runs too late, and is
never called when the workflow is imported as a `module`. `call_after_planning` adds the missing
hook.

The supported minor versions of Snakemake are listed in TESTED_VERSIONS and in pyproject.toml.
Before you add a version, run `make test` and `make test-slurm` with that version installed.
tests/workflow/test_snakemake_internals.py uses every name that this file defines.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import snakemake.api  # noqa: F401 (importing this first avoids a circular import in Snakemake)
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
        # The files that the user forced Snakemake to remake are copied before the DAG is built.
        # Building the DAG adds the outputs of killed jobs to `forcefiles`.
        run = WorkflowRun(dag.workflow, frozenset(dag.forcefiles))
        await _build(dag, progress)
        if run.is_main_process:
            add_reasons(run)
            await dag.update_needrun()
            start(run)

    DAG.init = build_and_call


def check_hook_was_called() -> None:
    """Stop the run if Snakemake is building its DAG without the hook of `call_after_planning`.

    Call this function from an input function of a rule, because Snakemake evaluates input functions
    while it builds the DAG.
    """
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
        # The name is first looked up in the rule's params, because reading the job's params makes
        # Snakemake compute all of them.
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
        """Map each job that reads this job's outputs to the set of outputs that it reads."""
        return {Job(job): files for job, files in self._job.dag.depending[self._job].items()}

    def mark_output_missing(self, output: str) -> None:
        self._reason.missing_output.add(output)

    def mark_settings_changed(self) -> None:
        reason = self._reason
        reason.params_changed = reason.params_changed or ParamsChange(only_new={"settings"})

    def mark_code_changed(self) -> None:
        # If Snakemake renames this attribute, `|=` raises an error, whereas `=` would silently have
        # no effect.
        self._reason.code_changed |= True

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
    """One invocation of Snakemake.

    This class wraps the object that is named `workflow` in a Snakefile.
    """

    _workflow: Any
    _forced_files: frozenset[str] = frozenset()

    # The members below describe the Snakefile that Snakemake is currently reading. Another
    # Snakefile may have imported it as a `module`.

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
        """Tell whether this is the Snakemake process that the user started.

        Snakemake may also start further Snakemake processes to run individual jobs.
        """
        return bool(self._workflow.is_main_process)

    @property
    def runs_jobs(self) -> bool:
        """Tell whether jobs will be run, which is not so with --dry-run, --touch or --summary."""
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
        """Return the jobs that the user forced to rerun, by naming their rule or an output."""
        rules, files = self._workflow.dag.forcerules, self._forced_files
        return {job for job in jobs if job._job.rule in rules or not files.isdisjoint(job.outputs)}
