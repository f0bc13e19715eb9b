import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskclass.config.loader import load
from riskclass.errors import ConfigError
from tests.support.projects import write_config

VALID = """\
region: NO
timezone: Europe/Oslo
stations: stations.csv
sources:
  - type: file
    path: weather/*.csv
    station: 0123
fire:
  index: FDI
  season: [10-01, 3-31]
"""


def loaded(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "riskclass.yaml"
    path.write_bytes(text.encode(encoding))
    return load(path)


def test_scalars_stay_text_and_paths_are_beside_the_file(tmp_path):
    config = loaded(tmp_path, VALID + "air:\n")
    assert config.sources[0].station == "0123"
    assert (config.fire.index, config.fire.season) == ("fdi", ("10-01", "03-31"))
    assert config.data == tmp_path / "data"
    assert config.air is not None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1253"])
def test_greek_text_survives_the_way_the_file_was_saved(tmp_path, encoding):
    title = "Χάρτης κινδύνου πυρκαγιάς για την Αττική"
    text = f"{VALID}looks:\n  title: {title}\n".replace("\n", "\r\n")
    assert loaded(tmp_path, text, encoding).looks.title == title


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("season", "seasons", r"line 10, fire.seasons: unknown key 'seasons'. Did you mean 'season'\?"),
        ("fire:", "timezone: UTC\nfire:", "line 8: 'timezone' is already set on line 2"),
        ("Europe/Oslo", "Europe/Olso", r"line 2, timezone: .* Did you mean 'Europe/Oslo'\?"),
        ("FDI", "fwii", r"line 9, fire.index: .* Did you mean 'fwi'\?"),
        ("3-31", "31-03", "'31-03' is not a month and day"),
        ("timezone: Europe/Oslo\n", "", "'timezone' is missing"),
        ("    path: weather/*.csv\n", "", r"line 5, sources\[1\]: 'path' is missing"),
        ("type: file", "type: files", r"line 5, sources\[1\].* Did you mean 'file'\?"),
        ("  index", "\tindex", "line 9: this is not valid YAML"),
        ("index: FDI", "forecast_days: many", "fire.forecast_days: .*integer.*found 'many'"),
        (VALID[VALID.index("fire") :], "", "nothing to publish"),
        (VALID, "", "holds no settings"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(ConfigError, match=message):
        loaded(tmp_path, VALID.replace(old, new))


@pytest.mark.parametrize(
    "text",
    [
        "a: " + "[" * 50_000,
        "a: &a [*a]",
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
        "# " + "x" * 1_000_000,
    ],
    ids=["deep", "endless", "exploding", "large"],
)
def test_input_past_the_limits_is_refused(tmp_path, text):
    with pytest.raises(ConfigError, match=r"nests over|too large"):
        loaded(tmp_path, text)


@given(st.integers(0, len(VALID)), st.integers(0, 12), st.text("ab1:-[]{}&*!'\"#\n ,?|", max_size=6))
def test_any_slip_of_the_keyboard_gives_a_config_or_a_config_error(tmp_path_factory, at, cut, typed):
    with contextlib.suppress(ConfigError):
        assert loaded(tmp_path_factory.mktemp("config"), VALID[:at] + typed + VALID[at + cut :]).sources


def test_no_break_spaces_are_spaces(tmp_path):
    path = write_config(tmp_path)
    clean = load(path)
    path.write_text(path.read_text().replace(" ", "\xa0"), encoding="utf-8")
    assert load(path) == clean


def test_a_list_may_be_left_bare_and_an_index_named_in_any_case(tmp_path):
    config = loaded(tmp_path, VALID.replace("FDI", "FDI_drought") + "exclude:\ndata: ~weather/data\n")
    assert (config.exclude, config.fire.scope, config.data) == ([], "adjusted", tmp_path / "~weather/data")
    with pytest.raises(ConfigError, match="with no zone"):
        loaded(tmp_path, VALID + "schedule: {deadline: '12:30Z'}\n")
