"""The Greek catalogue against the source, and products made in Greek."""

import html
import re
from datetime import date, timedelta
from string import Formatter

import pytest
from matplotlib.text import Text
from pypdf import PdfReader

from riskclass.config.looks import Looks
from riskclass.i18n import _, capitals, format_day, format_number, join_clauses, ngettext, speaking
from riskclass.products.air.index import EUROPEAN
from riskclass.products.air.report.site import band_levels
from riskclass.products.fire.jobs.calibrate import calibrate
from riskclass.products.fire.jobs.verify import verify
from riskclass.products.fire.report.classes import danger_classes
from riskclass.products.groups.jobs.stations import report_groups
from riskclass.products.registry import PRODUCTS
from riskclass.render.maps import marks
from riskclass.service.alerts import raise_danger_alerts, raise_failure_alert, raise_stale_alert
from riskclass.service.ingest.job import ingest
from riskclass.service.outbox import unsent
from riskclass.service.publish import publish
from riskclass.service.site import refresh_site
from riskclass.workers import spread
from scripts.update_catalogue import extracted, is_translated, stored
from tests.support.commands import riskclass
from tests.support.site import SOURCES, TODAY, project_in

NAMES = ["Αθήνα", "Θήβα", "Τρίπολη", "Πάτρα", "Λάρισα", "Ηράκλειο", "Καλαμάτα"]
CATALOGUE = stored()
MESSAGES = [message for message in CATALOGUE if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def fields(text):
    return {parts[1:] for parts in Formatter().parse(text) if parts[1] is not None}


def latin_words(texts):
    """Leaving out fields, file names and the credit for the boundaries."""
    text = re.sub(r"\{.*?\}|[\w-]+\.[a-z]{3,7}\b|Natural\s+Earth", " ", " ".join(texts))
    return set(re.findall("[a-z]{2,}", text.lower()))


def english_in(*texts):
    """Words of the English messages that no Greek one keeps, as it keeps Ward or km."""
    english = latin_words(form for message in MESSAGES for form in forms(message.id))
    kept = latin_words(form for message in MESSAGES for form in forms(message.string))
    assert any(texts)
    return latin_words(texts) & english - kept


def text_of(pdf):
    return " ".join(page.extract_text() for page in PdfReader(pdf).pages)


def test_the_catalogue_has_the_messages_of_the_source_and_no_others():
    wanted = {(message.context, message.id) for message in extracted() if message.id}
    assert {(each.context, each.id) for each in MESSAGES} == wanted, "run scripts/update_catalogue.py"
    assert not CATALOGUE.obsolete


def test_every_message_is_translated():
    assert [message.id for message in MESSAGES if not is_translated(message)] == []


def test_translations_keep_their_fields_and_plural_forms():
    for message in MESSAGES:
        assert [*map(fields, forms(message.string))] == [*map(fields, forms(message.id))], message.id


def test_no_greek_word_has_a_latin_letter_in_it():
    text = " ".join(form for message in MESSAGES for form in forms(message.string))
    assert re.findall(r"\w*(?:[a-zA-Z][Ά-ώ]|[Ά-ώ][a-zA-Z])\w*", text) == []


@pytest.mark.parametrize(("count", "noun"), [(0, "σταθμοί"), (1, "σταθμός"), (2, "σταθμοί"), (21, "σταθμοί")])
def test_only_one_is_singular(count, noun):
    with speaking("el"):
        assert ngettext("{count} station", "{count} stations", count) == "{count} " + noun


def test_dates_numbers_and_punctuation():
    def spelt():
        return format_day(date(2025, 5, 1)), format_number(12345.6, ",.1f"), join_clauses("αβ")

    with speaking("el"):
        assert spelt() == ("Πέμπτη 1 Μαΐου 2025", "12\N{NARROW NO-BREAK SPACE}345.6", "α· β")
    assert spelt() == ("Thursday 1 May 2025", "12,345.6", "α; β")


def test_greek_capitals_drop_accents_and_others_keep_them():
    assert capitals("Άσκηση Μαΐου, exercício") == "ΑΣΚΗΣΗ ΜΑΪΟΥ, EXERCÍCIO"


def test_fire_classes_and_air_bands_each_have_their_own_word_for_moderate():
    with speaking("el"):
        names = [each.name for each in danger_classes(Looks())[1:]]
        assert names == ["Χαμηλή", "Μέση", "Υψηλή", "Πολύ υψηλή", "Συναγερμός"]
        assert band_levels(EUROPEAN)[3].name == "Μέτρια"


def test_workers_speak_the_language_of_their_job():
    with speaking("el"):
        assert set(spread(_, ["Rain"] * 100, "Words")) == {"Βροχή"}


def test_english_is_noticed():
    assert {"official", "warning"} <= english_in("Αττική. This is not an official warning.")


@pytest.fixture(scope="module")
def greek(tmp_path_factory):
    """A project with everything published, and all the text that its figures were given."""
    project = project_in(
        tmp_path_factory.mktemp("greek"),
        NAMES,
        air={"min_capture": 10},
        language="el",
        sources=[SOURCES[0] | {"credit": "synthetic sample, not measurements"}, SOURCES[1]],
        looks={"watermark": "synthetic sample"},
        alerts={"to": ["json://never-sent.invalid"], "fire_class": 1, "air_index": 1},
    )
    drawn, set_text, mark = [], Text.set_text, marks.Text.__init__
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "set_text", lambda text, to: drawn.append(str(to or "")) or set_text(text, to))
        patch.setattr(
            marks.Text,
            "__init__",
            lambda text, line, *a, **k: drawn.append(line) or mark(text, line, *a, **k),
        )
        ingest(project)
        calibrate(project)
        published = publish(project)
        report_groups(project)
        verify(project)
        refresh_site(project)
    return project, published, drawn


