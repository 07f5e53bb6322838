"""The pages of a draft's requirements, rules, fields and kinds of document."""

from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, reverse

from accounts.views import signed_in
from checklists.admin.base import ChecklistPages, version_or_404
from checklists.admin.forms import FieldForm, KindForm, RequirementForm, RuleForm
from checklists.errors import ChecklistError
from checklists.models import FieldDefinition, KindDefinition, Part, Requirement, Rule
from checklists.services import editing
from checklists.spec.checklist import Pack
from checklists.spec.criteria import Criteria, common_criteria
from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.parts import RULE_KINDS, names_a_field
from checklists.spec.wording import label_of


class PartPages(ChecklistPages):
    noun: str
    part_form: type[RequirementForm | RuleForm | FieldForm | KindForm]
    template = "checklists/part.html"

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("<uuid:pk>/", self.change, f"edit_{self.noun}"),
            self.action("<uuid:pk>/delete/", self.remove, f"delete_{self.noun}"),
        ]

    def back_url(self, request: HttpRequest, obj: Any) -> str:
        return obj.whole.get_absolute_url()

    def saved_url(self, request: HttpRequest, part: Any, *, is_new: bool) -> str:
        return self.back_url(request, part)

    def context(self, part: Any) -> dict[str, Any]:
        return {}

    def change(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        return self.edit(request, get_object_or_404(self.model, pk=pk))

    def edit(self, request: HttpRequest, part: Any) -> HttpResponse:
        is_new = part._state.adding
        page = {
            "title": f"New {self.model._meta.verbose_name}" if is_new else str(part),
            "back_url": self.back_url(request, part),
            "state": "" if is_new else editing.state_of(part),
            "delete_url": "" if is_new else reverse(f"admin:delete_{self.noun}", args=[part.pk]),
        } | self.context(part)
        form = self.part_form(request.POST or None, instance=part)
        seen = request.POST.get("state", "")
        if not form.is_valid():
            page["state"] = seen or page["state"]  # They have yet to hear of another's change.
        else:
            try:
                editing.save_part(part=part, actor=signed_in(request), state_seen=seen)
            except ChecklistError as error:
                form.add_error(None, list(error.problems))
            else:
                messages.success(request, f"Saved {part}.")
                return redirect(self.saved_url(request, part, is_new=is_new))
        return self.page(request, self.template, form=form, part=part, version=part.whole, **page)

    def remove(self, request: HttpRequest, part: Part) -> None:
        editing.delete_part(part=part, actor=signed_in(request))
        messages.success(request, f"Removed {part}.")


@admin.register(FieldDefinition)
class FieldPages(PartPages):
    noun = "field"
    part_form = FieldForm
    template = "checklists/field.html"

    def get_urls(self) -> list[URLPattern]:
        return [self.route("add/<uuid:version>/", self.add, "add_field"), *super().get_urls()]

    def context(self, part: FieldDefinition) -> dict[str, Any]:
        return {
            "introduction": "A value to read from the documents. It is found by meaning, in any "
            "supported language, from its name, its description and the requirement.",
            "stored": part.spec() if part.definition else None,
        }

    def add(self, request: HttpRequest, version: UUID) -> HttpResponse:
        preset = BUILT_IN_FIELDS.get(request.GET.get("preset", ""))
        definition = preset.model_dump(mode="json") if preset else {}
        field = FieldDefinition(version=version_or_404(version), definition=definition)
        return self.edit(request, field)


@admin.register(KindDefinition)
class KindPages(PartPages):
    noun = "kind"
    part_form = KindForm

    def get_urls(self) -> list[URLPattern]:
        return [self.route("add/<uuid:version>/", self.add, "add_kind"), *super().get_urls()]

    def context(self, part: KindDefinition) -> dict[str, Any]:
        return {
            "introduction": "Files are sorted into kinds by what they say, and a document rule can "
            "ask for one. Under a built-in kind's name, your words add to what is known of it."
        }

    def add(self, request: HttpRequest, version: UUID) -> HttpResponse:
        return self.edit(request, KindDefinition(version=version_or_404(version)))


@admin.register(Requirement)
class RequirementPages(PartPages):
    noun = "requirement"
    part_form = RequirementForm
    template = "checklists/requirement.html"

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("add/<uuid:version>/", self.add, "add_requirement"),
            self.action("<uuid:pk>/move/", self.move, "move_requirement"),
            self.action("<uuid:pk>/confirm/", self.confirm, "confirm_fields"),
            self.action("<uuid:pk>/confirm-parts/", self.confirm_parts, "confirm_parts"),
            *super().get_urls(),
        ]

    def back_url(self, request: HttpRequest, obj: Requirement) -> str:
        return f"{obj.version.get_absolute_url()}#row-{obj.pk}"

    def saved_url(self, request: HttpRequest, part: Requirement, *, is_new: bool) -> str:
        # A new requirement stays open, as it can now take rules.
        return _url_of(part) if is_new else self.back_url(request, part)

    def context(self, part: Requirement) -> dict[str, Any]:
        checklist = part.version.spec()
        has_own = Criteria.model_validate(part.criteria | {"parts": []}) != Criteria()
        borrows = Pack.CARBON in checklist.packs and not has_own
        common = common_criteria(part.category, part.text) if borrows else Criteria()
        return {
            "checklist": checklist,
            "stored": None if part._state.adding else part.spec(),
            "common_criteria": [(label_of(key), value) for key, value in common if value],
            "rule_kinds": [
                (kind, label_of(kind), rule.__doc__)
                for kind, rule in RULE_KINDS.items()
                if part.fields or not any(map(names_a_field, rule.model_fields))
            ],
        }

    def add(self, request: HttpRequest, version: UUID) -> HttpResponse:
        return self.edit(request, Requirement(version=version_or_404(version)))

    def move(self, request: HttpRequest, requirement: Requirement) -> None:
        try:
            place = int(request.POST.get("place", ""))
        except ValueError as error:
            raise ChecklistError("Give its new place as a whole number.") from error
        editing.move_requirement(requirement=requirement, place=place, actor=signed_in(request))

    def confirm(self, request: HttpRequest, requirement: Requirement) -> None:
        editing.confirm_fields(requirement=requirement, actor=signed_in(request))

    def confirm_parts(self, request: HttpRequest, requirement: Requirement) -> str:
        editing.confirm_parts(requirement=requirement, actor=signed_in(request))
        messages.success(request, "Confirmed. You can reword them under Parts.")
        return _url_of(requirement)


@admin.register(Rule)
class RulePages(PartPages):
    noun = "rule"
    part_form = RuleForm

    def get_urls(self) -> list[URLPattern]:
        add = self.route("add/<uuid:requirement>/<slug:kind>/", self.add, "add_rule")
        return [add, *super().get_urls()]

    def back_url(self, request: HttpRequest, obj: Rule) -> str:
        return _url_of(obj.requirement)

    def context(self, part: Rule) -> dict[str, Any]:
        introduction = RULE_KINDS[part.definition["kind"]].__doc__
        if part.definition["kind"] == "range":
            introduction = f"{introduction} Give them in the field's own unit."
        return {"title": str(part), "introduction": introduction}

    def add(self, request: HttpRequest, requirement: UUID, kind: str) -> HttpResponse:
        if kind not in RULE_KINDS:
            raise Http404
        parent = get_object_or_404(Requirement, pk=requirement)
        return self.edit(request, Rule(requirement=parent, definition={"kind": kind}))


def _url_of(requirement: Requirement) -> str:
    return reverse("admin:edit_requirement", args=[requirement.pk])
