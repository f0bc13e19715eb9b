"""The typeface of maps and documents, and the room that text takes in it. Lengths are in points."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL.ImageFont import FreeTypeFont

_EM = 1024


@cache
def font_folder() -> Path:
    """Matplotlib ships DejaVu Sans. Importing it to ask where would take longer than drawing a map."""
    package = find_spec("matplotlib")
    assert package
    assert package.origin
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf"


@lru_cache(maxsize=64)
def font(size: float, bold: bool) -> FreeTypeFont:
    return FreeTypeFont(font_folder() / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), size)


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Of the longest line. Kerning, which is left out, would make it a little less."""
    return _width(text, bold) * size / _EM


@lru_cache(maxsize=4096)
def _width(text: str, bold: bool) -> float:
    return max(sum(_advance(letter, bold) for letter in line) for line in text.split("\n"))


@cache
def _advance(letter: str, bold: bool) -> float:
    return font(_EM, bold).getlength(letter)


@lru_cache(maxsize=256)
def ink_of(line: str, bold: bool) -> tuple[float, float]:
    """How far above the baseline the middle of the ink is, and its longer side, as shares of the size."""
    left, top, right, bottom = font(_EM, bold).getbbox(line, anchor="ls")
    return -(top + bottom) / 2 / _EM, max(0.9 * (right - left), bottom - top) / _EM


def wrapped(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Break text into lines of about this width."""
    lines: list[str] = []
    room = 0.0
    for word in text.split():
        needed = text_width(f"{word} ", size, bold)
        if lines and needed <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
            room = width
        room -= needed
    return lines


def shortened(text: str, most: int = 32) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1]}…"
