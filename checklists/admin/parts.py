"""The pages of a draft's requirements, rules and fields."""

from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, reverse

from accounts.views import signed_in
from checklists.admin.base import ChecklistPages, version_or_404
from checklists.admin.forms import FieldForm, RequirementForm, RuleForm
from checklists.errors import ChecklistError
from checklists.models import FieldDefinition, Part, Requirement, Rule
from checklists.services import editing
from checklists.spec.criteria import Criteria, common_criteria
from checklists.spec.parts import RULE_KINDS, names_a_field
from checklists.spec.wording import label_of


class PartPages(ChecklistPages):
    noun: str
    part_form: type[RequirementForm | RuleForm | FieldForm]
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
            "title": f"New {self.noun}" if is_new else str(part),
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

    def get_urls(self) -> list[URLPattern]:
        return [self.route("add/<uuid:version>/", self.add, "add_field"), *super().get_urls()]

    def context(self, part: FieldDefinition) -> dict[str, Any]:
        return {
            "introduction": "A value to read from the documents. It is found by its name, its "
            "description and its labels, so use the words that a project would use."
        }

    def add(self, request: HttpRequest, version: UUID) -> HttpResponse:
        return self.edit(request, FieldDefinition(version=version_or_404(version)))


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
            *super().get_urls(),
        ]

    def back_url(self, request: HttpRequest, obj: Requirement) -> str:
        return f"{obj.version.get_absolute_url()}#row-{obj.pk}"

    def saved_url(self, request: HttpRequest, part: Requirement, *, is_new: bool) -> str:
        # A new requirement stays open, as it can now take rules.
        return _url_of(part) if is_new else self.back_url(request, part)

    def context(self, part: Requirement) -> dict[str, Any]:
        has_own = Criteria.model_validate(part.criteria) != Criteria()
        common = Criteria() if has_own else common_criteria(part.category, part.text)
        return {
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
        return {"title": str(part), "introduction": introduction}

    def add(self, request: HttpRequest, requirement: UUID, kind: str) -> HttpResponse:
        if kind not in RULE_KINDS:
            raise Http404
        parent = get_object_or_404(Requirement, pk=requirement)
        return self.edit(request, Rule(requirement=parent, definition={"kind": kind}))


def _url_of(requirement: Requirement) -> str:
    return reverse("admin:edit_requirement", args=[requirement.pk])
