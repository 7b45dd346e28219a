"""One progress display for a run, in place of Snakemake's and the jobs' own output."""

import logging
import re
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from context_ner.progress import SECONDS_BETWEEN_LINES

if TYPE_CHECKING:
    from rich.status import Status

STAGES = {  # by how a rule's name starts
    "downloading": ("download",),
    "correcting": (
        "ask_model",
        "flag",
        "correct",
        "write_sheet",
        "score_correction",
        "review",
        "character_lists",
    ),
    "splitting": ("split", "make_folds"),
    "retrieving": ("tag_parts", "retrieve"),
    "training": ("train",),
    "predicting": ("predict",),
    "scoring": ("score", "collect", "list_errors", "measure", "record"),
    "drawing": ("plot", "redraw"),
    "reporting": ("write_report", "rewrite"),
}
# Snakemake's remarks on its own working, and its repetitions of a job's failure.
CHATTER = re.compile(
    r"(Using (workflow|shell|profile)|Assuming|host:|Building DAG|Provided|Rules claiming|Conda env"
    r"|Shutting down|Exiting because|At least one job|Removing output files)"
    r"|.*(returned non-zero exit status|At least one job did not complete)",
    re.DOTALL,
)
LOG_LINES_SHOWN = 15
TARGETS = (
    "The targets are all, corrected, metrics, figures, report, model, cost, review,\n"
    "character_lists, and any output file."
)


@dataclass(frozen=True)
class Job:
    name: str
    stage: str
    log: Path | None

    def messages(self) -> list[str]:
        with suppress(OSError):
            text = self.log.read_text(errors="replace") if self.log else ""
            return [re.sub(r"^\[.*?\] ", "", line) for line in text.splitlines()]
        return []

    def share_done(self) -> float:
        """Only these jobs have one task, whose share is the job's."""
        shares = re.findall(
            r"^(?:training|reading): (\d+)%", "\n".join(self.messages()), re.MULTILINE
        )
        return int(shares[-1]) / 100 if shares else 0


class LogHandler(LogHandlerBase):
    active: ClassVar["LogHandler | None"] = None  # the Snakefile tells it what Snakemake does not

    writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True

    def __post_init__(self) -> None:
        self.work: Mapping[int, float] = {}
        self.jobs: dict[int, Job] = {}
        self.running: set[int] = set()
        self.done: set[int] = set()
        self.told: set[str] = set()
        self.stages: set[str] = set()
        self.status: Status | None = None
        self.started = self.printed = time.monotonic()
        self.has_ended = threading.Event()
        self.where_results_are: Callable[[], str] = str
        if self.writes_to_stream:
            LogHandler.active = self

    @property
    def writes_to_stream(self) -> bool:
        return not self.common_settings.dryrun  # there, Snakemake's output is the answer

    def start(self, work: Mapping[int, float]) -> None:
        """`work` has each due job's rough seconds. Only their proportions matter."""
        self.work, self.started = work, time.monotonic()
        if sys.stderr.isatty():
            from rich.console import Console  # every start of Snakemake imports this module

            self.status = Console(stderr=True).status("starting")
            self.status.start()
        threading.Thread(target=self._keep_showing, daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        facts: dict[str, Any] = vars(record)
        event, message = facts.get("event"), record.getMessage()
        if facts.get("exception") == "MissingRuleException":
            target = re.sub(r"(?s).*No rule to produce (.*?) \(if you use.*", r"\1", message)
            self._print(f"Error: {target} is not a target. {TARGETS}")
        elif not self.writes_to_stream:
            return
        elif event == LogEvent.JOB_INFO:
            self._begin(facts)
        elif event == LogEvent.JOB_FINISHED:
            self._finish(facts["job_id"])
        elif event == LogEvent.JOB_ERROR:
            self._fail(facts["jobid"])
        elif event in (None, LogEvent.ERROR) and not CHATTER.match(message):
            if record.levelno >= logging.WARNING or not self.work:
                self._print(message)
            if message.startswith("Nothing to be done"):
                self._print(self.where_results_are())

    def close(self) -> None:
        self.has_ended.set()
        if self.status:
            self.status.stop()
        super().close()

    def _begin(self, facts: Mapping[str, Any]) -> None:
        rule = facts["rule_name"]
        stage = next((name for name, starts in STAGES.items() if rule.startswith(starts)), "")
        name = " ".join([rule, *(f"{key}={value}" for key, value in facts["wildcards"].items())])
        log = Path(facts["log"][0].removesuffix(" (log)")) if facts["log"] else None
        self.jobs[facts["jobid"]] = Job(name, stage, log)
        self.running.add(facts["jobid"])
        if stage and stage not in self.stages:
            self.stages.add(stage)
            self._show()

    def _finish(self, number: int) -> None:
        self.running.discard(number)
        self.done.add(number)
        for line in self.jobs[number].messages() if number in self.jobs else ():
            if line.startswith("Warning:"):
                self._print(line)
        if self.work and self.done >= self.work.keys():
            self.has_ended.set()
            jobs = f"All {len(self.work)} jobs" if len(self.work) > 1 else "One job"
            self._print(f"{jobs} done in {_duration(self._elapsed())}.")

    def _fail(self, number: int) -> None:
        self.running.discard(number)
        if job := self.jobs.get(number):
            lines = job.messages()
            causes = [n for n, line in enumerate(lines) if line.startswith("Error:")]
            cause = lines[causes[-1] :] if causes else lines[-LOG_LINES_SHOWN:]
            self._print("\n".join([f"The job `{job.name}` failed.", *cause, f"Its log: {job.log}"]))

    def _keep_showing(self) -> None:
        while not self.has_ended.wait(1):
            if self.status or time.monotonic() - self.printed >= SECONDS_BETWEEN_LINES:
                self._show()

    def _show(self) -> None:
        running = {number: self.jobs[number] for number in self.running.copy()}
        stages = [name for name in STAGES if any(job.stage == name for job in running.values())]
        done = sum(self.work.get(number, 0) for number in self.done.copy())
        done += sum(self.work.get(number, 0) * job.share_done() for number, job in running.items())
        line = f"{', '.join(stages) or 'waiting'}: {len(self.done)} of {len(self.work)} jobs done"
        if done > 0.02 * sum(self.work.values()) and self._elapsed() > SECONDS_BETWEEN_LINES:
            left = self._elapsed() * (sum(self.work.values()) / done - 1)
            line += f", about {_duration(left)} left"
        self.printed = time.monotonic()
        if self.status:
            self.status.update(line)
        else:
            sys.stderr.write(f"{line}\n")

    def _elapsed(self) -> float:
        return time.monotonic() - self.started

    def _print(self, text: str) -> None:
        """Each text once. While there is a live display, rich prints it above that."""
        if text and text not in self.told:
            self.told.add(text)
            sys.stderr.write(f"{text}\n")


def _duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes >= 120:
        return f"{minutes / 60:.1f} hours"
    return f"{minutes} minutes" if minutes > 1 else f"{seconds:.0f} s"
