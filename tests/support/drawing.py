"""Blank pictures for the tests that look at none. Drawing is over half the cost of a small run.

Both are context managers and decorators. Every file is still written, and the PDFs keep their text.
"""

from contextlib import contextmanager
from unittest.mock import patch

from matplotlib.figure import Figure

from riskclass.render.maps.base import BaseMap

_save = Figure.savefig


def _save_blank(figure, file, **options):
    if options.get("format") == "svg":
        file.write('<svg xmlns="http://www.w3.org/2000/svg" width="180" height="70"/>')
    else:
        _save(figure, file, **options)


@contextmanager
def blank_charts():
    """The figures of reports are put together, but not laid out or drawn."""
    with patch.object(Figure, "savefig", _save_blank):
        yield


@contextmanager
def blank_pictures():
    """Neither those figures nor the daily maps are drawn."""
    with (
        blank_charts(),
        patch.object(BaseMap, "marks", lambda *_: []),
        patch("riskclass.render.maps.sheet._PIXELS_PER_MM", 0.5),
    ):
        yield
