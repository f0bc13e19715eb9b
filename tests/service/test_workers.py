import os
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from functools import partial
from itertools import islice
from operator import attrgetter

import dask
import pytest
from distributed import Client, get_task_stream
from pypdf import PdfReader

from riskclass.blocks import MAX_THREADS
from riskclass.errors import RiskclassError, describe
from riskclass.i18n import language, speaking
from riskclass.processes import ProcessPool, helper_processes
from riskclass.products.fire.jobs import publish as fire_products
from riskclass.sample.pollution import pollution
from riskclass.sample.readings import Sample
from riskclass.sample.weather import weather
from riskclass.service.daemon.child import with_cluster
from riskclass.service.ingest.job import ingest
from riskclass.service.publish import publish
from riskclass.workers import TASKS_PER_THREAD, on_cluster, spread
from tests.support.commands import riskclass
from tests.support.dask_cluster import running
from tests.support.drawing import blank_charts
from tests.support.processes import started, wait_until
from tests.support.projects import open_project

STATIONS = "id,lat,lon\n" + "".join(f"S{at},{37.5 + at // 6 / 2},{21.5 + at % 6 / 3}\n" for at in range(24))
FILES = {"type": "file", "path": "*/S*.csv", "timezone": "UTC"}
DAYS = [date(2024, 8, day) for day in (9, 10, 11)]


def network(folder):
    folder.mkdir()
    project = open_project(
        folder,
        stations=STATIONS,
        sources=[FILES],
        air={"pollutants": ["no2", "o3"]},
    )
    stations = list(project.stations.values())
    Sample(weather, date(2023, 5, 1), DAYS[1]).write(stations, folder / "weather")
    Sample(pollution, date(2022, 6, 1), DAYS[1]).write(stations[:3], folder / "air")
    return project


def command(project, *arguments):
    return riskclass(*arguments, "-c", project.config.data.with_name("riskclass.yaml"))


def contents(folder):
    """PDF files by their text, since they carry the time at which they were set."""
    return {
        path.relative_to(folder): [page.extract_text() for page in PdfReader(path).pages[:1]]
        if path.suffix == ".pdf"
        else path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.parent.name not in {"calibration", "verification", "2024-07", "trends"}
    }


def limits(project):
    return project.store.calibrations.latest() | {"created": None}


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    project = network(tmp_path_factory.mktemp("workers") / "local")
    ingest(project)
    assert command(project, "calibrate").status == 0
    return project


@pytest.fixture(scope="module")
def cluster():
    with running(workers=2, threads=2) as cluster:
        yield cluster


def test_results_come_in_order_and_work_runs_only_a_little_ahead():
    done = []
    results = spread(lambda item: done.append(item) or item, range(1000), "Counting")
    assert list(islice(results, 5)) == [0, 1, 2, 3, 4]
    time.sleep(0.1)
    assert len(done) <= 5 + MAX_THREADS * TASKS_PER_THREAD
    assert list(results) == list(range(5, 1000))


def test_work_is_done_in_the_callers_language(cluster):
    with speaking("el"):
        assert list(spread(lambda _: language(), [1], "Here")) == ["el"]
        with on_cluster(cluster.address, []):
            assert list(spread(lambda _: language(), [1], "There")) == ["el"]


@blank_charts()
def test_a_cluster_gives_the_same_store_limits_tables_and_maps(local, cluster, tmp_path, monkeypatch):
    remote, scheduler = network(tmp_path / "remote"), ("--scheduler", cluster.address)
    assert command(remote, "ingest", *scheduler).status == 0
    assert command(remote, "calibrate", *scheduler).status == 0
    assert contents(remote.config.data / "readings") == contents(local.config.data / "readings")
    assert remote.store.log.spans() == local.store.log.spans()
    assert limits(remote) == limits(local)
    for subject in ("readings", "fire", "air"):
        table = command(local, "export", subject).out
        assert table.count("\n") > 20
        assert command(remote, "export", subject, *scheduler).out == table
    for line in ("export suspect", "summary --month 2024-07 --json", "trends --json"):
        here, there = command(local, *line.split()), command(remote, *line.split(), *scheduler)
        assert (here.status, len(here.out) > 200) == (0, True), here.err
        assert there.out.replace(str(remote.config.reports), str(local.config.reports)) == here.out
    verified = command(local, "verify", "--json").json | {"report": None}
    assert command(remote, "verify", "--json", *scheduler).json | {"report": None} == verified

    expected = publish(local, DAYS)
    monkeypatch.setattr(fire_products, "DAYS_IN_A_BLOCK", 1)
    with on_cluster(cluster.address, [remote.config.reports]):
        published = publish(remote, DAYS)
    assert [(one.subject, one.day) for one in published.maps] == [
        (subject, day) for subject in ("fire", "air") for day in DAYS[:2]
    ]
    assert published.missing == expected.missing
    assert contents(remote.config.reports) == contents(local.config.reports)


