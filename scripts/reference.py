"""Write the manual's reference pages from the code. Run it after changing a command, setting or docstring."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from riskclass import api, cluster, features
from riskclass.cli.app import app
from riskclass.config.fire import Fire
from riskclass.config.root import Config
from riskclass.config.services import Service
from riskclass.config.tables import TableFormat

DOCS = Path(__file__).resolve().parents[1] / "docs"

COMMANDS_INTRO = """\
# Commands

`riskclass COMMAND --help` explains every option. These mean the same wherever they appear:

- `--json` prints the result of any command as [one JSON document](formats.md).
- `--config FILE`, or `-c FILE`, names a config other than `riskclass.yaml`.
- `--date`, `--from` and `--to` take days, written as `2025-07-10`.
- `--scheduler ADDRESS` sends the work to a [Dask cluster](daemon.md#large-networks).

Results go to standard output, progress and logs to standard error. The exit status is 0 for success, 1 for
failure, and 2 for bad usage, config or input. It is 3 when only a source, subject or alert failed, or
`ingest` skipped files while a listed station has no measurements.
"""

CONFIG_INTRO = """\
# The config

```yaml
region: GR                      # a country code, or a vector file of areas
timezone: Europe/Athens         # a station's own `timezone` column wins
stations: stations.csv
sources:
  - {type: file, path: weather/*.csv}
fire:
  season: ["06-01", "10-31"]    # what limits are fitted on; may cross the new year
```

A config needs `fire:`, `air:` or both. Paths are relative to the file. The store goes to `data`, and the
products to `reports`. Values such as `NO`, `0123` and `15:00` need no quotes. A repeated or unknown key is
an error. A config may have 1 MB, 100,000 values and 20 levels.

Below is every key with its default. Each section links to the page that explains it.
"""

API_INTRO = """\
# Python reference

[Working from Python](python.md) has examples. `help()` on any of these gives its units and full description.
"""

COMMON_OPTIONS = {"--help", "--json", "--config"}
COMMAND_PAGES = {
    "demo": "../README.md#the-demo",
    "init": "your-data.md",
    "ingest": "your-data.md",
    "calibrate": "classes.md",
    "map": "maps.md",
    "run": "daemon.md",
    "override": "desk.md#changing-a-class",
    "release": "desk.md#reviewing-maps-before-they-go-out",
    "summary": "summaries.md",
    "trends": "summaries.md#trends",
    "groups": "station-groups.md",
    "cluster": "clustering.md",
    "verify": "verification.md",
    "export": "formats.md#exports",
    "daemon": "daemon.md",
    "status": "daemon.md#health",
    "check": "daemon.md#mending-the-store",
    "restore": "daemon.md#getting-readings-back",
}
SHARED_KEYS = {TableFormat: ("any table", "your-data.md"), Service: ("any service", "services.md")}
LEFT_TO_DATA: dict[tuple[type[BaseModel], str], str] = {
    (Fire, key): " ([it depends](classes.md#the-default))" for key in ("index", "scope")
}
"""Defaults that depend on the data and on other keys."""

PAGES = {
    "region": "maps.md",
    "stations": "your-data.md",
    "sources": "services.md",
    "sources (file)": "your-data.md",
    "exclude": "checks.md",
    "fire": "daily-values.md",
    "fire.annual_rain": "indices.md",
    "fire.fdi": "indices.md",
    "fire.fwi": "indices.md",
    "fire.gfdi": "indices.md",
    "fire.limits": "classes.md",
    "fire.scope": "classes.md",
    "fire.season": "classes.md",
    "fire.map": "maps.md",
    "fire.review": "desk.md",
    "fire.cap": "formats.md",
    "fire.records": "verification.md",
    "fire.official": "verification.md",
    "air": "air.md",
    "air.groups": "station-groups.md",
    "terrain": "terrain.md",
    "schedule": "daemon.md",
    "alerts": "daemon.md",
    "looks": "maps.md",
    "language": "maps.md",
}


def commands_page() -> str:
    rows = ["| Command | What it does | What it takes |", "|---|---|---|"]
    for name, command in typer.main.get_command(app).commands.items():
        options = [usage_of(each) for each in command.params if not COMMON_OPTIONS & set(each.opts)]
        purpose = command.help.split("\n")[0]
        rows.append(f"| [`{name}`]({COMMAND_PAGES[name]}) | {purpose} | {', '.join(options)} |")
    return "\n".join([COMMANDS_INTRO, *rows, ""])


def usage_of(parameter: Any) -> str:
    """An option's name, or what stands for an argument."""
    name = parameter.opts[0]
    return f"`{name if name.startswith('--') else name.upper()}`"


def config_page() -> str:
    lines = [
        f"- {f'[`{place}`]({page_of(place)})' if place else 'At the top'}: {keys_of(model)}"
        for place, model in sections(Config, "")
    ]
    lines += [
        f"- [{name.capitalize()}]({page}): {keys_of(base)}" for base, (name, page) in SHARED_KEYS.items()
    ]
    return "\n".join([CONFIG_INTRO, *lines, ""])


def keys_of(model: type[BaseModel]) -> str:
    """Keys that many sections inherit are listed once, unless this one gives them another default."""
    keys = spelt_keys(model)
    for base, (name, _) in SHARED_KEYS.items():
        if issubclass(model, base) and model is not base:
            keys = [*(key for key in keys if key not in spelt_keys(base)), f"and those of {name}"]
    return ", ".join(keys)


def spelt_keys(model: type[BaseModel]) -> list[str]:
    return [
        f"`{key_of(name, field)}`{LEFT_TO_DATA.get((model, name)) or default_of(field)}"
        for name, field in model.model_fields.items()
    ]


def api_page() -> str:
    methods = {name: each for name, each in vars(api.OpenProject).items() if not name.startswith("_")}
    groups = {
        "A project": {"riskclass.open": api.open}
        | {f"project.{name}": each for name, each in methods.items()}
    }
    for module in (features, cluster):
        groups[module.__name__] = {name: getattr(module, name) for name in module.__all__}
    parts = [API_INTRO]
    for title, members in groups.items():
        parts += [
            f"## {title}\n",
            *(entry(name, each) for name, each in members.items() if is_called(each)),
            "",
        ]
    return "\n".join(parts)


def is_called(member: Any) -> bool:
    """Leaves out the types of results, which their functions describe."""
    return (
        inspect.isfunction(member)
        or member is cluster.Options
        or hasattr(member, "fit")
        or member is cluster.Model
    )


def entry(name: str, member: Any) -> str:
    """The arguments that can be given by position, and the docstring's first paragraph."""
    parameters = [each for each in inspect.signature(member).parameters.values() if each.name != "self"]
    shown = [
        each.name
        for each in parameters
        if each.kind is each.POSITIONAL_OR_KEYWORD and not inspect.isclass(member)
    ]
    arguments = ", ".join(shown + ["…"] * (len(shown) < len(parameters)))
    summary = " ".join(inspect.getdoc(member).split("\n\n")[0].split())
    return f"- `{name}({arguments})` {summary}"


def sections(model: type[BaseModel], place: str) -> Iterator[tuple[str, type[BaseModel]]]:
    """The model and those inside it. One that several keys share is listed under the first."""
    yield place, model
    seen = set()
    for name, field in model.model_fields.items():
        for inner in models_in(field.annotation):
            kind = inner.model_fields.get("type")
            inner_place = f"{place}.{name}".lstrip(".") + (
                f" ({get_args(kind.annotation)[0]})" if kind else ""
            )
            if inner not in seen:
                seen.add(inner)
                yield from sections(inner, inner_place)


def models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from models_in(argument)


def key_of(name: str, field: FieldInfo) -> str:
    return field.alias or name


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return " (needed)"
    default = field.get_default(call_default_factory=True)
    if isinstance(default, tuple | list) and default and not isinstance(default[0], tuple):
        return f" (`[{', '.join(map(str, default))}]`)"
    if isinstance(default, bool):
        return f" (`{str(default).lower()}`)"
    return (
        "" if default is None or isinstance(default, BaseModel | dict | list | tuple) else f" (`{default}`)"
    )


def page_of(place: str) -> str:
    return PAGES.get(max((start for start in PAGES if place.startswith(start)), key=len, default=""), "")


GENERATED = {"commands.md": commands_page, "config.md": config_page, "api.md": api_page}

if __name__ == "__main__":
    for name, page in GENERATED.items():
        (DOCS / name).write_text(page(), encoding="utf-8")
