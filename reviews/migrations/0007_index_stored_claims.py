from django.db import migrations

SIZE_CLASSES = [4.0**power for power in range(-3, 6)]


def index_claims(apps, schema_editor):
    Claim = apps.get_model("reviews", "Claim")
    for claim in Claim.objects.exclude(west=None).defer("outline"):
        extent = max(claim.east - claim.west, claim.north - claim.south)
        claim.size_class = next(i for i, width in enumerate(SIZE_CLASSES) if extent <= width)
        claim.save(update_fields=["size_class"])

    Uncompared = apps.get_model("reviews", "UncomparedReview")
    run_before = apps.get_model("reviews", "Review").objects.exclude(current_run=None)
    Uncompared.objects.bulk_create(
        Uncompared(review_id=pk) for pk in run_before.values_list("pk", flat=True)
    )


class Migration(migrations.Migration):
    dependencies = [("reviews", "0006_claims_across_the_registry")]
    operations = [migrations.RunPython(index_claims, migrations.RunPython.noop, elidable=True)]
