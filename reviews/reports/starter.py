"""A Word template to start from: Assay's own layout, with placeholders in place of the text."""

from reviews.reports import word
from reviews.reports.blocks import Cell, Cover, Layout, Line, Section, Style, Table, facts_table

_COVER = {
    "Project": "{{ project }}",
    "Registry id": "{{ registry_id }}",
    "Proponent": "{{ proponent }}",
    "Crediting period": "{{ crediting_period }}",
    "Date of submission": "{{ submitted_on }}",
    "Protocol": "{{ protocol }}",
    "Methodology": "{{ methodology }}",
    "Program guide version": "{{ program_guide_version }}",
    "Reviewer": "{{ reviewer }}",
    "Approver": "{{ approver }}",
}


def starter_template(logo: bytes = b"") -> bytes:
    outcome = Line("{{ outcome }}", Style.STRONG)
    cover = Cover("{{ team }}", "{{ kind }}", "{{ project }}", outcome, facts_table(_COVER))
    conditions = [Line("{%p if conditions %}"), Line("{{ conditions }}"), Line("{%p endif %}")]
    credits = Line("Credits approved: {{ credits_approved }} of {{ credits_claimed }} claimed.")
    conditions += [Line("{%p if credits_approved %}"), credits, Line("{%p endif %}")]
    sections = [
        Section("Outcome", [outcome, *conditions, Line("{{ summary }}")], new_page=True),
        Section(
            "Required actions",
            _each("action", "required_actions", [Line("{{ action }}", Style.BULLET)], "None."),
        ),
        Section("Documents submitted", table=_documents()),
        Section("Checklist", table=_checklist()),
        Section("Issue log", _issues()),
        Section("Annex", _annex(), new_page=True),
    ]
    sections[-2].lines.append(Line("{%p if annex %}"))
    return word.draw(Layout("{{ title }}", sections, cover), logo)


def _documents() -> Table:
    row = [[Line(f"{{{{ file.{name} }}}}")] for name in ("name", "kind", "status")]
    return _repeating("file", "documents", [58, 18, 24], ["File", "Kind", "Status"], row)


def _checklist() -> Table:
    supplementary = Line("{{ r.supplementary }}", Style.NOTE, "Supplementary:")
    notes = [Line("{%p if r.supplementary %}"), supplementary, Line("{%p endif %}")]
    notes.append(Line("{{ r.comments }}"))
    row = [
        [
            Line("{{ r.id }} {{ r.category }}", Style.STRONG),
            Line("{{ r.text }}"),
            Line("Source: {{ r.source }}", Style.NOTE),
        ],
        [Line("{{ r.primary }}")],
        [
            Line("{{ r.decision }}", Style.STRONG),
            Line("{{ r.decided_by }}", Style.NOTE),
            Line("{{ r.decided_on }}", Style.NOTE),
        ],
    ]
    header = ["Requirement", "Submitted material", "Decision"]
    return _repeating("r", "requirements", [53, 29, 18], header, row, notes)


def _issues() -> Cell:
    heading = "{{ issue.number }} {{ issue.kind }}: {{ issue.state }}"
    body = [Line(heading, Style.STRONG), Line("{{ issue.thread }}")]
    replies = _each("reply", "replies", [Line("{{ reply }}")])
    return _each("issue", "issues", body, "No issue was raised.") + replies


def _annex() -> Cell:
    quote = [Line("“{{ quote.text }}”", Style.QUOTE), Line("{{ quote.place }}", Style.PLACE)]
    quotes = [Line("{{ r.id }} {{ r.category }}", Style.STRONG), *_each("quote", "r.quotes", quote)]
    return [
        *_each("r", "requirements if r.quotes", quotes),
        Line("Files", Style.STRONG),
        *_each(
            "file", "documents", [Line("{{ file.name }}"), Line("{{ file.sha256 }}", Style.HASH)]
        ),
        Line("Provenance", Style.STRONG),
        *_each("fact", "provenance", [Line("{{ fact.label }}: {{ fact.value }}")]),
        Line("{%p endif %}"),
    ]


def _each(item: str, items: str, body: Cell, otherwise: str = "") -> Cell:
    empty = [Line("{%p else %}"), Line(otherwise)] if otherwise else []
    return [Line(f"{{%p for {item} in {items} %}}"), *body, *empty, Line("{%p endfor %}")]


def _repeating(
    item: str,
    items: str,
    widths: list[int],
    header: list[str],
    row: list[Cell],
    notes: Cell | None = None,
) -> Table:
    def tag(text: str) -> list[Cell]:
        return [[Line(f"{{%tr {text} %}}")], *([] for _ in widths[1:])]

    rows = [tag(f"for {item} in {items}"), row, tag("endfor")]
    return Table(widths, header, rows, [[], notes or [], []])
