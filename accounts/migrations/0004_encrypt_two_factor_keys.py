from functools import partial

from django.db import migrations

from accounts.encryption import decrypt, encrypt


def convert(how, apps, schema_editor):
    for authenticator in apps.get_model("mfa", "Authenticator").objects.all():
        for name in authenticator.data.keys() & {"secret", "seed"}:
            authenticator.data[name] = how(authenticator.data[name])
        authenticator.save(update_fields=["data"])


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_single_sign_on_and_map"),
        ("mfa", "0003_authenticator_type_uniq"),
    ]
    operations = [
        migrations.RunPython(partial(convert, encrypt), partial(convert, decrypt), elidable=True)
    ]
