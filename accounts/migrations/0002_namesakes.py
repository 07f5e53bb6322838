from django.db import migrations, models

from accounts.namesakes import namesakes_among


def mark_namesakes(apps, schema_editor):
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    found = namesakes_among(users.values_list("pk", "first_name", "last_name", "username"))
    users.filter(pk__in=found).update(has_namesake=True)


class Migration(migrations.Migration):

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="has_namesake",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.RunPython(mark_namesakes, migrations.RunPython.noop, elidable=True),
    ]
