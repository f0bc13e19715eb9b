"""The encoding of a text file that a user wrote."""

import codecs
import re
from contextlib import suppress
from functools import lru_cache

# A few words cannot tell many code pages apart, so only these compete.
_LIKELY = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp932"),
)
_WORD = re.compile(rb"[\x40-\xff]+")


def encoding_of(data: bytes) -> str:
    """The name of the codec that these bytes are likeliest to be in."""
    with suppress(UnicodeError):  # UTF-8 proves itself, which spares every command loading the library.
        if "\0" not in data.decode()[:100]:
            return "utf-8"
    return _detected(_telling_part(data))


@lru_cache(maxsize=8)  # The files of one logger have the same words.
def _detected(words: bytes) -> str:
    import chardet

    found = chardet.detect(words, include_encodings=_LIKELY)
    return codecs.lookup(found["encoding"] or "utf-8").name


def _telling_part(data: bytes) -> bytes:
    """A table's few words would be drowned by its numbers, so the library is shown those words alone."""
    if b"\0" in data[:100]:  # UTF-16 cannot be cut into words byte by byte.
        return data
    lines = b" ".join(line for line in data.splitlines() if not line.isascii())
    words = _WORD.findall(lines.replace(b"\xb5g/m\xb3", b"\xb0"))  # µg/m³ would pass for Polish.
    return b"".join(b" %s " % word for word in dict.fromkeys(words) if not word.isascii())
