"""Derives the random seeds of jobs."""

import hashlib
import json


def derive_seed(*identity: str | int) -> int:
    """Return a seed that depends only on a job's identity, never on the order in which jobs run."""
    return int.from_bytes(hashlib.sha256(json.dumps(identity).encode()).digest()[:7])
