import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    # Apart from the conversion: PostgreSQL alters no table that its transaction has written to.
    dependencies = [("reviews", "0004_requests_into_issues")]

    operations = [
        migrations.AlterField(
            model_name="requestitem",
            name="issue",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="request_items",
                to="reviews.issue",
            ),
        ),
    ]
