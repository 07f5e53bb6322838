"""The words around a number can change its size or its sign."""

import pytest

from checklists.spec.fields import FieldSpec
from reviews.pipeline.values.quantities import conventions_of, find_mentions
from tests.reviews.pipeline.drafting import checklist_of, finding_for


def measure(unit):
    return FieldSpec(name="size", type="number", unit=unit)


def mentions(unit, language, text):
    return find_mentions(measure(unit), text, conventions_of(text, language))


@pytest.mark.parametrize(
    ("unit", "language", "text", "expected"),
    [
        ("years", "es", "dos años y medio", [2.5]),
        ("years", "fr", "un an et demi", [1.5]),
        ("years", "en", "a year and a half", [1.5]),
        ("years", "cs", "půl roku", [0.5]),
        ("years", "cs", "třiceti pěti let", [35]),
        ("years", "en", "365 days", [1]),
        ("years", "en", "24 months, 6 months", [2, 0.5]),
        ("days", "en", "12 months", [365]),
        ("hours", "en", "1 hour 30 minutes", [1.5]),
        ("m", "en", "1 m 20 cm", [1.2]),
        ("m", "en", "2 m and 30 cm", [2, 0.3]),
        ("m", "en", "2m min.", [2]),
        ("", "en", "2 h 30 min", [2, 30]),
        ("%", "en", "two point five percent", [2.5]),
        ("%", "es", "cero coma cero cinco por ciento", [0.05]),
        ("%", "en", "half of one percent", [0.5]),
        ("%", "en", "half of the hectares", [50]),
        ("%", "en", "20 ± 2%", [20, 2]),
        ("ha", "en", "half a million hectares", [500_000]),
        ("ha", "en", "1\u2009250 ha", [1250]),
        ("ha", "es", "1,5 millones de hectáreas", [1_500_000]),
        ("ha", "es", "la media ha subido", []),
        ("ha", "cs", "1,2 tis. ha", [1200]),
        ("", "es", "dos mil millones", [2e9]),
        ("", "en", "2 billion", [2e9]),
        ("EUR", "en", "€5k", [5000]),
        ("EUR", "en", "€1.5m", [1_500_000]),
        ("EUR", "fr", "15 k€", [15_000]),
        ("thousand EUR", "en", "€1.5m", [1500]),
        ("CZK", "cs", "1 500,- Kč", [1500]),
        ("ha", "cs", "12 ha 50 a", [12.5]),
        ("ha", "fr", "12ha 05a 30ca", [12.053]),
        ("ha", "en", "of 12 ha 50 are wet", [12]),
        ("hours", "fr", "1h30", [1.5]),
        ("hours", "en", "1 h 30 min", [1.5]),
        ("°C", "en", "–18 °C", [-18]),
        ("°C", "en", "minus 5ºC", [-5]),
        ("°C", "fr", "au moins 5 °C", [5]),
    ],
)
def test_the_whole_figure_is_read(unit, language, text, expected):
    assert [found.value for found in mentions(unit, language, text)] == expected


@pytest.mark.parametrize(
    ("unit", "language", "text", "ends"),
    [
        ("ha", "en", "1.5 to 2 million ha", (1_500_000, 2_000_000)),
        ("ha", "en", "500 to 2 million ha", (500, 2_000_000)),
        ("°C", "en", "between -20 and -15 °C", (-20, -15)),
        ("°C", "en", "+2 to +8 °C", (2, 8)),
        ("%", "en", "per year 10 - 20%", (10, 20)),
        ("%", "en", "Year 1 - 20%", (None, 20)),
        ("%", "es", "Año 1 – 20 %", (None, 20)),
        ("%", "es", "entre el 10 y el 20 %", (10, 20)),
    ],
)
def test_a_range_keeps_its_lower_end(unit, language, text, ends):
    assert [(found.other_end, found.value) for found in mentions(unit, language, text)] == [ends]


@pytest.mark.parametrize(
    ("unit", "limits", "printed", "status"),
    [
        ("EUR", {"maximum": 100}, "€5k", "fail"),
        ("%", {"minimum": 10}, "half a percent", "fail"),
        ("°C", {"minimum": 2}, "-5 to 5 °C", "needs_review"),
        ("years", {"minimum": 10}, "10+ years", "pass"),
        ("years", {"maximum": 10}, "10+ years", "needs_review"),
        ("years", {"minimum": 1}, "365 days", "pass"),
        ("m", {"minimum": 5, "maximum": 20, "strict": True}, "5-30 m", "needs_review"),
    ],
)
def test_a_rule_is_applied_to_the_whole_figure(unit, limits, printed, status):
    rule = {"kind": "range", "field": "size", **limits}
    checklist = checklist_of(rule, own_fields=[measure(unit)])
    assert finding_for(checklist, f"The size is [[{printed}]].").status == status


@pytest.mark.parametrize(
    ("unit", "language", "heading", "expected"),
    [
        ("EUR", "en", "Budget (€ thousand)", 15_000),
        ("EUR", "en", "Budget (€m)", 15_000_000),
        ("EUR", "fr", "Budget (k€)", 15_000),
        ("EUR", "es", "Coste (miles de euros)", 15_000),
        ("CZK", "cs", "Náklady (tis. Kč)", 15_000),
        ("tis. Kč", "cs", "Náklady (tis. Kč)", 15),
        ("t", "en", "Waste ('000 t)", 15_000),
        ("m", "en", "Depth (m)", 15),
        ("miles", "", "Distance (miles)", 15),
        ("ppm", "en", "Lead, ppm (parts per million)", 15),
    ],
)
def test_a_scale_in_a_heading_holds_for_its_figures(unit, language, heading, expected):
    [found] = find_mentions(measure(unit), "15", conventions_of("", language), lambda _: [heading])
    assert (found.value, found.doubt) == (expected, "")
