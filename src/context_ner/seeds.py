import hashlib
import json


def derive_seed(*identity: str | int) -> int:
    """A seed that depends on what a job is, never on the order in which jobs run."""
    return int.from_bytes(hashlib.sha256(json.dumps(identity).encode()).digest()[:7])
