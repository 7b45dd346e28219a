"""Waits for things that other processes do."""

import time

import psutil


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return met


def still_running(processes, after):
    """Those that have not ended after so many seconds."""
    wait_until(lambda: all(map(_has_ended, processes)), after)
    return [process for process in processes if not _has_ended(process)]


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
