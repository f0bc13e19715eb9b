"""Files that appear whole or not at all, and names that are safe to give them."""

import json
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from re import sub
from secrets import token_hex
from typing import Any

log = logging.getLogger(__name__)

DRAFT_PATTERN = ".draft-*"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path to write, with the same suffix; on success it durably becomes `path`."""
    with _replacing_all([path]) as (draft,), naming(path):
        yield draft


def write_together(contents: Mapping[Path, memoryview]) -> None:
    """Replace several files, with far fewer waits for the disk than one by one."""
    with _replacing_all(list(contents)) as drafts:
        for (path, content), draft in zip(contents.items(), drafts, strict=True):
            with naming(path), draft.open("wb") as file:
                file.write(content)
                if sys.platform == "linux":  # This sends it on its way to the disk, and does not wait.
                    file.flush()
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@contextmanager
def _replacing_all(paths: list[Path]) -> Iterator[list[Path]]:
    for folder in {path.parent for path in paths}:
        folder.mkdir(parents=True, exist_ok=True)
    drafts = {
        path: path.with_name(DRAFT_PATTERN.replace("*", f"{token_hex(4)}-{path.name}")) for path in paths
    }
    try:
        yield list(drafts.values())
        for path, draft in drafts.items():
            with naming(path), draft.open("rb+", buffering=0) as written:
                os.fsync(written.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except BaseException:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
        raise


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Have a failed write, as on a full disk, say which file it was for."""
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(path: Path, document: object, indent: int | None = None) -> None:
    write_text(path, json.dumps(document, indent=indent, ensure_ascii=False, allow_nan=False))


def read_json(path: Path) -> dict[str, Any]:
    """Nothing, if the file is missing or damaged: one bad side file must not hold back today's map."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValueError as error:
        log.warning("%s is damaged, and is left out: %s", path, error)
        return {}


def safe_name(text: str) -> str:
    """A file name for any user's text: recognisable, and distinct even where case is ignored."""
    return f"{sub(r'[^A-Za-z0-9]+', '_', text)[:40]}-{digest(text)[:8]}"


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]
