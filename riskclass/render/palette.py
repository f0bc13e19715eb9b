"""The colours that all products share."""

from functools import lru_cache

INK = "#1d2530"
MUTED = "#5d6875"
RULE = "#d3d9df"
ACCENT = "#1f4e79"
WARNING = "#b3261e"
NO_DATA = "#e9e9e6"

# Okabe and Ito's colours for colour-blind readers, then some of Paul Tol's muted set.
GROUP_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#332288", "#999933", "#882255", "#777777"),
)
GROUP_MARKERS = "os^DvPX<>h"


def group_colour(index: int) -> str:
    """The colour of the group with this zero-based index."""
    return GROUP_COLOURS[index % len(GROUP_COLOURS)]


@lru_cache(maxsize=256)
def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red, green, blue


@lru_cache(maxsize=256)
def ink_on(colour: str) -> str:
    """The text colour that is easiest to read on this fill."""
    red, green, blue = rgb(colour)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 133 else "#ffffff"


def tint(colour: str) -> str:
    """The colour half way to white."""
    return "#" + bytes((part + 255) // 2 for part in rgb(colour)).hex()
