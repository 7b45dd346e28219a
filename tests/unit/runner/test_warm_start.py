"""The process that starts jobs warm ends with its run, whatever it is doing."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from processes import still_running, wait_until

from context_ner.bundle import PACKAGE

RUN = """
import os, subprocess, sys, time
from context_ner.cores import RUN_VARIABLE
from context_ner.runner.warm_start import start_server

os.environ[RUN_VARIABLE] = str(os.getpid())
start_server()
print(flush=True)
if len(sys.argv) > 1:
    subprocess.run([sys.executable, "-P", sys.argv[1]], input="slow.py\\nslow\\n{}\\n", text=True)
time.sleep(600)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux starts jobs warm")
@pytest.mark.parametrize("moment", ["starting", "importing"])
def test_a_killed_run_leaves_no_process_and_no_socket(tmp_path_factory, moment):
    folder = tmp_path_factory.mktemp("warm")  # a socket's path must be short
    (folder / "slow.py").write_text("import time\nopen('importing', 'w')\ntime.sleep(600)\n")
    job = [PACKAGE / "launch.py"] if moment == "importing" else []
    with subprocess.Popen(
        [sys.executable, "-c", RUN, *job],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)},
        stdout=subprocess.PIPE,
    ) as run:
        run.stdout.readline()
        is_importing = job and wait_until((folder / "importing").exists, seconds=60)
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGKILL)
    left = still_running(children, after=20)
    for process in left:
        process.kill()
    assert (len(children), bool(is_importing), left) == (1 + len(job), bool(job), [])
    assert not list(folder.glob("context-ner-*"))
