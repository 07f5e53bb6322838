"""Limits that a requirement's words set on a date."""

import pytest

from checklists.files.notation import read_lines, typed_settings, write_line
from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.rules import DateRangeRule, NamedFigure
from reviews.pipeline.implied_rules import limit_in
from tests.reviews.pipeline.drafting import checklist_of, finding_for

START = "project_start_date"
ALLOWED = {
    ("2015-01-01", None): [
        "The project must have started on or after 1 January 2015.",
        "The project must not have started before 1 January 2015",
        "It cannot start earlier than January 2015.",
        "It mustn't start prior to the year 2015.",
        "It starts in 2015 or later.",
        "It starts after 2014.",
        "It must start after 31 December 2014, as the plan shows.",
        "El proyecto debe haber comenzado a partir del 1 de enero de 2015.",
        "La fecha de inicio no puede ser anterior al 1 de enero de 2015.",
        "La fecha debe ser igual o posterior al 1 de enero de 2015.",
        "O projeto deve ter começado em ou após 1 de janeiro de 2015.",
        "O projeto não pode ter começado antes de 2015.",
        "Le projet ne doit pas avoir commencé avant le 1er janvier 2015.",
        "La date est postérieure ou égale au 1er janvier 2015.",
        "La date n'est pas antérieure au 1er janvier 2015.",
        "Projekt nesmí začít před 1. lednem 2015.",
        "Projekt musí začít v roce 2015 nebo později.",
        "Projekt nesmie začať pred 1. januárom 2015.",
        "Projekt sa musí začať najskôr 1. januára 2015.",
    ],
    (None, "2025-06-30"): [
        "It is signed before 1 July 2025.",
        "It is signed by the owner no later than 30 June 2025.",
        "It must be signed by 30 June 2025 at the latest.",
        "It may not be signed after June 2025.",
        "Debe firmarse a más tardar el 30 de junio de 2025.",
        "Deve ser assinado o mais tardar até 30 de junho de 2025.",
        "Il doit être signé au plus tard le 30 juin 2025.",
        "Smlouva musí být podepsána nejpozději do 30. června 2025.",
        "Zmluva musí byť podpísaná nie neskôr ako 30. júna 2025.",
    ],
    ("2015-01-01", "2020-12-31"): [
        "It starts between 1 January 2015 and 31 December 2020.",
        "It starts no earlier than 2015 and no later than 2020.",
        "Debe comenzar entre el 1 de enero de 2015 y el 31 de diciembre de 2020.",
        "O projeto deve começar entre 2015 e 2020.",
        "Il doit commencer après 2014 et avant 2021.",
        "Projekt musí začít mezi lety 2015 a 2020.",
        "Projekt sa musí začať medzi 1. 1. 2015 a 31. 12. 2020.",
    ],
}


@pytest.mark.parametrize(("text", "days"), [(t, d) for d, ts in ALLOWED.items() for t in ts])
def test_a_limit_on_a_date_keeps_its_direction(text, days):
    rule = limit_in(text, BUILT_IN_FIELDS[START]).model_dump(mode="json")
    assert (rule["kind"], rule.get("earliest"), rule.get("latest")) == ("date_range", *days)


@pytest.mark.parametrize(
    "text",
    [
        "It starts on 1 January 2015.",
        "It starts in 2015.",
        "It starts in late 2015 or later.",
        "It starts at the end of June 2015 or later.",
        "It starts by spring 2015.",
        "It starts by the end of 2015.",
        "The permit is valid until 31 December 2030.",
        "It must have run since 1 January 2015.",
        "It starts before 01/02/2015.",
        "It starts before 31 February 2015.",
        "Did it start before 2015?",
        "No project may start before 2015.",
        "It need not start before 2015.",
        "It must not start until after 1 January 2015.",
        "It must start without delay after 1 January 2015.",
        "It must not start on or before 1 January 2015.",
        "It must not start between 2015 and 2020.",
        "It must not start after 2015 and before 2020.",
        "It starts between 2020 and 2015.",
        "It starts before 2015 or after 2020.",
        "It starts after 2015 and ends before 2030.",
        "It must start after 2015 and before registration.",
        "It starts at least 30 working days before 1 May 2025.",
        "It starts in the year before 1 May 2025.",
        "Projects that started before 2015 must say why.",
        "Projects that started before 2015 are not eligible.",
        "The scheme excludes projects that started before 2015.",
        "Say why if it started before 2015.",
        "Le projet ne peut commencer qu'après le 1er janvier 2015.",
        "El proyecto no puede empezar hasta después del 1 de enero de 2015.",
        "A licença deve ser válida até 31 de dezembro de 2030.",
        "Projekt nezačal před rokem 2015.",
        "Projekt sa nemusí začať pred rokom 2015.",
    ],
)
def test_a_date_whose_direction_is_not_plain_goes_to_a_person(text):
    assert isinstance(limit_in(text, BUILT_IN_FIELDS[START]), NamedFigure)


@pytest.mark.parametrize("text", ["State it as the 2019 rules ask.", "See ISO 14064:2019."])
def test_a_year_in_a_name_is_no_limit(text):
    assert limit_in(text, BUILT_IN_FIELDS[START]) is None


@pytest.mark.parametrize(
    ("day", "status"),
    [
        ("on [[1 January 2015]]", "pass"),
        ("on [[31 December 2014]]", "warning"),
        ("in [[January 2015]]", "needs_review"),
        ("before [[1 January 2015]]", "needs_review"),
        ("long ago", "needs_review"),
    ],
)
def test_only_a_date_plainly_within_the_limit_passes(day, status):
    checklist = checklist_of(fields=[START], requirement_text=ALLOWED["2015-01-01", None][0])
    assert finding_for(checklist, f"The project start date was {day}.").status == status


def test_a_limit_is_not_guessed_to_be_on_one_of_two_dates():
    fields = [START, "crediting_start_date"]
    checklist = checklist_of(fields=fields, requirement_text="It starts after 2015.")
    assert finding_for(checklist, "The start date is [[1 May 2020]].").status == "needs_review"


def test_a_stored_limit_fails_a_row_and_survives_a_sheet():
    rule = DateRangeRule(field=START, latest="2020-04-30")
    [(_, settings)] = read_lines(write_line(rule, head="kind"))
    assert DateRangeRule(**typed_settings(DateRangeRule, settings)) == rule
    finding = finding_for(checklist_of(rule.model_dump()), "The start date is [[1 May 2020]].")
    assert finding.status == "fail"
    assert "1 May 2020; a day on or before 30 April 2020 is required." in finding.message
