"""Marks as pixels. Each is a colour put through a stencil, and the stencils are kept from map to map."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import sha256
from math import ceil, sqrt
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from riskclass.readings import Tables
from riskclass.render.maps.lettering import font, ink_of, text_width
from riskclass.render.maps.marks import Backdrop, Cells, Group, Mark, Outline, Patch, Stroke, Text, in_runs
from riskclass.render.palette import rgb

Made = TypeVar("Made")

_FINER = 4
"""Stencils are cut so many times finer than the pixels, which smooths their edges."""
_LARGE, _FINER_IF_LARGE = 100, 2
"""A patch of more points across is land, whose edge is faint or lies under a line."""
_MANY_PIXELS = 30_000
_HALO, _HALO_OPACITY = 1, 0.91
_PATTERN_STEP, _PATTERN_LINE, _PATTERN_DOT = 4, 0.4, 1.2

_kept: WeakKeyDictionary[Outline | Backdrop, dict[tuple[object, ...], Any]] = WeakKeyDictionary()


class _Stencil(NamedTuple):
    mask: Image.Image
    left: int
    top: int
    """In pixels from the mark's origin, rightwards and downwards."""
    edges: Sequence[tuple[int, Any]] = ()
    """If the mask is all or nothing: each level of cover in between, and the pixels that have it."""


def paint(
    marks: Sequence[Mark], width: float, height: float, scale: float, paper: str = "white"
) -> Image.Image:
    """On paper of this size in points, with `scale` pixels to a point."""
    image = Image.new("RGB", (round(width * scale), round(height * scale)), paper)
    _paint(image, marks, 0, image.height, scale)
    return image


def _paint(image: Image.Image, marks: Sequence[Mark], x: int, y: int, scale: float) -> None:
    for mark in marks:
        match mark:
            case Patch(pattern=""):
                _put(image, x, y, mark.colour, _once(_quick, mark.outline, _patch, scale))
            case Patch():
                _put(
                    image,
                    x,
                    y,
                    mark.colour,
                    _once(_patterned, mark.outline, scale, mark.pattern, mark.opacity),
                )
            case Stroke():
                _put(image, x, y, mark.colour, _once(_quick, mark.outline, _stroke, scale, mark.width))
            case Text():
                place = x + round(mark.x * scale), y - round(mark.y * scale)
                letters = mark.line, mark.size * scale, mark.bold, mark.anchor
                if mark.halo:
                    _put(image, *place, "#ffffff", _halo(letters, _HALO * scale))
                _put(image, *place, mark.colour, _letters(*letters))
            case Cells():
                _paint_cells(image, mark, x, y, scale)
            case Group():
                for across, up in mark.places:
                    place = x + round(across * scale), y - round(up * scale)
                    _paint(image, mark.marks, *place, scale * mark.zoom)
            case Backdrop():
                backdrop = _once(_backdrop, mark, scale)
                image.paste(backdrop, (x, y - backdrop.height))


def _put(image: Image.Image, x: int, y: int, colour: str, stencil: _Stencil) -> None:
    ink, corner = rgb(colour), (x + stencil.left, y + stencil.top)
    image.paste(ink, corner, stencil.mask)
    for cover, pixels in stencil.edges:
        ImageDraw.Draw(image, "RGBA").point(pixels + np.array(corner, np.float32), (*ink, cover))


def _once(make: Callable[..., Made], source: Outline | Backdrop, *settings: object) -> Made:
    kept, key = _kept.setdefault(source, {}), (make, *settings)
    made: Made = kept.get(key) or kept.setdefault(key, make(source, *settings))
    return made


def _cut(outline: Outline, cut: Callable[..., _Stencil], *settings: object) -> _Stencil:
    if outline.keep is None:
        return cut(outline, *settings)

    def compute() -> Tables:
        mask, left, top, _edges = cut(outline, *settings)
        return [{"cover": np.asarray(mask).ravel()}, {"box": np.array([left, top, mask.width])}]

    shape = f"{list(map(len, outline.rings))} {sha256(_points(outline).tobytes()).hexdigest()}"
    pixels, place = outline.keep(cut.__name__, f"{settings} {shape}", compute)
    left, top, width = place["box"].tolist()
    return _Stencil(Image.fromarray(pixels["cover"].reshape(-1, width)), left, top)


def _quick(outline: Outline, cut: Callable[..., _Stencil], *settings: object) -> _Stencil:
    """Pillow blends every pixel under a stencil, however clear. A large one has its edges set apart."""
    stencil = _once(_cut, outline, cut, *settings)
    if stencil.mask.width * stencil.mask.height < _MANY_PIXELS:
        return stencil
    cover = np.asarray(stencil.mask)
    solid = cover == 255
    edge = np.flatnonzero((cover > 0) & ~solid)
    levels, pixels = cover.take(edge), np.column_stack(np.divmod(edge, cover.shape[1])[::-1])
    edges = [(level, pixels[levels == level].astype(np.float32)) for level in np.unique(levels).tolist()]
    return stencil._replace(mask=Image.fromarray(solid), edges=edges)


def _backdrop(backdrop: Backdrop, scale: float) -> Image.Image:
    return paint(backdrop.marks, backdrop.width, backdrop.height, scale, backdrop.colour)


def _points(outline: Outline) -> Any:
    return np.concatenate(outline.rings or [np.zeros((1, 2))])


