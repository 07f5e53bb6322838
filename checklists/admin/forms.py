from typing import Any

from django import forms

from accounts.forms import SharedForm
from checklists.admin.spec_fields import field_choices, form_fields, validated
from checklists.errors import ChecklistError
from checklists.files import MAX_BYTES, read_checklist
from checklists.files.notation import as_key
from checklists.models import ChecklistVersion, FieldDefinition, KindDefinition, Requirement, Rule
from checklists.selectors import listed_versions, published_versions
from checklists.services.editing import DETAILS
from checklists.spec.checklist import ChecklistSpec
from checklists.spec.criteria import Criteria
from checklists.spec.fields import FieldSpec
from checklists.spec.inference import TYPES_WITH_FIELDS
from checklists.spec.kinds import KindSpec
from checklists.spec.parts import RULE_KINDS, parse_rule
from checklists.spec.problems import field_problems, rule_problems


class DetailsForm(SharedForm):
    class Meta:
        model = ChecklistVersion
        fields = DETAILS
        widgets = {name: forms.TextInput for name in DETAILS if name != "review_kind"}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["review_kind"].required = False  # Left out, it stays as it is.


class NewChecklistForm(forms.Form):
    name = forms.CharField(max_length=300)
    key = forms.RegexField(
        r"^\w[\w.-]*$",
        label="Checklist id",
        max_length=100,
        help_text="Its name on the command line and in the API, such as woodland-code.",
        error_messages={"invalid": "Use letters, digits, hyphens and dots, with no spaces."},
    )
    start_from = forms.ModelChoiceField(
        published_versions(), required=False, empty_label="No requirements"
    )

    def clean_key(self) -> str:
        if listed_versions().filter(checklist__key__iexact=self.cleaned_data["key"]).exists():
            raise forms.ValidationError("A checklist has this id. Copy it to a draft instead.")
        return self.cleaned_data["key"]

    def spec(self) -> ChecklistSpec:
        source = self.cleaned_data["start_from"]
        copied = ("review_kind", "field_definitions", "document_kinds", "packs", "requirements")
        content = source.spec().model_dump(include={*copied}) if source else {"requirements": []}
        return ChecklistSpec(
            methodology_id=self.cleaned_data["key"],
            methodology_name=self.cleaned_data["name"],
            **content,
        )


class ImportForm(forms.Form):
    file = forms.FileField(
        help_text="JSON, CSV, xlsx, or a Word table. Export any checklist to see the layout.",
        widget=forms.FileInput(attrs={"accept": ".json,.csv,.tsv,.txt,.xlsx,.docx"}),
    )

    def clean_file(self) -> ChecklistSpec:
        file = self.cleaned_data["file"]
        try:
            return read_checklist(file.read(MAX_BYTES + 1), file_name=file.name)
        except ChecklistError as error:
            raise forms.ValidationError(list(error.problems)) from error


class RequirementForm(forms.ModelForm):
    """The requirement's own columns, then its criteria."""

    class Meta:
        model = Requirement
        fields = [
            *("code", "category", "text", "accepted_evidence", "source"),
            *("mandatory", "validation_type", "scope"),
        ]
        widgets = {
            "category": forms.TextInput,
            "source": forms.TextInput,
            "text": forms.Textarea(attrs={"rows": 3}),
            "accepted_evidence": forms.Textarea(attrs={"rows": 2}),
        }

    def __init__(self, data: Any, *, instance: Requirement) -> None:
        super().__init__(data, instance=instance)
        self.fields["values"] = forms.MultipleChoiceField(
            label="Fields",
            help_text="The values to read from the documents. Rules check these.",
            choices=field_choices(instance.version.known_fields()),
            widget=forms.CheckboxSelectMultiple(attrs={"class": "choices"}),
            initial=instance.fields,
            required=False,
        )
        self.fields.update(form_fields(Criteria, instance.criteria))
        self.order_fields(["code", "category", "text", "parts"])

    def own_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field not in self.criteria_fields()]

    def criteria_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in Criteria.model_fields if name != "parts"]

    def clean(self) -> None:
        chosen = self.cleaned_data.get("values", [])
        if not chosen and self.cleaned_data.get("validation_type") in TYPES_WITH_FIELDS:
            self.add_error("values", "This type needs at least one field.")
        # The boxes have an order of their own, which must not pass for a change.
        kept = [name for name in self.instance.fields if name in chosen]
        self.instance.fields = list(dict.fromkeys(kept + chosen))
        self.instance.fields_inferred = False
        if criteria := validated(self, Criteria):
            self.instance.criteria = criteria.model_dump(mode="json")


class RuleForm(forms.Form):
    def __init__(self, data: Any, *, instance: Rule) -> None:
        super().__init__(data)
        self.instance = instance
        self.kind = RULE_KINDS[instance.definition["kind"]]
        names, kinds = instance.requirement.fields, instance.whole.spec().kinds
        self.fields.update(
            form_fields(self.kind, instance.definition, field_names=names, kinds=kinds)
        )

    def clean(self) -> None:
        if rule := validated(self, self.kind):
            self.instance.definition = rule.model_dump(mode="json")
            known = self.instance.whole.known_fields()
            for problem in rule_problems(parse_rule(self.instance.definition), known):
                self.add_error(str(problem.path[0]), problem.message)


class FieldForm(forms.Form):
    def __init__(self, data: Any, *, instance: FieldDefinition) -> None:
        super().__init__(data)
        self.instance = instance
        self.fields.update(form_fields(FieldSpec, instance.definition))

    def clean_name(self) -> str:
        return as_key(self.cleaned_data["name"])

    def clean(self) -> None:
        if field := validated(self, FieldSpec):
            self.instance.definition = field.model_dump(mode="json")
            for problem in field_problems(field, self.instance.whole.known_fields()):
                self.add_error(str(problem.path[0]), problem.message)


class KindForm(forms.Form):
    def __init__(self, data: Any, *, instance: KindDefinition) -> None:
        super().__init__(data)
        self.instance = instance
        self.fields.update(form_fields(KindSpec, instance.definition))

    def clean_name(self) -> str:
        return as_key(self.cleaned_data["name"])

    def clean(self) -> None:
        if kind := validated(self, KindSpec):
            self.instance.definition = kind.model_dump(mode="json")
