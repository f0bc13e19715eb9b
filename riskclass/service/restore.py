"""`riskclass restore`: get back readings that a correction withdrew or replaced."""

from collections import Counter
from dataclasses import replace

from riskclass.errors import InputError, listing, suggest
from riskclass.products.interface import Report
from riskclass.project import Project
from riskclass.store import withdrawn


def list_sets(project: Project) -> Report:
    sets, lines = [], []
    for name in withdrawn.set_names(project.store.root):
        counts, ends = Counter[str](), []
        for part in withdrawn.read_set(project.store.root, name):
            for series in part:
                counts[series.station] += len(series)
                ends += [str(time) for time in series.time[[0, -1]].astype("datetime64[D]")]
        sets.append({"name": name, "readings": dict(counts), "from": min(ends), "to": max(ends)})
        lines.append(f"{name}: {counts.total():,} readings of {listing(counts)}, {min(ends)} to {max(ends)}")
    advice = "`riskclass restore NAME` puts a set back." if sets else "No readings have been withdrawn."
    return Report("\n".join([*lines, advice]), {"sets": sets})


def restore(project: Project, name: str, station: str | None) -> Report:
    """Put a set back, or one station's part of it. What it replaces forms a new set."""
    store, count = project.store, 0
    if name not in (names := withdrawn.set_names(store.root)):
        advice = suggest(name, names) if names else "No readings have been withdrawn."
        raise InputError(f"There is no set '{name}'. {advice}")
    present_id = {former: each.id for each in project.stations.values() for former in each.former_ids}
    held = set()
    with store.lock("ingest"):
        for part in withdrawn.read_set(store.root, name):
            owner = present_id.get(part[0].station, part[0].station)
            held.add(owner)
            if station in (None, owner):
                given = [replace(series, station=owner) for series in part]
                change = store.write(owner, given, "replaced too")
                count += change.added + change.replaced
    store.list_withdrawn()
    if station and station not in held:
        raise InputError(f"The set {name} has no readings of '{station}'. {suggest(station, held)}")
    return Report(f"{count:,} readings restored.", {"restored": count})
