"""A later export from an anemometer that has seized does not replace the wind that was measured."""

from collections.abc import Callable, Iterable

import numpy as np

from riskclass.quality.windows import chains, in_spans
from riskclass.readings import HOUR, Series, joined
from riskclass.store.partition import key_of

STUCK_WIND = "wind_speed", "stuck, where other values are stored"

_ALL_DAY = 22 * HOUR
_READINGS = 7


def sparing_good_wind(
    incoming: Iterable[Series], stored: Callable[[], list[Series]]
) -> tuple[list[Series], int]:
    """A station's series less the stuck wind that would replace other values, and how much that was."""
    kept: list[Series] = []
    spared = 0
    for new in incoming:
        if new.variable == "wind_speed" and new.issued is None:
            first, last = chains(new.value[1:] == new.value[:-1], _READINGS)
            is_stuck = (new.time[last] - new.time[first]).view(np.int64) >= _ALL_DAY
            held = (*stored(), *kept) if is_stuck.any() else ()
            if earlier := [one for one in held if len(one) and key_of(one) == key_of(new)]:
                differs = abs(joined(earlier).at(new.time) - new.value) > 0
                replaces = differs & in_spans(len(new), first[is_stuck], last[is_stuck])
                new, spared = new.take(~replaces), spared + int(replaces.sum())
        kept.append(new)
    return kept, spared
