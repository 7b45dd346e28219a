"""Derives the random seeds of jobs."""

import hashlib
import json


def derive_seed(*identity: str | int) -> int:
    """Return a random seed that depends only on the arguments, such as a fold and a run number.

    A job's seed therefore never depends on the order in which the jobs run.
    """
    return int.from_bytes(hashlib.sha256(json.dumps(identity).encode()).digest()[:7])
