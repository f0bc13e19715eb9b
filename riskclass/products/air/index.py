"""The European Air Quality Index of 2024 (ETC HE Report 2024/17), and the US AQI of 2024."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import floor

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskclass.config.air import Air, Period
from riskclass.readings import Floats
from riskclass.stations import Station
from riskclass.variables import PARTICLES

LOWEST_BOUND_SHOWN = 3
AQI_EDGES = (50, 100, 150, 200, 300, 500)

_TRAFFIC_WORDS = ("traffic", "trafic", "tráfico", "verkehr", "κυκλοφορ", "roadside", "kerbside")


@dataclass(frozen=True)
class Grade:
    """The worst band of what was measured, or 0 if nothing was."""

    band: int = 0
    is_complete: bool = False
    """If not, something that the index needs is missing, and the band is only a lower bound."""
    aqi: int | None = None
    is_estimated: bool = False
    """It rests on the neighbours' readings, in place of a faulty instrument's."""

    @property
    def shown(self) -> int:
        """The band to publish: 0 where clean air may only be the look of missing data."""
        return self.band if self.is_complete or self.band >= LOWEST_BOUND_SHOWN else 0


@dataclass(frozen=True)
class IndexBands:
    """Six bands for a pollutant's means over one period. Values are in the scale's unit."""

    period: Period
    edges: tuple[float, ...]
    """The upper ones. A value on an edge takes the lower band."""
    mixing_ratio: str = ""
    """ppb or ppm, for a scale that is not in µg/m³."""
    starts_at: float = -np.inf
    """Lower values are left to the pollutant's other scale."""

    @property
    def unit(self) -> str:
        return self.mixing_ratio or "µg/m³"

    def bands(self, values: ArrayLike) -> NDArray[np.intp]:
        """From 1 to 6, and 0 for NaN or below the scale."""
        values = self.as_judged(np.asarray(values, np.float64))
        return np.where(values >= self.starts_at, np.searchsorted(self.edges[:5], values) + 1, 0)

    def as_judged(self, values: Floats) -> Floats:
        return values

    def aqi(self, value: float) -> int | None:
        return None

    def severity(self, value: float) -> float:
        """It ranks the pollutants of one index: here, by the band and how far into it the value lies."""
        edges = (0, *self.edges)
        return float(np.interp(value, edges, range(6)) if value <= edges[-1] else 4 + value / edges[-1])


@dataclass(frozen=True)
class Breakpoints(IndexBands):
    """The concentrations at `AQI_EDGES`. With fewer, the pollutant's other scale takes over at the last."""

    decimals: int = 0

    def truncated(self, values: ArrayLike) -> Floats:
        # The hair undoes the rounding error of a round trip from ppb.
        return np.asarray(np.floor(np.multiply(values, 10**self.decimals) + 1e-6) / 10**self.decimals)

    def as_judged(self, values: Floats) -> Floats:
        return self.truncated(values).clip(0, None if len(self.edges) == len(AQI_EDGES) else self.edges[-1])

    def aqi(self, value: float) -> int:
        """Past 500, the last band's line goes on."""
        judged, below = float(self.as_judged(np.asarray(value))), int(self.bands(value)) - 1
        low, least = (
            (self.edges[below - 1] + 10**-self.decimals, AQI_EDGES[below - 1] + 1) if below else (0, 0)
        )
        return floor(least + (judged - low) * (AQI_EDGES[below] - least) / (self.edges[below] - low) + 0.5)

    def severity(self, value: float) -> float:
        return self.aqi(value)


@dataclass(frozen=True, eq=False)
class Index:
    name: str
    scales: Mapping[str, tuple[IndexBands, ...]]
    """Each pollutant's main scale, then any that can raise its band."""
    sampled: Mapping[str, IndexBands]
    """For the pollutants whose daily sample gives a band, and not just a lower bound."""
    least: tuple[tuple[str, ...], ...]
    """What every station needs: one pollutant of each tuple."""
    if_high_nearby: tuple[tuple[str, ...], ...] = ()
    """What a station also needs on a day when it is in band 3 or worse at another one close by."""

    def needs(
        self, station: Station, in_use: Collection[str], usual: Collection[str], is_sampler: bool
    ) -> list[tuple[str, ...]]:
        """What a complete index takes at a station: one pollutant of each tuple.

        That is the `least` as far as it is `in_use` in the network, and whatever is `usual` here.
        A traffic station can do without ozone, and one with daily samplers alone needs only particles.
        """
        is_traffic = any(word in station.details.get("type", "").casefold() for word in _TRAFFIC_WORDS)
        least = [group for group in self.least if not (is_traffic and group == ("o3",))]
        if is_sampler and not set(PARTICLES).isdisjoint(in_use):
            least = [PARTICLES]
        needed: list[tuple[str, ...]] = [(name,) for name in usual]
        for group in least:
            choices = tuple(name for name in group if name in in_use)
            if choices and set(group).isdisjoint(usual):
                needed.append(choices)
        return sorted(needed) or [tuple(in_use)]


EUROPEAN = Index(
    "european",
    scales={
        "no2": (IndexBands("hour", (10, 25, 60, 100, 150)),),
        "o3": (IndexBands("hour", (60, 100, 120, 160, 180)),),
        "pm10": (IndexBands("hour", (15, 45, 120, 195, 270)),),
        "pm25": (IndexBands("hour", (5, 15, 50, 90, 140)),),
        "so2": (IndexBands("hour", (20, 40, 125, 190, 275)),),
    },
    # The revision has no daily bands. Each edge is the lower of its own, since the worst hour is at least
    # the mean, and of the edge that the index had for 24-hour means until then.
    sampled={
        "pm10": IndexBands("day", (15, 40, 50, 100, 150)),
        "pm25": IndexBands("day", (5, 15, 25, 50, 75)),
    },
    least=(("no2",), ("o3",), PARTICLES),
)
_US_PARTICLES = {
    "pm10": Breakpoints("day", (54, 154, 254, 354, 424, 604)),
    "pm25": Breakpoints("day", (9.0, 35.4, 55.4, 125.4, 225.4, 325.4), decimals=1),
}
US = Index(
    "us",
    scales={
        "no2": (Breakpoints("hour", (53, 100, 360, 649, 1249, 2049), "ppb"),),
        "o3": (
            Breakpoints("8h", (54, 70, 85, 105, 200), "ppb"),
            Breakpoints("hour", (0, 124, 164, 204, 404, 604), "ppb", starts_at=125),
        ),
        **{name: (scale,) for name, scale in _US_PARTICLES.items()},
        "so2": (
            Breakpoints("hour", (35, 75, 185, 304), "ppb"),
            Breakpoints("day", (0, 0, 0, 304, 604, 1004), "ppb", starts_at=305),
        ),
        "co": (Breakpoints("8h", (4.4, 9.4, 12.4, 15.4, 30.4, 50.4), "ppm", decimals=1),),
    },
    sampled=_US_PARTICLES,
    least=(("o3", *PARTICLES),),
    if_high_nearby=(("o3",), PARTICLES),
)
INDICES = {index.name: index for index in (EUROPEAN, US)}


def index_for(air: Air) -> Index:
    return INDICES[air.index or ("european" if air.standard == "eu" else "us")]
