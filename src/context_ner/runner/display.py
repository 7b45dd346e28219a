"""One progress display for a run, in place of Snakemake's and the jobs' own output."""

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

STARTED = time.time()  # a job that never started still has the log of an earlier run
ADVICE = {"model": "To use the model: context-ner predict FILES --model {}"}
ADVICE["report.html"] = "To read the results, open {}"


def where_results_are(run: WorkflowRun) -> str:
    made = {Path(file).name: file for job in run.jobs for file in job.outputs}
    return "\n".join(text.format(made[name]) for name, text in ADVICE.items() if name in made)


def _read(logs: list[str]) -> str:
    written = (f for f in map(Path, logs) if f.is_file() and f.stat().st_mtime >= STARTED)
    return "".join(file.read_text(errors="replace") for file in written)


class LogHandler(LogHandlerBase):
    active: ClassVar["LogHandler | None"] = None
    writes_to_file = needs_rulegraph = has_failed = False
    has_filter = has_formatter = True
    writes_to_stream = property(lambda self: not self.common_settings.dryrun)

    def __post_init__(self) -> None:
        self.running, self.done, self.told = set[int](), set[int](), {""}
        LogHandler.active = self

    def start(self, run: WorkflowRun) -> None:
        os.environ[QUIET_VARIABLE] = "1"
        self.jobs = {job.number: job for job in run.due_jobs()}
        if not self.jobs:
            self._print(f"Nothing to be done.\n{where_results_are(run)}")
        threading.Thread(target=self._keep_showing, daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        facts, event = vars(record), vars(record).get("event")
        if facts.get("exception") == "MissingRuleException":
            self._print(f"{record.getMessage() * self.writes_to_stream}\n{TARGETS}".strip())
        elif event == LogEvent.JOB_INFO or not self.writes_to_stream:
            self.running.add(facts.get("jobid", -1))
        elif event == LogEvent.JOB_FINISHED:  # what a job prints is for the user, unlike its log
            self.done.add(number := facts["job_id"])
            for line in re.findall(r"(?m)^(?!\[).+|Warning: .*", _read(self.jobs[number].logs)):
                self._print(line)
        elif event == LogEvent.JOB_ERROR:
            self._fail(facts)
        elif record.levelno >= logging.ERROR:  # around a job's failure, these only repeat it
            if not self.has_failed and facts.get("exception") != "RuleException":
                self._print(record.getMessage())
        elif record.levelno >= logging.WARNING:
            self._print(record.getMessage())

    def _fail(self, facts: dict[str, Any]) -> None:
        self.has_failed = True
        self.running.discard(facts["jobid"])
        logs = [log.removesuffix(" (log)") for log in facts["log"]]
        text = re.sub(r"(?m)^\[.*?\] ", "", _read(logs))
        cause = re.findall(r"(?ms)^Error: .*\S", text) or text.splitlines()[-15:]
        lines = [f"The job `{facts['rule_name']}` failed.", facts["rule_msg"], *cause]
        self._print("\n".join([*filter(None, lines), f"Its log: {', '.join(logs)}"]))

    def _keep_showing(self) -> None:
        works = {number: job.param("workload") for number, job in self.jobs.items()}
        seconds = {number: 1 + (work.seconds() if work else 0) for number, work in works.items()}
        started, shown, seen = time.monotonic(), 0.0, set[str]()
        while len(self.done) < len(self.jobs):
            running, elapsed = self.running - self.done, time.monotonic() - started
            done: float = sum(seconds[number] for number in self.done.copy())
            for number in running:  # the fraction done, read from the job's log
                shares = re.findall(r"(?:training|reading): (\d+)%", _read(self.jobs[number].logs))
                done += seconds[number] * int(shares[-1]) / 100 if shares else 0
            stages = sorted({self.jobs[number].stage for number in running})
            line = f"{', '.join(stages) or 'waiting'}: {len(self.done)} of {len(seconds)} jobs done"
            if (share := done / sum(seconds.values())) > 0.02 and elapsed > SECONDS_BETWEEN_LINES:
                line += f", about {duration(elapsed / share - elapsed)} left"
            if sys.stderr.isatty():
                sys.stderr.write(f"\033[K{line}\r")
            elif set(stages) - seen or elapsed - shown >= SECONDS_BETWEEN_LINES:
                shown, seen = elapsed, seen | set(stages)
                sys.stderr.write(f"{line}\n")
            time.sleep(0.5)

    def _print(self, text: str) -> None:
        if text not in self.told:
            self.told.add(text)
            sys.stderr.write("\033[K" * sys.stderr.isatty() + f"{text.rstrip()}\n")
