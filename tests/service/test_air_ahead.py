from datetime import UTC, datetime

import numpy as np
import pytest

from riskclass.config.loader import load
from riskclass.project import Project
from riskclass.service.daily_maps import make_daily_maps
from tests.support.air import project_with, series


@pytest.mark.usefixtures("undrawn")
@pytest.mark.parametrize("is_daemon", [False, True])
def test_a_project_without_fire_maps_the_air_of_the_days_ahead(tmp_path, is_daemon):
    forecast = series(np.arange(120) % 20 + 10, source="model", issued=np.datetime64("2023-01-01", "s"))
    clock = project_with(tmp_path, [forecast], now=datetime(2023, 1, 1, 9, tzinfo=UTC)).clock
    config = tmp_path / "riskclass.yaml"
    config.write_text(config.read_text().replace("kind: model", "kind: forecast"))
    made = make_daily_maps(Project(load(config), clock), will_return=is_daemon)
    assert (made.error, [one.day.day for one in made.published.maps]) == (None, [1, 2, 3, 4])
