"""What ingesting one source came to."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from riskclass.errors import listing
from riskclass.store.log import Change

if TYPE_CHECKING:
    from riskclass.readings import Batch

_ABOUT_A_FILE = re.compile(r"(.+?\.\w+)(:| is | has )(.*)", re.DOTALL)
_PARTICULARS = re.compile(r"'[^']*'|`[^`]*`|[\d,]+| Did you mean.*?\?|(?<=stations:).*")


@dataclass
class Ingested:
    source: str
    change: Change = field(default_factory=Change)
    set_aside: Counter[tuple[str, str]] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    """Why the source, or a part of it, failed. What came before the failure is stored."""
    has_bad_input: bool = False
    unread: list[str] = field(default_factory=list)
    """The names of the files that were passed over, as they are about no listed station."""
    is_final: bool = True
    """False if its files may give more later without being changed."""

    def take_note_of(self, batch: "Batch") -> None:
        self.set_aside += batch.set_aside
        self.notes += [note for note in batch.notes if note not in self.notes]

    def _counts(self) -> dict[str, int]:
        return {verb: getattr(self.change, verb) for verb in ("added", "replaced", "withdrawn")}

    def as_text(self) -> str:
        done = ", ".join(f"{count:,} readings {verb}" for verb, count in self._counts().items() if count)
        lines = [f"{self.source}: {done or 'nothing new'}"]
        if count := len(self.unread):
            lines[0] += f"; {count:,} {'files were' if count > 1 else 'file was'} not read"
        lines += [
            f"  set aside: {count:,} {name} ({reason})" for (name, reason), count in self.set_aside.items()
        ]
        lines += [f"  {note}" for note in _like_ones_joined(self.notes)]
        if self.change.withdrawn:
            lines.append("  `riskclass restore` gets withdrawn readings back.")
        return "\n".join([*lines, f"  failed: {self.error}"] if self.error else lines)

    def as_json(self) -> dict[str, Any]:
        return {
            "source": self.source,
            **self._counts(),
            "set_aside": [
                {"variable": variable, "reason": reason, "count": count}
                for (variable, reason), count in sorted(self.set_aside.items())
            ],
            "unread": self.unread,
            "notes": _like_ones_joined(self.notes),
            "error": self.error,
        }


def _like_ones_joined(notes: list[str]) -> list[str]:
    """What is said of three files or more is said once."""
    alike = defaultdict(list)
    for note in notes:
        found = _ABOUT_A_FILE.fullmatch(note)
        alike[_PARTICULARS.sub("", found[3]) if found else note].append((note, found[1] if found else ""))
    joined = []
    for group in alike.values():
        others = sorted({Path(file).name for _, file in group if file != group[0][1]})
        if len(others) > 1:
            joined.append(f"{group[0][0]} Likewise {listing(others, 4)}.")
        else:
            joined += [note for note, _ in group]
    return joined
