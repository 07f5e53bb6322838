"""Whether the declared parties are the owners on each land title."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checklists.spec.checklist import Pack
from checklists.spec.fields import FieldRole
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import AgreementRule
from reviews.pipeline.evidence import Citation, Value
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.validation import names
from reviews.pipeline.validation.case import Case, Stated
from reviews.pipeline.validation.names import Likeness
from reviews.pipeline.validation.outcome import IN_DOUBT, NOT_FOUND, Lack, Outcome, broken
from reviews.pipeline.validation.wording import listed
from reviews.pipeline.values.dates import spell
from reviews.pipeline.values.options import options_of


@dataclass(frozen=True, slots=True)
class _Title:
    name: str  # "title AB1234", or the file's name.
    owners: list[Stated]
    unread: bool

    def likeness(self, declared: Sequence[Stated]) -> Likeness:
        return max(
            (_likeness(owner.value, party.value) for owner in self.owners for party in declared),
            default=Likeness.DIFFERENT,
        )

    def is_at(self, declared: Sequence[Stated]) -> bool:
        """Whether an owner's address is the farm that the plan gives as the owner."""
        farms = [str(party.value.value).casefold().removesuffix("s") for party in declared]
        return any(
            f"of {farm}" in owner.value.address.casefold()
            for owner in self.owners
            for farm in farms
        )


def _likeness(one: Value, other: Value) -> Likeness:
    """A company can change its name, and another can take it. Its number stays."""
    by_name = names.compare(str(one.value), str(other.value))
    if not one.company_number or not other.company_number:
        return by_name
    return (
        Likeness.SAME if one.company_number == other.company_number else min(by_name, Likeness.NEAR)
    )


def check_tenure(rule: AgreementRule, case: Case) -> Iterator[Outcome]:
    yield _check_owners(rule, case)
    yield from _check_each_has_a_title(rule, case)
    yield from _check_cited_titles_came(case)
    yield from _check_in_force(case)
    yield from _check_owned_or_leased(case)
    yield from _check_leases_last(case)


def _check_owners(rule: AgreementRule, case: Case) -> Outcome:
    """Asks of each title whether one of its proprietors is a declared party."""
    stated = case.stated(rule.field)
    declared = _declared(stated)
    titles = _titles(case, stated)
    cited = [party.citation for party in declared[:1]]
    if not declared:
        message = (
            f"No owner is declared to compare with the titles ({_each(titles)}); "
            "the plan should say who owns the land."
        )
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, _cite(titles), lacks=Lack.WORDS)
    matched = [title for title in titles if title.likeness(declared) is Likeness.SAME]
    rest = [title for title in titles if title not in matched]
    cited += _cite(rest + matched)
    confidence = min(s.confidence for s in [declared[0], *(o for t in titles for o in t.owners)])
    # A plan that a hundred farms share declares a hundred owners: name those that matter here.
    akin = [party for party in declared if any(title.likeness([party]) for title in titles)]
    parties = _names(akin or declared)
    if unread := [title for title in rest if title.unread]:
        which = listed(title.name for title in unread)
        message = f"The owners on {which} could not be checked, as a page could not be read."
        return Outcome(Status.NOT_CHECKED, message, 0, cited)
    if not rest:
        message = f"A declared owner ({parties}) is on every title: {_each(titles)}."
        return Outcome(Status.PASS, message, confidence, cited)
    if matched:
        message = (
            f"A declared owner ({parties}) is on {len(matched)} of {len(titles)} titles, but "
            f"{_each(rest)}; proof of the right to use that land is wanted."
        )
        return Outcome(Status.WARNING, message, confidence, cited)
    if any(t.likeness(declared) or not t.owners or t.is_at(declared) for t in titles):
        message = (
            f"The plan declares {parties}, and {_each(titles)}; a person must say whether "
            "that is the same party."
        )
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)
    message = (
        f"No declared owner ({parties}) is on any title: {_each(titles)}; a title in the "
        "declared name, or the owner's consent, is wanted."
    )
    return Outcome(broken(rule), message, confidence, cited)


def _check_each_has_a_title(rule: AgreementRule, case: Case) -> Iterator[Outcome]:
    """Where the ownership section gives parts of the land to several parties, each needs one."""
    stated = case.stated(rule.field)
    titles = _titles(case, stated)
    by_sentence: dict[str, list[Stated]] = defaultdict(list)
    for party in _declared(stated):
        if party.evidence.primary and not party.file.shared:
            by_sentence[party.citation.model_dump_json()].append(party)
    without = [p for p in by_sentence.values() if not any(title.likeness(p) for title in titles)]
    if 0 < len(without) < len(by_sentence) and all(title.owners for title in titles):
        parties = [party for each in without for party in each]
        message = f"No title was sent for the land that the plan says is held by {_names(parties)}."
        cited = [party.citation for party in parties]
        yield Outcome(Status.WARNING, message, NOT_FOUND, cited, Lack.FILE)