def _blank(outline: Outline, scale: float, margin: float, finer: int) -> tuple[_Stencil, list[Any]]:
    """A fine stencil that has room for the outline, and the rings in its pixels."""
    points = _points(outline) * (scale, -scale)
    low, high = np.floor(points.min(axis=0) - margin), np.ceil(points.max(axis=0) + margin)
    width, height = ((high - low) * finer).astype(int).tolist()
    fine = ((points - low) * finer).astype(np.float32)
    rings = in_runs(fine, map(len, outline.rings))
    return _Stencil(Image.new("L", (width, height)), int(low[0]), int(low[1])), rings


def _patch(outline: Outline, scale: float) -> _Stencil:
    finer = _FINER_IF_LARGE if np.ptp(_points(outline), axis=0).max() > _LARGE else _FINER
    stencil, rings = _blank(outline, scale, 1, finer)
    draw = ImageDraw.Draw(stencil.mask)
    areas = np.array([ring[:-1, 0] @ ring[1:, 1] - ring[:-1, 1] @ ring[1:, 0] for ring in outline.rings])
    outer = np.maximum.accumulate(np.where(areas >= 0, np.arange(len(areas)), 0))
    # Each polygon with its holes, and the largest first: an enclave must come after the hole that it fills.
    for at in np.argsort(-areas[outer], kind="stable"):
        draw.polygon(rings[at], 255 if areas[at] >= 0 else 0)
    return stencil._replace(mask=stencil.mask.reduce(finer))


def _patterned(outline: Outline, scale: float, pattern: str, opacity: float) -> _Stencil:
    whole = _once(_cut, outline, _patch, scale)
    return whole._replace(mask=ImageChops.multiply(whole.mask, _pattern(pattern, whole, scale, opacity)))


def _pattern(pattern: str, over: _Stencil, scale: float, opacity: float) -> Image.Image:
    """It goes by the origin, so that it runs on from one patch to the next."""
    step = max(2, round(_PATTERN_STEP * scale))
    down, across = np.indices((step, step)) + np.reshape([over.top, over.left], (2, 1, 1))

    def off(position: Any) -> Any:
        return np.abs(position % step - step // 2)

    distance, width = {
        "/": (off(across + down) / sqrt(2), _PATTERN_LINE),
        "-": (off(down), _PATTERN_LINE),
        ".": (np.hypot(off(across), off(down + step // 2)), _PATTERN_DOT),
    }[pattern]
    tile = (255 * opacity * np.clip(width * scale / 2 + 0.5 - distance, 0, 1)).astype(np.uint8)
    columns, rows = over.mask.size
    return Image.fromarray(np.tile(tile, (ceil(rows / step), ceil(columns / step)))[:rows, :columns])


def _stroke(outline: Outline, scale: float, width: float) -> _Stencil:
    stencil, rings = _blank(outline, scale, width * scale, _FINER)
    draw, thickness = ImageDraw.Draw(stencil.mask), max(1, round(width * scale * _FINER))
    for ring in rings:
        draw.line(ring, 255, thickness)
        if thickness > 2 * _FINER:  # The notches at its bends would show.
            for corner in ring.tolist():
                draw.circle(corner, thickness / 2 - 0.5, 255)
    return stencil._replace(mask=stencil.mask.reduce(_FINER))


@lru_cache(maxsize=2048)
def _letters(line: str, size: float, bold: bool, anchor: str) -> _Stencil:
    width, margin, top = ceil(1.04 * text_width(line, size, bold)), ceil(size / 3), ceil(1.2 * size)
    left = margin if anchor == "left" else margin + width // 2
    drop = ink_of(line, bold)[0] * size if anchor == "middle" else 0
    mask = Image.new("L", ((width + 2 * margin) * _FINER, (top + ceil(0.7 * size)) * _FINER))
    place, face = (left * _FINER, (top + drop) * _FINER), font(size * _FINER, bold)
    ImageDraw.Draw(mask).text(place, line, 255, face, "ls" if anchor == "left" else "ms")
    mask = mask.reduce(_FINER)
    _, above, _, below = mask.getbbox() or (0, 0, 0, 0)
    above, below = max(above - margin, 0), min(below + margin, mask.height)  # With room for a halo.
    return _Stencil(mask.crop((0, above, mask.width, below)), -left, above - top)


@lru_cache(maxsize=2048)
def _halo(letters: tuple[str, float, bool, str], reach: float) -> _Stencil:
    stencil = _letters(*letters)
    spread = np.asarray(stencil.mask.filter(ImageFilter.GaussianBlur(reach / 2)), np.int16)
    levels = np.clip(20 * (spread - 1), 0, round(255 * _HALO_OPACITY))
    return stencil._replace(mask=Image.fromarray(levels.astype(np.uint8)))


def _paint_cells(image: Image.Image, cells: Cells, x: int, y: int, scale: float) -> None:
    within = _once(_cut, cells.within, _patch, scale)
    (width, height), (rows, columns) = within.mask.size, cells.rgba.shape[:2]
    left, bottom, right, top = np.multiply(cells.box, scale)
    across = (np.array([0, width]) + within.left - left) * columns / (right - left)
    down = (np.array([0, height]) + within.top + top) * rows / (top - bottom)
    extent = across[0], down[0], across[1], down[1]
    shown = Image.fromarray(cells.rgba).transform((width, height), Image.Transform.EXTENT, extent)
    image.paste(
        shown, (x + within.left, y + within.top), ImageChops.darker(within.mask, shown.getchannel("A"))
    )
