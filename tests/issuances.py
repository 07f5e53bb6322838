"""A small checklist for issuances, and invented reports for it."""

from checklists.services.versions import publish_as_given
from checklists.spec.checklist import ChecklistSpec
from reviews.services import issuances, moves
from tests import factories


def field(name, label, unit="t", **more):
    return {"name": name, "type": "number", "unit": unit, "labels": [label], **more}


def requirement(code, text, fields, *rules):
    return {
        "requirement_id": code,
        "category": code.capitalize(),
        "requirement_text": text,
        "validation_type": "structured_field",
        "fields": fields,
        "rules": list(rules),
    }


def formula(text):
    return {"kind": "formula", "formula": text}


CHECKLIST = {
    "methodology_id": "small-issuance",
    "methodology_name": "A small issuance",
    "review_kind": "issuance",
    "field_definitions": [
        field("stock", "standing stock", role="stock"),
        field("baseline", "opening baseline", previous_of="stock"),
        field("gain", "yearly gain", role="gain"),
        field("emissions", "farm emissions", role="deduction"),
        field("claimed", "claimed credits", unit="", role="credits"),
        field("buffer", "buffer contribution", unit="", role="buffer_credits"),
    ],
    "requirements": [
        requirement(
            "GAIN",
            "The gain is the change in stock.",
            ["gain", "stock", "baseline"],
            {"kind": "period"},
            formula("gain = stock - baseline"),
        ),
        requirement(
            "CREDITS",
            "The credits are the gain less emissions.",
            ["claimed", "gain", "emissions", "buffer"],
            formula("claimed = floor(gain - emissions)"),
            formula("buffer >= 0.2 * claimed"),
        ),
    ],
}


def report(year, stock, gain=None, emissions=20, claimed=None, baseline=None):
    entries = {"Monitoring year": year, "Standing stock": f"{stock} t"}
    if baseline:
        entries["Opening baseline"] = f"{baseline} t"
    if gain:
        claimed = claimed or gain - emissions
        entries |= {"Yearly gain": f"{gain} t", "Farm emissions": f"{emissions} t"}
        entries |= {"Claimed credits": claimed, "Buffer contribution": claimed // 4}
    lines = "\n\n".join(f"{label}: {value}" for label, value in entries.items())
    return f"# {'Monitoring' if gain else 'Baseline'} Report\n\n## Results\n\n{lines}\n".encode()


FIRST = {"baseline.md": report(2022, 1000), "monitoring.md": report(2023, 1120, gain=120)}


def version():
    return publish_as_given(spec=ChecklistSpec.model_validate(CHECKLIST), actor=None)


def following(after, reviewer, files, checklist):
    review = issuances.open_next_review(after=after, actor=reviewer, version=checklist)
    factories.add(review, files)
    factories.run(review)
    return review


def submit(review, reviewer):
    for row in review.rows.all():
        factories.decide(review, reviewer, row.code)
    moves.make_move(review=review, actor=reviewer, name="submit")


def approve(review, reviewer, approver, credits):
    submit(review, reviewer)
    moves.make_move(review=review, actor=approver, name="approve", credits=credits)
