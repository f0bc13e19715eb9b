"""A warm `riskclass map` of the Greek forest districts against a plain geopandas plot, as whole processes.

It takes the folder of the third-party data sets, by default ../shared/data.
"""

import sys
from pathlib import Path

import geopandas
from harness import YESTERDAY, network_of, report_process

STATIONS = 50
AREAS = f"reports/{YESTERDAY}/fire.geojson"
PLAIN_SCRIPT = f"""
import geopandas, matplotlib
matplotlib.use("agg")
areas = geopandas.read_file("{AREAS}")
axes = areas.plot(column="class", categorical=True, legend=True, edgecolor="black", figsize=(10, 8))
axes.figure.savefig("plain.png", dpi=200)
axes.figure.savefig("plain.pdf")
"""


def main(districts: Path, index: str | None) -> None:
    with network_of(STATIONS) as network:
        network.configure(index, region=districts)
        network.write_history(years=2)
        network.riskclass("run", "--date", YESTERDAY)
        rounds = [
            (network.riskclass("map", "--date", YESTERDAY), network.python("-c", PLAIN_SCRIPT))
            for _ in range(5)
        ]
        assert geopandas.read_file(network.folder / AREAS)["class"].count() >= 100
    ours, plain = map(min, zip(*rounds, strict=True))
    setup = f"`index: {index}`" if index else "the default index"
    report_process(
        f"`map` of 118 districts and {STATIONS} stations with {setup}, against geopandas", ours, plain, 1
    )


if __name__ == "__main__":
    data = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data"
    for index in ("fdi", None):
        main(data.resolve() / "greece" / "forest_districts.gpkg", index)