def _check_cited_titles_came(case: Case) -> Iterator[Outcome]:
    sent = {n for file in case.of_kind(DocumentKind.LAND_TITLE) for n in file.survey.title_numbers}
    plans = [plan for plan in case.of_kind(DocumentKind.PROJECT_PLAN) if not plan.shared]
    absent = {
        number: found.citation
        for found in case.evidence
        if found.citation and found.primary and case.file_of(found.citation) in plans
        for number in found.titles_cited
        if number not in sent
    }
    if sent and absent:
        message = f"The plan cites title {listed(absent)}, which is not among the files."
        yield Outcome(Status.WARNING, message, NOT_FOUND, list(absent.values()), Lack.FILE)


def _check_in_force(case: Case) -> Iterator[Outcome]:
    for file in case.of_kind(DocumentKind.LAND_TITLE):
        if file.survey.flaw:
            message = f"{file.name} {file.survey.flaw}; a signed paper that is in force is wanted."
            cited = [file.survey.opening] if file.survey.opening else []
            yield Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)


def _check_owned_or_leased(case: Case) -> Iterator[Outcome]:
    """Land that the plan says is owned where every title is of a lease, and the reverse."""
    field = next((field for field in case.fields if field.role is FieldRole.TENURE), None)
    if field is None or len(field.options) < 2:
        return
    owned, leased, *_ = options_of(field)
    stated = case.stated(field.name)
    on_titles = [s for s in stated if s.file.kind is DocumentKind.LAND_TITLE]
    declared = [s for s in stated if s not in on_titles]
    claimed, shown = ({s.value.value for s in side} for side in (declared, on_titles))
    if claimed == {owned} and shown == {leased}:
        message = (
            f"The land is declared as owned, but {on_titles[0].file.name} shows a lease; the "
            "landlord's consent is wanted."
        )
        cited = [declared[0].citation, on_titles[0].citation]
        yield Outcome(Status.WARNING, message, IN_DOUBT, cited)
    papers = case.of_kind(DocumentKind.LAND_TITLE)
    # A paper that is no register may be the lease or the consent, in any words.
    only_registers = papers and all(paper.survey.title_numbers for paper in papers)
    if claimed == {leased} and leased not in shown and only_registers:
        message = "The land is declared as leased, but the titles that were sent show no lease."
        yield Outcome(Status.WARNING, message, IN_DOUBT, [declared[0].citation], Lack.FILE)


def _check_leases_last(case: Case) -> Iterator[Outcome]:
    crediting_end = case.crediting_end
    for file in case.of_kind(DocumentKind.LAND_TITLE):
        lease = file.survey.lease_end
        if lease and crediting_end and lease.day < crediting_end:
            message = (
                f"The lease in {file.name} ends on {spell(lease.day)}, and crediting on "
                f"{spell(crediting_end)}; a right to the land for the whole period is wanted."
            )
            yield Outcome(Status.WARNING, message, NOT_FOUND, [lease.citation])
        elif not (lease and crediting_end) and (cited := _shown_as_a_lease(file, case)):
            unknown = "crediting" if lease else "it"
            message = (
                f"{file.name} is a lease, and the day on which {unknown} ends was not found; "
                "a person must say whether it lasts as long as crediting."
            )
            yield Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)


def _shown_as_a_lease(file: FileFacts, case: Case) -> list[Citation]:
    """Where only the carbon pack has looked for its end."""
    if Pack.CARBON not in case.checklist.packs or file.survey.read_by_model:
        return []
    return [
        stated.citation
        for field in case.fields
        if field.role is FieldRole.TENURE
        for stated in case.stated(field.name)
        if stated.file.document == file.document and not stated.vouched
        if stated.value.value in list(options_of(field))[1:2]
    ]


def _declared(stated: Sequence[Stated]) -> list[Stated]:
    """The plan declares the parties. Other papers do only for a farm that it leaves to them."""
    parties = [party for party in stated if party.file.kind is not DocumentKind.LAND_TITLE]
    in_plan = [p for p in parties if p.file.kind is DocumentKind.PROJECT_PLAN or p.vouched]
    return in_plan if any(not party.file.shared for party in in_plan) else parties


def _titles(case: Case, stated: Sequence[Stated]) -> list[_Title]:
    """One for each title number, however many files hold it, or for each file that has none."""
    titles: dict[str, _Title] = {}
    for file in case.of_kind(DocumentKind.LAND_TITLE):
        numbers = file.survey.title_numbers
        owners = [owner for owner in stated if owner.citation.document == file.document]
        for number in dict.fromkeys(
            [*numbers, *(o.value.title for o in owners if o.value.title)]
        ) or [""]:
            name = f"title {number}" if number else file.name
            title = titles.setdefault(name, _Title(name, [], bool(file.survey.unread_pages)))
            title.owners.extend(
                o for o in owners if (o.value.title or next(iter(numbers), "")) == number
            )
    return list(titles.values())


def _names(parties: Sequence[Stated]) -> str:
    return listed(str(party.value.value) for party in parties)


def _each(titles: Sequence[_Title]) -> str:
    """Who is named on which title. Titles with the same owners are told together."""
    by_owners: dict[str, list[str]] = defaultdict(list)
    for title in titles:
        by_owners[_names(title.owners) or "no owner that could be read"].append(title.name)
    return "; ".join(
        f"{listed(held)} {'names' if len(held) == 1 else 'name'} {owners}"
        for owners, held in by_owners.items()
    )


def _cite(titles: Sequence[_Title]) -> list[Citation]:
    return [owner.citation for title in titles for owner in title.owners]
