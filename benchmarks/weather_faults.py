"""Seeded faults in the Athens, French and Australian weather, and what is set aside of the untouched records.

It takes the folder of the third-party data sets, by default ../shared/data, and then the trials to run.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support import weather_records
from tests.support.weather_faults import FAULTS, RAIN_FAULTS, Trial, as_daily_table, daily_values, set_aside

# The record, the index, the faults and the seeds. No threshold was chosen on these seeds.
TRIALS = {
    "Athens": (weather_records.athens, "fdi", FAULTS, range(5000, 5200)),
    "Athens, model": (weather_records.athens_with_a_model, "fdi", FAULTS, range(5000, 5060)),
    "Athens, daily": (weather_records.athens, "fdi", FAULTS, range(5000, 5100)),
    "France": (weather_records.france, "fdi", FAULTS, range(5000, 5010)),
    "Australia": (weather_records.australia, "fdi", FAULTS, range(5000, 5004)),
    "France, FWI": (weather_records.france, "fwi", RAIN_FAULTS, range(5000, 5010)),
    "Australia, FFDI": (weather_records.australia, "ffdi", RAIN_FAULTS, range(5000, 5001)),
}


def untouched(name: str, trial: Trial, data: Path) -> None:
    series = trial.stored(trial.series)
    values, project = daily_values(trial.folder / "checked", series, trial.settings, checked=True)
    readings = sum(len(one) for one in series if one.source == weather_records.SOURCE)
    aside = set_aside(project, series)
    print(f"{name}, untouched: {aside.sum()} of {readings} readings set aside ({aside.sum() / readings:.3%})")
    for (station, variable), count in aside[aside > 0].nlargest(5).items():
        print(f"  {station} {variable}: {count}")
    truth = trial.class_of(trial.truth)
    moves = trial.class_of(values).reindex(truth.index) - truth
    print(f"  {(moves > 0).mean():.2%} of its days rise in class, and {(moves < 0).mean():.2%} fall")
    worst = truth.index[truth == truth.max()]
    stay, kept = (moves[worst] == 0).sum(), (values[worst] == trial.truth[worst]).sum()
    print(f"  {stay} of its {len(worst)} class 5 days stay so, and {kept} keep their very value")
    if name == "Australia":
        driest = weather_records.driest_australian_days(data)
        print(f"  as do {(values[driest] == trial.truth[driest]).sum()} of its {len(driest)} driest days")


def main(data: Path, names: list[str]) -> None:
    columns = {}
    for name in names or TRIALS:
        read, index, faults, seeds = TRIALS[name]
        series, settings = read(data)
        stored = as_daily_table if name.endswith("daily") else list
        with TemporaryDirectory() as folder:
            trial = Trial(Path(folder), series, settings | {"fire": {"index": index}}, faults, stored)
            untouched(name, trial, data)
            days = pd.concat(map(trial.run, seeds))
        groups = {kind: days[days.kind == kind] for kind in faults} | {"all": days}
        columns[name] = {
            kind: f"{one.mended.mean():.1%} of {len(one)}" for kind, one in groups.items() if len(one)
        }
    print("\nDays moved by two classes or more that end within one class of the truth, or blank")
    table = pd.DataFrame(columns, index=[*FAULTS, *RAIN_FAULTS, "all"]).dropna(how="all")
    print(table.to_string(na_rep="-"))


if __name__ == "__main__":
    data = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[2] / "shared" / "data"
    if (data / "australia").is_dir():
        main(data, sys.argv[2:])
    else:
        print(f"Skipped: there are no weather records in {data}.")
