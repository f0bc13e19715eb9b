import numpy as np
import pandas as pd
import pytest

from riskclass.products.fire.daily.coverage import afternoon_cover


@pytest.mark.parametrize("days", [1, 2, 7, 40, 61, 62, 400])
@pytest.mark.parametrize("seed", range(5))
def test_the_usual_rate_is_the_rolling_median_of_the_days_with_an_afternoon(days, seed):
    rng = np.random.default_rng(seed)
    hours = rng.choice(7, days, p=rng.dirichlet(np.ones(7))).astype(np.int8)
    hours[-1] = max(hours[-1], 1)
    reported = pd.Series(hours)[hours > 0]
    medians = reported.rolling(min(61, len(reported))).quantile(0.5, interpolation="higher")
    usual = medians.reindex(range(days)).ffill().bfill().to_numpy()

    rows = {"afternoon_hours": hours, "morning_hours": np.zeros(days), "from_daily": np.zeros(days, bool)}
    is_covered, is_read_once = afternoon_cover(rows)

    assert is_covered.tolist() == (hours >= 0.75 * usual).tolist()
    assert is_read_once.tolist() == (usual == 1).tolist()