@pytest.mark.parametrize("name", ["fire", "air", "calibration-1", "verification", "groups"])
def test_reports_hold_no_english(greek, name):
    project, _published, _drawn = greek
    text = text_of(min(project.config.reports.rglob(f"{name}.pdf")))
    assert english_in(text) == set()
    assert "ΣΥΝΘΕΤΙΚΟ" in text.replace(" ", "")


def test_maps_and_figures_hold_no_english(greek):
    _project, _published, drawn = greek
    assert english_in(*drawn) == set()
    assert {"Κίνδυνος πυρκαγιάς: Ελλάδα", "Αττική", "ΣΥΝΘΕΤΙΚΟ ΔΕΙΓΜΑ"} <= set(drawn)


@pytest.mark.parametrize("name", ["index.html", "site/2025-07.html"])
def test_the_site_holds_no_english(greek, name):
    project, _published, _drawn = greek
    page = (project.config.reports / name).read_text(encoding="utf-8")
    facts = re.findall(r'"facts":\[(.*?)\]', page)
    labels = re.findall(r'(?:title|aria-label|alt)="(.*?)"', page)
    shown = re.sub(r"<(script|style).*?</\1>|<.*?>", " ", page, flags=re.DOTALL)
    assert english_in(html.unescape(shown), *labels, *facts) == set()
    assert '<html lang="el"' in page


def test_alerts_hold_no_english(greek):
    project, published, _drawn = greek
    raise_danger_alerts(project, published)
    raise_stale_alert(project, PRODUCTS["fire"], TODAY, timedelta(hours=30))
    for (subject, day), reason in publish(project, [date(2020, 1, 1)]).missing.items():
        raise_failure_alert(project, PRODUCTS[subject], day, reason)
    alerts = unsent(project).values()
    assert len(alerts) == len(published.maps) + 3
    assert english_in(*(f"{alert.title} {alert.body}" for alert in alerts)) == set()


def test_cluster_writes_its_report_in_greek_and_prints_english(tmp_path):
    table, report = tmp_path / "τιμές.csv", tmp_path / "report.pdf"
    rows = [f"{row % 3 * 10 + row / 7},{row % 3 * 5 + row % 4},1" for row in range(12)]
    table.write_text("\n".join(["ύψος,βάρος,σταθερά", *rows]), encoding="utf-8")
    result = riskclass("cluster", table, "--method", "ward", "--report", report, "--language", "el")
    assert "12 rows were divided into 3 groups." in result.out
    assert english_in(text_of(report)) == set()
