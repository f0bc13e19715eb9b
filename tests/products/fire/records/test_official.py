import numpy as np
import pytest
from PIL import Image

from riskclass.products.fire.jobs.records import official_record
from tests.support.commands import riskclass
from tests.support.projects import open_project, write_config

TWO = "id,lat,lon,district\nLGAV,37.94,23.94,67\nLGEL,38.06,23.56,67\nLGIR,35.33,25.18,\n"
DAYS = np.array(["2020-07-01", "2020-07-02"], "datetime64[D]")


def read(folder, lines, settings=None, **config):
    (folder / "official.csv").write_text("\n".join(lines))
    project = open_project(folder, fire={"official": {"path": "official.csv"} | (settings or {})}, **config)
    return official_record(project, list(project.stations.values()))


def listed(folder, **official):
    return riskclass("verify", "--list-official", "-c", write_config(folder, fire={"official": official}))


def test_every_station_of_an_area_takes_its_class(tmp_path):
    lines = ["day,district,level", "2020-07-01,67,4", "2020-07-01,3,1", "2020-07-02,67,"]
    record = read(tmp_path, lines, {"columns": {"area": "district", "class": "level"}}, stations=TWO)
    assert record.on(DAYS).tolist() == [[4, 0], [4, 0], [0, 0]]
    assert "Stations with no official class: LGIR." in map(str, record.notes)


def test_a_column_that_the_station_list_has_too_is_the_area(tmp_path):
    lines = ["date,district,class", "2020-07-01,67,4", "2020-07-01,3,1"]
    assert read(tmp_path, lines, stations=TWO).on(DAYS).tolist() == [[4, 0], [4, 0], [0, 0]]


def test_a_lone_station_needs_no_place_but_several_districts_need_a_filter(tmp_path):
    lines = ["date,district,class", "2020-07-02,67,4", "2020-07-02,3,1"]
    assert read(tmp_path, lines, {"where": {"district": "67"}}).on(DAYS).tolist() == [[0, 4]]
    with pytest.raises(ValueError, match=r"both class 4 and class 1 on 2020-07-02.*where"):
        read(tmp_path, lines)


@pytest.mark.parametrize("cell", ["0", "6", "2.5"])
def test_a_class_outside_the_five_is_refused(tmp_path, cell):
    with pytest.raises(ValueError, match=r"line 3.*not a class from 1 to 5"):
        read(tmp_path, ["date,class", "2020-07-01,1", f"2020-07-02,{cell}"])


def test_maps_that_cannot_be_read_are_reported_and_no_colour_is_rounded(tmp_path, caplog):
    maps = tmp_path / "maps"
    maps.mkdir()
    colours = {"200701.jpg": "#feae00", "map_2020-07-02.png": "#ffd700", "20200703.GIF": "#a7c8ee"}
    for name, colour in (colours | {"legend.png": "#ffff00"}).items():
        Image.new("RGB", (40, 30), colour).save(maps / name)
    Image.new("RGB", (80, 40), "#fa0200").save(maps / "200704.png")
    (maps / "200705.jpg").write_text("<html>Not found</html>")
    result = listed(tmp_path, path="maps", points={"LGAV": [20, 10]})
    assert result.out == "date,area,class\n2020-07-01,LGAV,4\n2020-07-03,LGAV,2\n"
    for words in (
        "#ffd700 at LGAV matches no class",
        "legend.png has no date",
        "200704.png differs in shape from the maps of 40 by 30",
        "200705.jpg cannot",
    ):
        assert words in caplog.text
    own = ["#ffffff", "#eeeeee", "#ffd700", "#111111", "#000000"]
    assert listed(tmp_path, path="maps", points={"A": [5, 5]}, colours=own).out.endswith(
        "class\n2020-07-02,A,3\n"
    )
    assert "outside the maps" in listed(tmp_path, path="maps", points={"LGAV": [10, 35]}).err
    assert "points:" in listed(tmp_path, path="maps").err


def test_the_published_maps_give_the_classes_of_serres_and_lavrio(tmp_path, shared_data):
    points = {"Serres": [565, 292], "Lavrio": [600, 832]}
    result = listed(tmp_path, path=str(shared_data / "greece" / "official_maps"), points=points)
    days = ["2023-07-18", "2023-08-22", "2024-08-11", "2025-08-09"]
    classes = {"Lavrio": [4, 5, 5, 5], "Serres": [2, 3, 2, 2]}
    assert result.out.splitlines()[1:] == [
        f"{day},{name},{number}" for name in classes for day, number in zip(days, classes[name], strict=True)
    ]


@pytest.mark.parametrize(("small", "settings"), [(1, {}), (3, {}), (4, {"size": [1384, 1453]})])
def test_points_are_scaled_to_the_smaller_maps_of_earlier_years(tmp_path, shared_data, small, settings):
    published = shared_data / "greece" / "official_maps"
    (tmp_path / "maps").mkdir()
    for at, path in enumerate(sorted(published.iterdir())):
        with Image.open(path) as image:
            (image.resize((830, 872)) if at < small else image).save(tmp_path / "maps" / path.name)
    points = {"Serres": [565, 292], "Lavrio": [600, 832]}
    expected = listed(tmp_path, path=str(published), points=points).out
    assert listed(tmp_path, path="maps", points=points, **settings).out == expected
