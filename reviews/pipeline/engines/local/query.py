"""A requirement, put into the forms in which the engine looks for its answer."""

import re
from dataclasses import dataclass
from functools import cached_property

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.criteria import Criteria, common_criteria
from reviews.pipeline.engines.local.wording import PAST, starting_with
from reviews.pipeline.engines.local.words import stems

LATER_TOPIC = 0.93  # An admin lists the likeliest heading first.
SHARED_CATEGORY = 0.75  # A category that several requirements share names a chapter at best.
LEAD_IN = re.compile(r"([^:.]{3,45}):")
DISCLOSURE = re.compile(
    r"\b(?:whether|disclose|declare any|(?:indicate|specify|state|say) if)\b", re.I
)


@dataclass(frozen=True)
class Query:
    requirement: RequirementSpec
    criteria: Criteria
    headings: dict[str, float]  # Headings under which the answer may stand, with their weights.

    @property
    def text(self) -> str:
        return self.requirement.requirement_text

    @cached_property
    def wanted(self) -> list[str]:
        """What a good answer would be close to."""
        texts = [*self.criteria.meets, self.text, self.requirement.accepted_evidence]
        return [text for text in texts if text]

    @cached_property
    def alerts(self) -> re.Pattern[str]:
        return starting_with(self.criteria.alerts)

    def is_touched_on(self, text: str) -> bool:
        mentions = self.criteria.mentions
        return not mentions or bool(starting_with(mentions).search(text))

    @property
    def wants_something_done(self) -> bool:
        """Whether only a past deed meets it, so that an intention cannot."""
        if self.criteria.negative_is_complete:
            return False
        return all(PAST.search(text) for text in self.criteria.meets or [self.text])


def query_for(requirement: RequirementSpec, checklist: ChecklistSpec) -> Query:
    criteria = requirement.criteria
    if criteria == Criteria():
        criteria = common_criteria(requirement.category, requirement.requirement_text)
    if criteria == Criteria() and DISCLOSURE.search(requirement.requirement_text):
        criteria = Criteria(negative_is_complete=True)
    headings = {topic: LATER_TOPIC if at else 1.0 for at, topic in enumerate(criteria.topics)}
    if not requirement.criteria.topics:
        if lead_in := LEAD_IN.match(requirement.requirement_text):
            headings[lead_in[1]] = 1.0
        sharing = sum(other.category == requirement.category for other in checklist.requirements)
        weight = SHARED_CATEGORY if sharing > 1 else LATER_TOPIC
        if stems(requirement.category):
            headings.setdefault(requirement.category, weight)
        headings.setdefault(requirement.requirement_text, LATER_TOPIC)
    return Query(requirement, criteria, headings)
