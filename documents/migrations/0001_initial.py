import django.db.models.deletion
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Document',
            fields=[
                ('sha256', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('size', models.PositiveBigIntegerField()),
                ('stored_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Reading',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('key', models.CharField(db_index=True, max_length=64)),
                ('reader_version', models.CharField(max_length=40)),
                ('format', models.CharField(max_length=20)),
                ('page_count', models.PositiveIntegerField()),
                ('complete', models.BooleanField()),
                ('parts', models.JSONField()),
                ('read_at', models.DateTimeField(auto_now_add=True)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='readings', to='documents.document')),
            ],
        ),
        migrations.CreateModel(
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('label', models.TextField(blank=True)),
                ('form', models.CharField(max_length=10)),
                ('method', models.CharField(max_length=10)),
                ('reasons', models.JSONField(default=list)),
                ('text', models.TextField(blank=True)),
                ('data', models.BinaryField()),
                ('reading', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='pages', to='documents.reading')),
            ],
            options={
                'ordering': ['number'],
                'constraints': [models.UniqueConstraint(fields=('reading', 'number'), name='one_page')],
            },
        ),
    ]
