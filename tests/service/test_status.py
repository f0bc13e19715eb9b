from dataclasses import replace

import pytest

from riskclass.service.status import status
from tests.support.projects import open_project


@pytest.mark.parametrize(
    ("fire", "is_a_problem"),
    [
        ({}, True),
        ({"index": "fwi", "limits": "effis"}, False),
        ({"limits": [1, 2, 3, 4]}, False),
        (None, False),
    ],
)
def test_an_old_calibration_is_a_problem_only_if_a_refit_would_change_it(tmp_path, fire, is_a_problem):
    project = open_project(tmp_path, "2024-01-01", fire={} if fire is None else fire, air={})
    if fire is None:
        project = replace(project, config=project.config.model_copy(update={"fire": None}))
    project.store.create()
    with project.store.calibrations.adding({"created": "2020-01-01T00:00:00+00:00"}):
        pass
    assert ("The calibration is over two years old." in status(project).as_json()["problems"]) == is_a_problem
