from contextlib import chdir, suppress
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskclass.config.tables import TableFormat
from riskclass.errors import InputError
from riskclass.sources.tables import dates, delimited, numbers, open_table, read_frame, stamps
from riskclass.sources.tables.dates import with_clock

PATH = Path("table.csv")


@pytest.fixture(scope="module", autouse=True)
def in_a_scratch_folder(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("values")):
        yield


def column(cells, separator="\t", **settings):
    PATH.write_text(f"id{separator}x\n" + "".join(f"row{separator}{cell}\n" for cell in cells))
    return open_table(PATH, TableFormat(**settings)).read()["x"]


def times(cells, **settings):
    return stamps(column(cells, **settings)).utc_if_known.view("datetime64[s]").tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "2"], [1.234, 2]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1.234,5", "1 234,5", "1\u202f234"], [1234.5, 1234.5, 1234]),
        (["−3.5", "+4", "45 %", "1e3", ".5"], [-3.5, 4, 45, 1000, 0.5]),
        (["NA", "-", "No data", "#N/A", "1"], [np.nan] * 4 + [1]),
    ],
)
def test_numbers(cells, expected):
    np.testing.assert_equal(numbers(column(cells, encoding="utf-8")), expected)


def test_a_comma_that_may_be_either_mark_is_asked_about():
    with pytest.raises(InputError, match=r"line 2, column 'x'.*'1,234'.*`decimal: comma`"):
        numbers(column(["1,234"]))
    assert numbers(column(["1,234"], decimal="point")).tolist() == [1234]
    assert numbers(column(["37,936"], separator=";")).tolist() == [37.936]


def test_own_codes_for_no_value():
    np.testing.assert_equal(numbers(column(["-1.0", "m", "3"], missing=["M", "-1"])), [np.nan, np.nan, 3])


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=8),
    st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", " "), (".", "'")]),
)
def test_any_number_comes_back(hundredths, marks):
    cells = [f"{n / 100:,.2f}".translate({ord("."): marks[0], ord(","): marks[1]}) for n in hundredths]
    assert numbers(column(cells)).tolist() == [n / 100 for n in hundredths]


@given(
    st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2060, 1, 1)), max_size=8),
    st.sampled_from(
        [
            "%Y-%m-%d %H:%M",
            "%Y-%m-%dT%H:%M:00.000Z",
            "%Y/%m/%d %H:%M:00",
            "%d/%m/%Y %H:%M",
            "%m/%d/%y %I:%M %p",
            "%d.%m.%Y, %H:%M",
            "%d-%b-%Y %H:%M",
            "%A, %B %d, %Y %H:%M",
            "%Y%m%d%H%M",
            "%Y%m%dT%H%M00",
        ]
    ),
)
def test_any_time_comes_back(moments, pattern):
    moments = [moment.replace(second=0, microsecond=0) for moment in [*moments, datetime(2024, 7, 23)]]
    assert times([f"{moment:{pattern}}" for moment in moments]) == moments


@pytest.mark.parametrize(
    "cell",
    [
        "2024-07-23 18:00+03:00",
        "2024-07-23 10:30:00 -0430",
        "23 Ιουλίου 2024 3:00 μ.μ.",
        "45496.625",
        "1721746800",
        "1721746800000",
        "2024072315",
    ],
)
def test_other_spellings_of_a_time(cell):
    assert times([cell]) == [datetime(2024, 7, 23, 15)]


def test_a_day_ends_at_24():
    assert times(["2024-12-31 24:00"]) == [datetime(2025, 1, 1)]


def test_a_date_is_the_one_written():
    assert dates(column(["2024-07-23 01:00+03:00"])).astype(str).tolist() == ["2024-07-23"]


def test_day_and_month_are_never_guessed():
    with pytest.raises(InputError, match=r"line 3.*'01/02/2024'.*date_order"):
        times(["01/01/2024", "01/02/2024"])
    assert times(["01/02/2024"], date_order="month-first") == [datetime(2024, 1, 2)]


def test_a_late_date_settles_the_order(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 16)
    path = tmp_path / "table.csv"
    path.write_text("day,x\n" + "".join(f"02/{day:02}/2024,1\n" for day in range(1, 14)))
    assert str(dates(next(open_table(path).chunks(["day"]))["day"])[0]) == "2024-02-01"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["13/01/2024", "01/13/2024"], "line 3.*read day-first"),
        (["2024-02-30"], "'2024-02-30' is not a date"),
        (["0024-02-03"], "is not a date"),
        (["2024-02-03 25:00"], "not a time of day"),
        (["2024-02-03 10:00Z", "2024-02-03 11:00"], "line 3.*no offset"),
    ],
)
def test_faulty_times_are_named(cells, message):
    with pytest.raises(InputError, match=message):
        times(cells)


@given(st.lists(st.text("0123456789-/:., TZ+eaμ²٣", max_size=22), min_size=1, max_size=4))
def test_odd_cells_give_values_or_a_message(cells):
    for parse in (numbers, dates):
        with suppress(InputError):
            values = column(cells)
            assert len(parse(values)) == len(values)


@given(st.text('ab1.,;"\t\n\r #é', max_size=60))
def test_odd_files_give_a_table_or_a_message(text):
    PATH.write_bytes(text.encode())
    with suppress(InputError):
        assert len(read_frame(PATH)) <= len(text.splitlines())


@pytest.mark.parametrize("code", ["INF", "1e20", "+999.5"])
def test_any_number_can_be_a_code_for_missing(code):
    np.testing.assert_array_equal(numbers(column(["1", code], missing=[code])), [1, np.nan])


def test_days_in_a_row_may_begin_with_a_short_year():
    assert times(["24-07-01", "24-07-02", "24-07-03"]) == [datetime(2024, 7, day) for day in (1, 2, 3)]
    assert times(["24-07-01", "25-07-01", "26-07-01"]) == [datetime(2001, 7, day) for day in (24, 25, 26)]


def test_the_last_rows_of_a_file_are_timed_as_the_first():
    PATH.write_text("day,clock,moment\n2024-07-01,2350,45474.5\n2024-07-02,10,45475\n")
    rows = open_table(PATH).read()
    for row in (0, 1):
        part = rows.take(np.arange(2) == row)
        joined, moment = with_clock(stamps(part["day"]), part["clock"]), stamps(part["moment"])
    assert joined.ticks.view("datetime64[s]").tolist() == [datetime(2024, 7, 2, 0, 10)]
    assert moment.has_clock
