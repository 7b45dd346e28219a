"""Where the Snakefile and its files lie: inside an installed package, or atop a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
REFERENCE = ROOT / "results" / "reference"  # the results that ship with the project

WARM_START_VARIABLE = "CONTEXT_NER_WARM_START"  # the address of the server that starts jobs
