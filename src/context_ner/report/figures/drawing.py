"""Draws any of the figures that catalogue.py lists."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from pydantic import validate_call

from context_ner.files.tables import read_table
from context_ner.report.figures.catalogue import FigureSpec
from context_ner.study.results import read_settings


def draw(spec: FigureSpec, table: pd.DataFrame, arguments: Mapping[str, Any]) -> Figure:
    """Call the function that draws the figure, and return the figure.

    The workflow passes `arguments` as JSON-like data. Each argument is therefore converted to the
    type in the function's annotation, for example from a string to a `Path`.
    """
    function = resolve_name(f"{__package__}.{spec.draw}")
    converting = validate_call(config={"arbitrary_types_allowed": True})(function)
    figure: Figure = converting(table, **arguments)
    return figure


def draw_stored(spec: FigureSpec, folder: Path) -> Figure:
    """Draw a figure from the folder of a finished study."""
    table = pd.concat(map(read_table, spec.tables_in(folder)))
    return draw(spec, table, spec.arguments(read_settings(folder)))
