"""Bring the Greek catalogue into line with the source, and list what is left to translate.

Run it after adding or rewording a message. A reworded message keeps its old Greek, marked `fuzzy`, until you
correct it and delete that mark. Write whole sentences with named fields; names and dates arrive in the
nominative. There is nothing to compile.
"""

import sys
from pathlib import Path

from babel.messages import Catalog, Message, pofile
from babel.messages.extract import extract_from_dir

PACKAGE = Path(__file__).parents[1] / "riskclass"
CATALOGUE = PACKAGE / "locale" / "el.po"
HEADER = """\
# Greek for the maps, reports, site and alerts of riskclass.
# Translated by a language model, and not reviewed by a native speaker.
# scripts/update_catalogue.py says how to change it."""
EXTRACTORS = [("**.py", "python"), ("**.html", "jinja2")]


def extracted() -> Catalog:
    template = Catalog()
    for _file, _line, text, _comments, context in extract_from_dir(
        PACKAGE, EXTRACTORS, {"**.html": {"silent": "false"}}
    ):
        template.add(text, context=context)
    return template


def stored() -> Catalog:
    with CATALOGUE.open("rb") as source:
        return pofile.read_po(source)


def is_translated(message: Message) -> bool:
    forms = [message.string] if isinstance(message.string, str) else message.string
    return bool(forms and all(forms)) and not message.fuzzy


def main() -> int:
    catalogue = stored()
    catalogue.header_comment = HEADER
    # A reworded message gets its old translation, marked fuzzy, to start from.
    catalogue.update(extracted(), update_creation_date=False)
    for message in catalogue:
        # Babel takes "5 % of" for a printf field. The tests check the fields in braces.
        message.flags &= {"fuzzy"}
    with CATALOGUE.open("wb") as target:
        pofile.write_po(target, catalogue, width=0, no_location=True, sort_output=True, ignore_obsolete=True)
    left = [message.id for message in catalogue if message.id and not is_translated(message)]
    print(*left, f"{len(left)} of {len(catalogue)} messages are left to translate.", sep="\n")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
