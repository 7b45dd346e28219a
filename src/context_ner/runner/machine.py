"""What this machine offers a run."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

# Where a container sees its memory limit, under cgroups v2 and v1.
MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_bytes() -> int:
    limits = [int(psutil.virtual_memory().total)]
    for file in MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says `max`
            limits.append(int(Path(file).read_text()))
    return min(limits)


def has_gpu() -> bool:
    """Asked in another process, so that Snakemake does not hold torch all run long."""
    program = "import sys, torch; sys.exit(not torch.cuda.is_available())"
    return not subprocess.run([sys.executable, "-P", "-c", program], capture_output=True).returncode
