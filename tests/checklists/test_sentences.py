import pytest

from checklists.sentences import rule_sentence
from checklists.spec.parts import parse_rule
from checklists.spec.rules import NamedFigure
from checklists.templatetags.checklist_words import marked_against


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"kind": "range", "field": "leakage_percentage", "maximum": 10}, "must be at most 10%"),
        ({"kind": "range", "field": "a", "minimum": 7, "maximum": 7}, "must be exactly 7."),
        ({"kind": "range", "field": "a", "maximum": 30, "strict": True}, "be less than 30."),
        ({"kind": "pattern", "field": "lot_no", "pattern": "L.", "example": "L7"}, "the form L7"),
        ({"kind": "version", "field": "methodology_version", "current": "2"}, "must be 2"),
        ({"kind": "agreement", "field": "owner_name"}, "agree on the owner"),
        ({"kind": "date_distance", "field": "a", "other_field": "b"}, "within 120 days of the b"),
        ({"kind": "document", "any_of": ["land_title", "map"]}, "land title or map"),
        ({"kind": "document", "any_of": ["records"], "years_covered": 5}, "which covers 5 years."),
        ({"kind": "after_crediting", "field": "a", "severity": "warning"}, "is a warning"),
        ({"kind": "range", "field": "a", "maximum": 1, "unless_declared": ["nil"]}, "“nil”"),
    ],
)
def test_a_rule_reads_as_a_sentence(rule, words):
    assert words in rule_sentence(parse_rule(rule))


def test_a_limit_that_cannot_be_read_is_not_said_to_be_several():
    assert "limit is not plain, so a person compares" in rule_sentence(NamedFigure(field="a"))


def test_only_the_words_that_changed_are_marked():
    assert marked_against("Slope < 12%", "Slope < 15% here") == "Slope &lt; <mark>12</mark>%"
