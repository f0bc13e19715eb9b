"""The first `demo` after installing against the last release's, as whole processes.

Numba's and matplotlib's caches are empty. With `--no-bytecode`, nothing has been compiled to bytecode either,
not even the standard library; pip compiles what it installs.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Usage, report_process, timed
from release import release_python

DEMO = ("-m", "riskclass", "demo")
WITHOUT_SUMMARY_AND_TRENDS = """
import pathlib
from riskclass.cli.app import tune_process; tune_process()
from riskclass.cli.demo import demo
assert not demo(pathlib.Path("riskclass-demo").absolute(), looks_back=False).ran.failures
"""


def first(*command: object) -> Usage:
    caches = ["NUMBA_CACHE_DIR", "MPLCONFIGDIR", *["PYTHONPYCACHEPREFIX"] * ("--no-bytecode" in sys.argv)]
    with TemporaryDirectory() as folder:
        used = timed(Path(folder), *command, **{name: Path(folder, name) for name in caches})
        assert Path(folder, "riskclass-demo/reports/index.html").exists()
    return used


if __name__ == "__main__":
    release = first(release_python(), *DEMO)
    same = first(sys.executable, "-c", WITHOUT_SUMMARY_AND_TRENDS)
    report_process(
        "The first `demo`, without the summary and trends, against the release", same, release, 0.6
    )
    report_process("The first `demo`, whole, against the release", first(sys.executable, *DEMO), release, 0.6)
