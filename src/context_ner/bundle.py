"""Locates the Snakefile and the files that come with it.

In an installed package, these files are in the folder `bundled`. In a clone of the repository, they
are at the clone's root.
"""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
REFERENCE = ROOT / "results" / "reference"  # the results that ship with the project

TARGETS = """The targets are all, corrected, metrics, figures, report, model, cost, review,
character_lists, and any output file."""
