"""A job's share of its run's cores. The run and its jobs are real processes."""

import os
import subprocess
import sys

import pytest

RUN = """
import os, subprocess, sys
os.environ["CONTEXT_NER_RUN_PID"] = str(os.getpid())
others = [subprocess.Popen(["sleep", "60"]) for _ in range(int(sys.argv[1]))]
job = "from context_ner import cores; cores.take_over_threads(); print(cores.usable_cores())"
subprocess.run([sys.executable, "-c", job])
for other in others:
    other.kill()
"""


@pytest.mark.parametrize(
    ("run_cores", "threads", "other_jobs", "cores"),
    [("8", "1", 0, 8), ("8", "1", 2, 2), ("2", "1", 3, 1), ("8", "4", 3, 4), ("", "3", 0, 3)],
)
def test_a_job_takes_its_share_of_the_cores(run_cores, threads, other_jobs, cores):
    environment = os.environ | {"CONTEXT_NER_RUN_CORES": run_cores, "OMP_NUM_THREADS": threads}
    command = [sys.executable, "-c", RUN, str(other_jobs)]
    assert int(subprocess.check_output(command, env=environment)) == cores
