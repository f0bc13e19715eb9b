"""The house style of figures, and their way into documents."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from io import BytesIO, StringIO
from threading import RLock
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from riskclass.i18n import format_day
from riskclass.render.document import Picture
from riskclass.render.palette import GROUP_COLOURS, INK, MUTED, RULE
from riskclass.render.words import NOT_IN_XML

MM_PER_INCH = 25.4

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": INK,
    "font.family": "DejaVu Sans",
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": MUTED,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=GROUP_COLOURS),
    "grid.color": RULE,
    "grid.linewidth": 0.4,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.fontsize": 7,
    "hatch.linewidth": 0.4,
    "svg.fonttype": "none",
    "svg.hashsalt": "riskclass",
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in (("color", MUTED), ("labelsize", 7))},
    **{f"{axis}tick.major.{key}": value for axis in "xy" for key, value in (("size", 2.5), ("width", 0.5))},
}
_one_at_a_time = RLock()


@contextmanager
def house_style() -> Iterator[None]:
    """Wrap all drawing in this, as `with` or as a decorator. Within it, `$` in a label is just a sign."""
    # Matplotlib's settings and font objects belong to the process, and the daemon has threads.
    with _one_at_a_time, rc_context(_STYLE):
        yield


class _NotebookFigure(Figure):
    """A notebook shows a plain Figure only once pyplot has been loaded."""

    def _repr_png_(self) -> bytes:
        with house_style():
            self.savefig(png := BytesIO(), format="png", dpi=200)
        return png.getvalue()


def new_figure(width: float = 180, height: float = 70, *, arranged: bool = True) -> Figure:
    """A figure of this size in mm. If `arranged`, its axes make room for their labels."""
    size = width / MM_PER_INCH, height / MM_PER_INCH
    figure = _NotebookFigure(size, layout="constrained" if arranged else None)
    FigureCanvasAgg(figure)
    return figure


def date_axis(axes: Axes, first: date, last: date) -> None:
    """Label the days of a month, or else the months, in the current language."""
    days = [first + timedelta(step) for step in range((last - first).days + 1)]
    is_short = len(days) <= 62
    ticks = days[::7] if is_short else [day for day in days if day.day == 1]
    labels = [format_day(day, "d MMM" if is_short else "LLL") for day in ticks]
    axes.set_xticks(date2num(ticks), labels)  # type: ignore[no-untyped-call]
    axes.set_xlim(date2num(first) - 0.5, date2num(last) + 0.5)  # type: ignore[no-untyped-call]


@house_style()
def picture(figure: Figure, caption: str = "") -> Picture:
    """The finished figure as vectors, at its own size. Draw thousands of marks with `rasterized=True`."""
    if engine := figure.get_layout_engine():  # `savefig` would draw all of it once more, just to arrange it.
        FigureCanvasSVG(figure)
        figure.set_dpi(72)
        engine.execute(figure)
        figure.set_layout_engine(None)
    svg = StringIO()
    figure.savefig(svg, format="svg", dpi=200, metadata={"Date": None})
    data = NOT_IN_XML.sub("", svg.getvalue()).encode()
    return Picture(data, "svg", caption, figure.get_figwidth() * MM_PER_INCH)