def test_a_helper_draws_the_same_maps_and_one_that_dies_is_reported(local):
    expected = publish(local, DAYS[:1])
    with helper_processes(1) as helper:
        there = helper.submit(publish, local.for_workers(), DAYS[:1]).result()
        assert [one.summary["stations"] for one in there.maps] == [
            one.summary["stations"] for one in expected.maps
        ]
        with pytest.raises(RuntimeError) as raised:
            helper.submit(os._exit, 1).result()
    assert "want of memory" in describe(raised.value)


def test_this_process_works_at_once_and_its_helpers_when_they_are_ready(local):
    with helper_processes(1) as helper, closing(ProcessPool(helper, 1, "riskclass")) as pool:
        assert pool.submit(os.getpid).result() == os.getpid()
        its_id = helper.submit(os.getpid).result()
        assert {pool.submit(os.getpid).result() for _ in range(2)} == {os.getpid(), its_id}
        opens_the_store = partial(attrgetter("store.cache"), local.for_workers())
        assert {pool.submit(opens_the_store).result() for _ in range(3)} == {local.store.cache}


def test_the_daemon_works_on_the_cluster(cluster, tmp_path):
    project, log = open_project(tmp_path, stations=STATIONS, sources=[FILES]), tmp_path / "log"
    Sample(weather, *DAYS[:2]).write([project.stations["S1"]], tmp_path / "weather")
    with Client(cluster.address, set_as_default=False) as client, get_task_stream(client) as stream:
        options = "-c", tmp_path / "riskclass.yaml", "--scheduler", cluster.address
        with started("daemon", *options, log=log) as daemon:
            wait_until(lambda: "Job ingest: done" in log.read_text(), daemon, log)
    assert stream.data
    assert {span.station for span in project.store.log.spans()} == {"S1"}


def test_a_daemons_job_is_done_here_once_the_cluster_has_gone(local, caplog):
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert with_cluster(address, lambda _: list(spread(abs, [-1], "Here")), local) == [1]
    assert "Working on this machine alone" in caplog.text


def test_a_worker_reports_a_bad_file_as_this_machine_would(cluster, tmp_path):
    project = network(tmp_path / "bad")
    (tmp_path / "bad/weather/S99.csv").write_text("station,time,temperature\nS1,yesterday,20\n")
    there, here = command(project, "ingest", "--scheduler", cluster.address), command(project, "ingest")
    assert there.status == 2
    assert there == here
    assert not (project.config.data / "readings").exists()


def test_a_worker_that_does_not_see_the_folders_does_no_work(cluster, tmp_path):
    with on_cluster(cluster.address, [tmp_path]):
        (marker,) = tmp_path.iterdir()
        moved = marker.rename(tmp_path / "elsewhere")
        with pytest.raises(RiskclassError, match="same path on every worker"):
            list(spread(abs, [1], "Nothing"))
        moved.rename(marker)


def test_a_worker_killed_while_storing_changes_nothing(local, cluster, tmp_path):
    remote = network(tmp_path / "remote")
    stored = remote.config.data / "readings"

    def kill_midway():
        while not ingesting.done() and not any(stored.glob("*")):
            time.sleep(0.001)
        cluster.kill_worker()
        return len(list(stored.glob("*")))

    with ThreadPoolExecutor() as pool:
        ingesting = pool.submit(command, remote, "ingest", "--scheduler", cluster.address)
        assert 0 < kill_midway() < len(remote.stations)
    assert ingesting.result().status == 0
    assert contents(stored) == contents(local.config.data / "readings")
    assert remote.store.log.spans() == local.store.log.spans()


def test_a_lost_scheduler_is_named():
    def stop_the_scheduler(cluster):
        with on_cluster(cluster.address, []):
            for _ in spread(time.sleep, [0.2] * 5, "Waiting"):
                cluster.scheduler.kill()

    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        running(workers=1) as cluster,
        pytest.raises(RiskclassError, match="was lost"),
    ):
        stop_the_scheduler(cluster)


def test_an_unreachable_scheduler_is_named(local):
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        result = command(local, "ingest", "--scheduler", address)
    assert result.status == 1
    assert f"No Dask scheduler could be reached at {address}" in result.err


def test_without_dask_the_extra_is_named(local, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "riskclass.dask_cluster", raising=False)
    result = command(local, "calibrate", "--scheduler", "tcp://127.0.0.1:1")
    assert result.status == 2
    assert ".[dask]" in result.err
