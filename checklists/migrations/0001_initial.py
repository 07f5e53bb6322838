import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Checklist',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('key', models.CharField(max_length=120, unique=True, verbose_name='checklist id')),
                ('is_default', models.BooleanField(default=False, verbose_name='default')),
                ('bundled_digest', models.CharField(blank=True, help_text='Of the content that last came with the product.', max_length=64)),
            ],
            options={
                'ordering': ['key'],
                'constraints': [models.UniqueConstraint(condition=models.Q(('is_default', True)), fields=('is_default',), name='one_default')],
            },
        ),
        migrations.CreateModel(
            name='ChecklistVersion',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('published', 'Published'), ('retired', 'Retired'), ('trial', 'Trial')], default='draft', max_length=10)),
                ('number', models.PositiveIntegerField(help_text='Counts the publications of its checklist.', null=True, verbose_name='revision')),
                ('name', models.TextField()),
                ('label', models.TextField(default='1', help_text='As the standard numbers it.', verbose_name='version')),
                ('protocol', models.TextField(blank=True)),
                ('program_guide_version', models.TextField(blank=True)),
                ('digest', models.CharField(blank=True, db_index=True, max_length=64)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('published_at', models.DateTimeField(null=True)),
                ('based_on', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='copies', to='checklists.checklistversion')),
                ('checklist', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='versions', to='checklists.checklist')),
                ('published_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'checklist',
                'ordering': ['checklist__key', '-created_at'],
            },
        ),
        migrations.CreateModel(
            name='FieldDefinition',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('position', models.PositiveIntegerField(default=0)),
                ('definition', models.JSONField(default=dict)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='field_definitions', to='checklists.checklistversion')),
            ],
            options={
                'verbose_name': 'field',
                'ordering': ['position'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Requirement',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('position', models.PositiveIntegerField(default=0)),
                ('code', models.CharField(max_length=60, verbose_name='requirement id')),
                ('category', models.TextField(blank=True)),
                ('text', models.TextField(verbose_name='requirement')),
                ('source', models.TextField(blank=True, help_text='Where the standard asks for it.')),
                ('accepted_evidence', models.TextField(blank=True)),
                ('mandatory', models.BooleanField(default=True)),
                ('validation_type', models.CharField(choices=[('document_presence', 'A document says so'), ('structured_field', 'A value is stated'), ('cross_document', 'Documents agree'), ('manual', 'A person judges')], default='document_presence', max_length=30, verbose_name='type')),
                ('scope', models.CharField(choices=[('meta', 'Once for the project'), ('farm', 'For each farm')], default='meta', max_length=10)),
                ('fields', models.JSONField(blank=True, default=list)),
                ('fields_inferred', models.BooleanField(default=False)),
                ('criteria', models.JSONField(blank=True, default=dict)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='requirements', to='checklists.checklistversion')),
            ],
            options={
                'ordering': ['position'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Rule',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('position', models.PositiveIntegerField(default=0)),
                ('definition', models.JSONField(default=dict)),
                ('requirement', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='checklists.requirement')),
            ],
            options={
                'ordering': ['position'],
                'abstract': False,
            },
        ),
        migrations.AddConstraint(
            model_name='checklistversion',
            constraint=models.UniqueConstraint(fields=('checklist', 'number'), name='one_version_a_number'),
        ),
        migrations.AddConstraint(
            model_name='requirement',
            constraint=models.UniqueConstraint(fields=('version', 'code'), name='one_requirement_a_code'),
        ),
    ]
