"""Prepares a saved figure for the HTML report.

The report shows a figure's title and notes as HTML text, so they are cropped out of the image.
"""

import base64
import io
import json
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

MARGIN = 0.006  # the space kept above and below the plot, as a share of the image's height


@dataclass(frozen=True)
class Embedded:
    title: str
    shows: str
    notes: str
    png: str  # in base 64


def embed(png: Path) -> Embedded:
    with Image.open(png) as image:
        words, plot = json.loads(image.info["Description"]), io.BytesIO()
        top, bottom = max(0, words["top"] - MARGIN), min(1, words["bottom"] + MARGIN)
        box = 0, round(top * image.height), image.width, round(bottom * image.height)
        # With only 256 colours the plot looks the same, and the report is less than half as large.
        image.crop(box).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(plot, "PNG")
    data = base64.b64encode(plot.getvalue()).decode()
    return Embedded(words["title"], words["shows"], words["notes"], data)
