"""What a caller can ask for, checked before any work is done."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from riskclass.cluster.catalog.distances import SCALES
from riskclass.cluster.catalog.methods import METHODS
from riskclass.errors import InputError, suggest

COVARIANCES = ("full", "tied", "diag", "spherical")
COORDINATES = ("principal", "standard")

Kinds = Mapping[str, str | Sequence[Any]]


@dataclass(frozen=True, eq=False)
class Options:
    """Settings of single methods. None leaves the choice to the method.

    Parameters
    ----------
    starts
        The random starts of kmeans: 100, falling to 10 at 1,000 rows.
    start
        For kmeans, fcm and gmm: centres in the table's units, or the method whose groups to refine.
    max_iterations
        300 for kmeans, 1,000 for fcm, and 500 for gmm and fanny.
    tolerance
        The change at which to stop: 0 in a centre of kmeans, 1e-5 in a membership of fcm and 1e-6 of fanny,
        and 1e-4 in the mean log-likelihood of gmm. On large tables the first two are 0.001.
    fuzziness
        The exponent of fcm and fanny: 2, or as low as 1.1 if groups would coincide.
    covariance
        For gmm: full, tied, diag or spherical. It is full up to 30 columns if the rows allow, or else diag.
    samples
        How many samples clara draws.
    radius
        For dbscan, in units of the distance: by default, the bend in the neighbours' distances.
    min_size
        The rows that make a dense region for dbscan and hdbscan: 1 % of all, and usually at least 5.

    Examples
    --------
    >>> cluster.group([1, 2, 10, 12], options=cluster.Options(start=[[0], [9]])).method
    'kmeans'
    """

    starts: int | None = None
    start: Any = None
    max_iterations: int | None = None
    tolerance: float | None = None
    fuzziness: float | None = None
    covariance: str | None = None
    samples: int = 50
    radius: float | None = None
    min_size: int | None = None

    def __post_init__(self) -> None:
        least = {"starts": 1, "max_iterations": 1, "samples": 1, "min_size": 2, "tolerance": 0}
        for name, bound in least.items():
            if (value := getattr(self, name)) is not None and not value >= bound:
                raise InputError(f"{name} must be at least {bound}, not {value}.")
        for name, bound in {"fuzziness": 1, "radius": 0}.items():
            if (value := getattr(self, name)) is not None and not value > bound:
                raise InputError(f"{name} must be above {bound}, not {value}.")
        if self.covariance is not None:
            object.__setattr__(self, "covariance", known_name(self.covariance, COVARIANCES, "covariance"))
        if isinstance(self.start, str):
            starters = [name for name, method in METHODS.items() if method.gives != "dense regions"]
            object.__setattr__(self, "start", known_name(self.start, starters, "method to start from"))

    def without_centres(self) -> "Options":
        """The options for other rows or another k, where given starting centres would not fit."""
        return self if isinstance(self.start, str) else replace(self, start=None)


@dataclass(frozen=True, eq=False)
class Measure:
    """How the distance between two rows is to be measured. `group` describes the fields."""

    distance: str | None = None
    scale: str | Mapping[str, str] | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    components: float | None = None
    coordinates: str = "principal"
    power: float = 2.0

    def __post_init__(self) -> None:
        if not 1 <= self.power <= 100:
            raise InputError(f"The Minkowski power must be from 1 to 100, not {self.power}.")
        wanted = self.components
        if wanted is not None and not (0 < wanted < 1 or (wanted >= 1 and float(wanted).is_integer())):
            raise InputError(f"components is a whole number, or a share of variance below 1; not {wanted}.")
        for name, weight in self.weights.items():
            if not 0 < weight < float("inf"):
                raise InputError(
                    f"The weight of '{name}' must be above 0, not {weight}. "
                    "To leave the column out, give it the kind 'ignore'."
                )
        object.__setattr__(self, "coordinates", known_name(self.coordinates, COORDINATES, "coordinates"))

    def for_columns(self, names: Sequence[str]) -> "Measure":
        """The same, with every scale and column known to exist and spelt as the table spells it."""
        scale = self.scale
        if isinstance(scale, Mapping):
            scale = {name: known_name(how, SCALES, "scale") for name, how in by_column(scale, names).items()}
        elif scale is not None:
            scale = known_name(scale, SCALES, "scale")
        return replace(self, scale=scale, weights=by_column(self.weights, names))


def known_name(name: object, choices: Iterable[str], what: str) -> str:
    """The choice that a name spells, whatever its case and separators."""
    choices = list(choices)
    if name in choices:
        return str(name)
    for choice in choices:
        if _bare(choice) == _bare(str(name)):
            return choice
    raise InputError(f"Unknown {what} '{name}'. {suggest(str(name), choices)}")


def by_column(given: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {known_name(name, names, "column"): value for name, value in given.items()}


def _bare(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.casefold())
