"""`riskclass map --from --to` against the last release, as whole processes."""

from datetime import date
from pathlib import Path

from harness import TODAY, Usage, network_of, report_process
from release import release_python

STATIONS = 60
FIRST, LAST = date(TODAY.year - 1, 8, 1), date(TODAY.year - 1, 8, 30)


def map_span(interpreter: Path | None = None) -> Usage:
    with network_of(STATIONS) as network:
        network.interpreter = interpreter or network.interpreter
        network.write_history(years=2)
        network.riskclass("ingest")
        network.riskclass("calibrate")
        used = network.riskclass("map", "--from", FIRST, "--to", LAST)
        assert len(list(network.folder.glob("reports/*/fire.pdf"))) == 30
    return used


if __name__ == "__main__":
    case = f"`map` of 30 days and {STATIONS} stations, against the release"
    rounds = [(map_span(), map_span(release_python())) for _ in range(2)]
    report_process(case, *map(min, zip(*rounds, strict=True)), 0.33)
