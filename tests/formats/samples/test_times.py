from datetime import timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlsym
from dlsym.core.data.times import DAY, Scale, Time, time_between
from dlsym.core.errors import InputError
from dlsym.formats.cells.times import parse_time
from tests.formats.contents import contents, written


def read(cells, **options):
    _, values = contents({"v": cells}, [0] * len(cells), keep="all", **options)[0]["v"]
    return [value if value is None else repr(value) for value in values]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2024-01-31", "2024/2/1", "NaT"], ["2024-01-31", "2024-02-01", None]),
        (["31.01.2024", "01.02.2024 9:05"], ["2024-01-31", "2024-02-01T09:05:00"]),
        (["1/31/2024 12:30 AM", "2/1/2024 12:30:05 pm"], ["2024-01-31T00:30:00", "2024-02-01T12:30:05"]),
        (["1 Feb 2024", "March 2, 2024", "03-Sep-2024"], ["2024-02-01", "2024-03-02", "2024-09-03"]),
        (["2024-03-31T01:30+01:00", "2024-03-31 00:30:00 UTC"], ["2024-03-31T00:30:00Z"] * 2),
        (["2024-01", "2023-12", "NA"], ["2024-01-01", "2023-12-01", None]),
        (pd.Series(["2024-01", None], dtype="period[M]"), ["2024-01-01", None]),
        (pd.Series(["2024-01-31"], dtype="period[D]"), ["2024-01-31"]),
        (["9:30", "9:30 pm"], ["09:30:00", "21:30:00"]),
        (["0:30:00", "26:00:00", "-1 days +23:00:00", "PT1.5S"], ["30m", "1d2h", "-1h", "1.5s"]),
        ([timedelta(hours=2), None], ["2h", None]),
        (np.array([90, "NaT"], "m8[m]"), ["1h30m", None]),
        (
            pd.Series(pd.to_datetime(["2024-07-01 12:00"])).dt.tz_localize("Europe/Paris"),
            ["2024-07-01T10:00:00Z"],
        ),
    ],
)
def test_times_as_they_are_written(cells, expected):
    assert read(cells) == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["5m", "10m"],
        ["1.2.10", "1.10.11"],
        ["59:30", "1:02:03"],
        ["2:1", "16:10"],
        ["P1M", "P2M"],
        ["4711-01", "4711-02"],
        ["2011-12", "2012-13"],
    ],
)
def test_what_only_resembles_a_time_is_text(cells):
    assert read(cells) == list(map(repr, cells))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2024", "03/04/2024"], "row 0.*--dates"),
        (["31/01/24", "13/02/24"], "row 0.*--dates"),
        (["31/01/2024", "01/31/2024"], "row 1.*month first"),
        (["2024-01-01 09:00", "2024-01-02 09:00", "2024-01-03 09:00Z"], "row 2.*without a time zone"),
        ([f"2024-01-{day}" for day in range(20, 33)], "row 12.*stands among dates"),
    ],
)
def test_unclear_dates_are_refused(cells, cause):
    with pytest.raises(InputError, match=cause):
        read(cells)
    assert read(cells, categorical="v") == list(map(repr, cells))


@pytest.mark.parametrize("years", [range(2005, 2012), range(1999, 2013)])
def test_seasons_are_not_months(years):
    seasons = [f"{year}-{(year + 1) % 100:02}" for year in years]
    assert read(seasons) == list(map(repr, seasons))


def test_the_hour_that_repeats_when_clocks_go_back_is_two_hours():
    instants = ["2024-10-27T00:30:00Z", "2024-10-27T01:30:00Z"]
    local = pd.Series(pd.to_datetime(instants)).dt.tz_convert("Europe/Paris")
    for cells in (local, pl.from_pandas(local), list(local.dt.to_pydatetime())):
        assert read(cells) == instants


def test_a_stated_order_is_saved(cli, tmp_path):
    path, model = written(tmp_path, "v,y\n01/02/24,a\n02/01/24,b\n03/01/24,b\n"), tmp_path / "m.json"
    assert cli("shortest", path, "--dates", "dmy", "--jobs", "1", "--save", model).status == 0
    assert dlsym.predict(model, {"v": ["05/01/2024", "01/05/2024", "2024-01-05"]}).tolist() == list("bab")
    assert dlsym.predict(model, {"v": ["01/05/2024"]}, dates="mdy").tolist() == ["b"]
    with pytest.raises(InputError, match="in the order dmy"):
        dlsym.predict(model, {"v": ["01/31/2024"]})


@pytest.mark.parametrize("options", [{}, {"bins": 2}, {"penalty": 0.01}])
def test_dates_are_ordered_and_print_as_dates(tmp_path, options):
    table = {"day": [f"2024-01-{day:02}" for day in range(1, 13)], "y": ["old"] * 6 + ["new"] * 6}
    answer = dlsym.shortest(table, jobs=1, **options)
    assert str(answer.decision_list) in (
        "if day <= 2024-01-06 then old else new",
        "if day > 2024-01-06 then new else old",
    )
    assert dlsym.load(str(answer)) == answer.decision_list and dlsym.check(answer, table)
    for target in ("python", "sql", "svg"):
        assert "2024-01-06" in dlsym.export(answer, target)
    assert r"\texttt{2024-{}01-{}06}" in dlsym.export(answer, "latex")
    why = dlsym.explain(answer, table, 0)
    assert (why.reason, why.change) == ({"day": "2024-01-01"}, {"day": "2024-01-07"})
    why.save_certificate(tmp_path / "proof.json")
    assert "with day = 2024-01-07" in dlsym.check(tmp_path / "proof.json").claim


TIMES = st.integers(-(2**52), 2**52) | st.integers(-(10**4), 10**4).map(DAY.__mul__) | st.integers(0, DAY - 1)


@given(TIMES, TIMES, st.sampled_from([Scale.DATE, Scale.INSTANT, Scale.DURATION]))
def test_a_threshold_separates_two_times_and_reads_back(low, high, scale):
    low, high = min(low, high), max(low, high) + DAY * (low == high)
    cut = time_between(low, high, scale)
    again = dlsym.load(f"if t > {cut!r} then 1 else 0").atoms[0].value
    assert low <= cut < high and (again, again.scale) == (cut, scale)


def test_a_column_has_one_scale():
    assert repr(parse_time("09:30")) == repr(Time(34_200e6, Scale.CLOCK)) == "09:30:00"
    with pytest.raises(InputError, match="both as date and as number"):
        dlsym.load("if t > 2024-01-01 then 1 elif t > 5 then 2 else 0")
    with pytest.raises(InputError, match="used both as"):
        dlsym.equivalent("t > 1970-01-02", "t > 5")
