"""Questions about checklists."""

from django.db.models import Count, Q, QuerySet

from checklists.errors import ChecklistError
from checklists.models import ChecklistVersion
from checklists.spec.checklist import ChecklistSpec
from checklists.spec.inference import TYPES_WITH_FIELDS
from checklists.spec.problems import checklist_problems


def published_versions() -> QuerySet[ChecklistVersion]:
    """What a new review may use: the default checklist first, and of each the newest first."""
    return (
        ChecklistVersion.objects.filter(status=ChecklistVersion.Status.PUBLISHED)
        .select_related("checklist")
        .order_by("-checklist__is_default", "checklist__key", "-number")
    )


def default_version() -> ChecklistVersion:
    version = published_versions().first()
    if version is None:
        raise ChecklistError("No checklist is published yet.")
    return version


def current_version(key: str) -> ChecklistVersion | None:
    return published_versions().filter(checklist__key=key).first()


def obstacles_to_publishing(draft: ChecklistVersion) -> list[str]:
    spec = draft.spec()
    obstacles = [problem.sentence(spec) for problem in checklist_problems(spec)]
    for requirement in spec.requirements:
        code = requirement.requirement_id
        if requirement.validation_type in TYPES_WITH_FIELDS and not requirement.fields:
            obstacles.append(f"{code}: Choose at least one field, or another type.")
        elif requirement.fields_inferred:
            obstacles.append(f"{code}: Confirm the fields that were inferred.")
    return obstacles


def listed_versions() -> QuerySet[ChecklistVersion]:
    """Every version but the copies that trials ran."""
    return ChecklistVersion.objects.exclude(status=ChecklistVersion.Status.TRIAL).select_related(
        "checklist", "published_by"
    )


def predecessor(version: ChecklistVersion) -> ChecklistVersion | None:
    """What a version is compared with. For a draft, that which publishing it would supersede."""
    if version.number is None:
        return current_version(version.checklist.key) or version.based_on
    earlier = version.checklist.versions.filter(number__lt=version.number)
    return earlier.order_by("number").last()


def lookalike_of(spec: ChecklistSpec) -> ChecklistVersion | None:
    """The version that has most of these requirements, word for word, under another id."""
    texts = [each.requirement_text for each in spec.requirements]
    shared = Count("requirements", filter=Q(requirements__text__in=texts))
    others = listed_versions().exclude(checklist__key=spec.methodology_id).annotate(shared=shared)
    return others.filter(shared__gt=len(texts) // 2).order_by("-shared", "-created_at").first()
