"""What the pipeline makes of right replies, which a loopback server builds from the answer keys.

This measures Assay's guards and rules. It says nothing of any model's accuracy.
"""

import json
import re
from collections import Counter
from datetime import date

import pytest
from babel.dates import format_date
from unicode_rbnf import FormatPurpose, RbnfEngine

from checklists.services import resolve_checklist
from tests import factories
from tests.corpus import corpus_file
from tests.model_server import quote, serving

pytestmark = [pytest.mark.django_db, pytest.mark.corpus]

GROUPS = ("english", "own-checklists", "languages")
SOUND_ROWS_PASSED = 0.97
PERCENT = r"\s?(?:%|per ?cents?|por ciento|por cento|pour cent|procent\w*)"
YEARS = r"(?: \(\w+\))?[ -](?:years?|años|anos|ans|let\w*|rok\w*)"


def spellings(number, language):
    """A number in digits, as any of the authors would print it, or in words."""
    whole, _, decimals = f"{number:,.10g}".partition(".")
    digits = whole.replace(",", r"[,. ]?") + (f"[.,]{decimals}0*" if decimals else r"(?:[.,]0+)?")
    engine = RbnfEngine.for_language(language)
    words = [*engine.format_number(number).text_by_ruleset.values()]
    if decimals == "5":
        words.append(f"{engine.format_number(int(number)).text} and a half")
    elif not decimals and language == "en":
        words += engine.format_number(number, FormatPurpose.ORDINAL).text_by_ruleset.values()
    return rf"(?<![\w.,])(?:{'|'.join([digits, *map(re.escape, words)])})(?![.,]?\d)"


def pattern_for(value, kind, language):
    """How a value of the key may be printed. No part of Assay has a hand in finding it."""
    if isinstance(value, str):
        day = date.fromisoformat(value)
        month = format_date(day, "MMMM", language)[:3]
        number, year = f"(?:0?{day.day}|{spellings(day.day, language)})", day.year
        return (
            rf"\b{number}\S* (?:\w+ ){{0,2}}{month}\S* (?:de )?{year}|{month}\S* {number}\S* {year}"
            rf"|\b0?{day.day}[./-] ?0?{day.month}[./-] ?{year}|{value}"
            rf"|\b0?{day.month}/0?{day.day}/{year}"
        )
    if kind == "years":
        spans = (rf"\S*{year}\b.{{1,30}}?\b{year + value}\b" for year in range(2020, 2040))
        return "|".join([spellings(value, language) + YEARS, f"{value * 12} months", *spans])
    return spellings(value, language) + (PERCENT if kind == "percentage" else r"(?: ?[^\s\d,.|]+)?")


class RightReplies:
    def __init__(self, case, name, default):
        self.rows, self.default = case["rows"], default
        self.language = name[:2] if name[2] == "-" else "en"
        self.plan = corpus_file(f"documents/{case['files']['plan.md']}").read_text("utf-8")
        self.title = re.search(r"(?m)^# (.*)", self.plan)[1]

    def __call__(self, request):
        reply = self.default(request)
        if request.task != "compare" and self.title in request.document:
            reply["document"] = reply["document"] | {"kind": "project_plan", "quote": self.title}
            lines = request.document.split("\n")[2:-1]
            for answer, asked in zip(reply["answers"], request.requirements, strict=True):
                if request.task == "extract" and (key := self.rows.get(asked["id"])):
                    answer |= self.answer(key, asked, lines)
        return reply

    def answer(self, key, asked, lines):
        """A defect gets the mildest reply that is right: all is shown but the last part."""
        parts = [int(number) for number in asked.get("parts", ())]
        shown = parts if key.get("sound") else parts[:-1]
        verdicts = [{"part": n, "verdict": "shown" if n in shown else "absent"} for n in parts]
        prose = [line for line in lines if not line.startswith(("#", "[", "<"))]
        quotes = list(self.values(key, asked, prose))
        if parts:
            sections = key.get("sections")
            quotes.append(quote(self.under(sections[0], lines) if sections else prose[-1]))
        return {"quotes": [each | {"parts": shown} for each in quotes], "verdicts": verdicts}

    def under(self, heading, lines):
        at = next(n for n, line in enumerate(lines) if line.lstrip("# ").endswith(heading))
        return next(line for line in lines[at + 1 :] if not line.startswith(("#", "[")))

    def values(self, key, asked, prose):
        values = {name: value for name, value in key.get("values", {}).items() if value is not None}
        for rule in asked.get("rules", ()) if key.get("sound") else ():
            # What the key leaves unsaid, and its being sound implies.
            if rule["kind"] == "date_distance":
                values[rule["other_field"]] = values[rule["field"]]
            if rule["kind"] == "version":
                line = next(line for line in prose if rule["current"] in line)
                yield quote(line, **{rule["field"]: rule["current"]})
        for name, value in values.items():
            kind = asked["fields"][name].split(";")[0].split()[0]
            printed = re.compile(pattern_for(value, kind, self.language), re.IGNORECASE)
            found = next(filter(None, map(printed.search, prose)))
            yield quote(found.string, **{name: (found[0], str(value))})


def test_right_replies_pass_the_sound_rows_and_catch_every_defect(settings):
    tally, misses = Counter(), []
    paths = [path for group in GROUPS for path in sorted(corpus_file(f"cases/{group}").iterdir())]
    with serving(settings) as server:
        default = server.reply
        for path in paths:
            case = json.loads(path.read_text("utf-8"))
            named = case["checklist"]
            named = str(corpus_file(named)) if named.endswith(".json") else named
            files = {
                n: corpus_file(f"documents/{f}").read_bytes() for n, f in case["files"].items()
            }
            server.reply = RightReplies(case, path.stem, default)
            checklist = resolve_checklist(name_or_path=named, actor=None)
            review = factories.reviewed(files=files, checklist=checklist, name=path.stem)
            for row in review.rows.filter(code__in=case["rows"]).select_related("finding"):
                key = case["rows"][row.code]
                group = "sound" if key.get("sound") else "defect"
                is_right = row.finding.status in key["accept"]
                tally[group, is_right] += 1
                if not is_right:
                    misses.append(f"{path.stem} {row.code}: {row.finding.message}")

    print(tally, *misses, sep="\n")
    assert tally["defect", True] and not tally["defect", False]
    assert tally["sound", True] >= SOUND_ROWS_PASSED * (
        tally["sound", True] + tally["sound", False]
    )
