"""Shows a single progress line, instead of the usual messages of Snakemake and its jobs."""

import logging
import os
import re
import sys
import threading
import time
from pathlib import Path
from typing import Any, ClassVar

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from context_ner.bundle import TARGETS
from context_ner.progress import QUIET_VARIABLE, SECONDS_BETWEEN_LINES, duration
from context_ner.runner.snakemake_internals import WorkflowRun

STARTED = time.time()  # a log that is older than this comes from an earlier run, and is ignored
ADVICE = {
    "model": "To use the model: context-ner predict FILES --model {}",
    "report.html": "To read the results, open {}",
}


def where_results_are(run: WorkflowRun) -> str:
    """Return the lines that tell the user where the run's report and model are."""
    made = {Path(file).name: file for job in run.jobs for file in job.outputs}
    return "\n".join(text.format(made[name]) for name, text in ADVICE.items() if name in made)


def _read(logs: list[str]) -> str:
    """Return the text of the log files that were written during this run."""
    written = (f for f in map(Path, logs) if f.is_file() and f.stat().st_mtime >= STARTED)
    return "".join(file.read_text(errors="replace") for file in written)


class LogHandler(LogHandlerBase):
    """The Snakemake logger plugin that `--logger=context-ner` selects."""

    active: ClassVar["LogHandler | None"] = None
    has_failed = False

    # Snakemake requires every logger plugin to define these four attributes and `writes_to_stream`.
    writes_to_file = False
    needs_rulegraph = False
    has_filter = True
    has_formatter = True

    @property
    def writes_to_stream(self) -> bool:
        """Tell whether this display replaces Snakemake's output, as it does except in a dry run."""
        return not self.common_settings.dryrun

    def __post_init__(self) -> None:
        self.running = set[int]()
        self.done = set[int]()
        # This set holds the messages printed so far, so that none is printed twice. It starts with
        # the empty string, so that an empty message is never printed.
        self.told = {""}
        LogHandler.active = self

    def start(self, run: WorkflowRun) -> None:
        os.environ[QUIET_VARIABLE] = "1"
        self.jobs = {job.number: job for job in run.due_jobs()}
        if not self.jobs:
            self._print(f"Nothing to be done.\n{where_results_are(run)}")
        threading.Thread(target=self._keep_showing, daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        """Track which jobs are running or done, and print only what the user needs to see."""
        facts, event = vars(record), vars(record).get("event")
        if facts.get("exception") == "MissingRuleException":
            message = record.getMessage() if self.writes_to_stream else ""
            self._print(f"{message}\n{TARGETS}".strip())
        elif event == LogEvent.JOB_INFO or not self.writes_to_stream:
            self.running.add(facts.get("jobid", -1))
        elif event == LogEvent.JOB_FINISHED:
            number = facts["job_id"]
            self.done.add(number)
            # In a job's log, the lines from the `logging` module start with "[". The user is shown
            # only the warnings among those lines. All other lines came from `print`, and are shown
            # too.
            for line in re.findall(r"(?m)^(?!\[).+|Warning: .*", _read(self.jobs[number].logs)):
                self._print(line)
        elif event == LogEvent.JOB_ERROR:
            self._fail(facts)
        elif record.levelno >= logging.ERROR:
            # When a job fails, Snakemake's further errors only repeat that failure.
            if not self.has_failed and facts.get("exception") != "RuleException":
                self._print(record.getMessage())
        elif record.levelno >= logging.WARNING:
            self._print(record.getMessage())

    def _fail(self, facts: dict[str, Any]) -> None:
        """Print the name of a failed job, the error from its log, and the path of that log."""
        self.has_failed = True
        self.running.discard(facts["jobid"])
        logs = [log.removesuffix(" (log)") for log in facts["log"]]
        text = re.sub(r"(?m)^\[.*?\] ", "", _read(logs))
        cause = re.findall(r"(?ms)^Error: .*\S", text) or text.splitlines()[-15:]
        lines = [f"The job `{facts['rule_name']}` failed.", facts["rule_msg"], *cause]
        self._print("\n".join([*filter(None, lines), f"Its log: {', '.join(logs)}"]))

    def _keep_showing(self) -> None:
        """Update the progress line until all jobs are done. This runs in a thread of its own."""
        works = {number: job.param("workload") for number, job in self.jobs.items()}
        seconds = {number: 1 + (work.seconds() if work else 0) for number, work in works.items()}
        started, shown, seen = time.monotonic(), 0.0, set[str]()
        while len(self.done) < len(self.jobs):
            running, elapsed = self.running - self.done, time.monotonic() - started
            done: float = sum(seconds[number] for number in self.done.copy())
            for number in running:  # a running job logs its progress as a percentage
                shares = re.findall(r"(?:training|reading): (\d+)%", _read(self.jobs[number].logs))
                if shares:
                    done += seconds[number] * int(shares[-1]) / 100
            stages = sorted({self.jobs[number].stage for number in running})
            line = f"{', '.join(stages) or 'waiting'}: {len(self.done)} of {len(seconds)} jobs done"
            share = done / sum(seconds.values())
            if share > 0.02 and elapsed > SECONDS_BETWEEN_LINES:
                line += f", about {duration(elapsed / share - elapsed)} left"
            if sys.stderr.isatty():
                sys.stderr.write(f"\033[K{line}\r")
            elif set(stages) - seen or elapsed - shown >= SECONDS_BETWEEN_LINES:
                shown, seen = elapsed, seen | set(stages)
                sys.stderr.write(f"{line}\n")
            time.sleep(0.5)

    def _print(self, text: str) -> None:
        """Print a message over the progress line, unless it was printed before."""
        if text not in self.told:
            self.told.add(text)
            clear_line = "\033[K" if sys.stderr.isatty() else ""
            sys.stderr.write(f"{clear_line}{text.rstrip()}\n")
