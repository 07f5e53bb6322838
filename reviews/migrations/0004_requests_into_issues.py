"""Makes an issue of every question that was asked, and gives each request its files."""

from django.db import migrations

STATES = {"sent": "asked", "answered": "answered", "revoked": "withdrawn"}
SECONDS_A_DAY = 24 * 60 * 60


def convert(apps, schema_editor):
    Review = apps.get_model("reviews", "Review")
    for review in Review.objects.filter(requests__isnull=False).distinct().iterator():
        requests = list(review.requests.order_by("created_at"))
        for request, following in zip(requests, [*requests[1:], None]):
            proponent = f"Proponent ({request.recipient})" if request.recipient else "Proponent"
            lasts = (request.expires_at - request.created_at).total_seconds()
            request.days = min(max(round(lasts / SECONDS_A_DAY), 1), 180)
            request.save(update_fields=["days"])
            for item in request.items.order_by("pk"):
                make_issue(apps, review, request, item, proponent)
            files = review.files.filter(
                added_by=proponent, document__isnull=False, created_at__gte=request.created_at
            )
            for file in files.filter(created_at__lt=following.created_at) if following else files:
                older = review.files.filter(name=file.name, created_at__lt=file.created_at)
                request.files.create(
                    name=file.name,
                    document_id=file.document_id,
                    replaces=older.order_by("created_at").last(),
                    submitted=file,
                    created_at=file.created_at,
                )


def make_issue(apps, review, request, item, proponent):
    # A clarification blocks nothing, so a review that could be approved still can.
    item.issue = apps.get_model("reviews", "Issue").objects.create(
        review=review,
        number=review.issues.count() + 1,
        kind="clarification",
        state=STATES[request.status],
        text=item.question,
        codes=[item.code],
        by_id=request.by_id,
        created_at=request.created_at,
    )
    item.save(update_fields=["issue"])
    if item.answer:
        item.issue.messages.create(
            action="answered", text=item.answer, proponent=proponent, created_at=request.answered_at
        )


class Migration(migrations.Migration):
    dependencies = [("reviews", "0003_issue_log_and_reports")]
    operations = [migrations.RunPython(convert, migrations.RunPython.noop, elidable=True)]
