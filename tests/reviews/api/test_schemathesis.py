"""Generated requests, valid and not, against real records. None may cause a server error."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from accounts.tokens import create_token
from config.wsgi import application
from reviews.services import batches, issues
from tests import factories as make

EXAMPLES = 8  # For each operation, valid and invalid.


@pytest.mark.django_db(transaction=True)
def test_no_request_causes_a_server_error(admin):
    review = make.reviewed(admin)
    row = review.rows.get(code="BUFFER")
    real = {
        "review_id": review.pk,
        "batch_id": batches.open_batch(actor=admin, name="Vale").pk,
        "project_id": review.project_id,
        "version_id": review.version_id,
        "run_id": review.current_run_id,
        "file_id": review.files.first().pk,
        "row_id": row.pk,
        "issue_id": issues.raise_issue(
            review=review, actor=admin, kind="clarification", text="?"
        ).pk,
        "evidence_id": row.finding.evidence.first().pk,
    }
    headers = {"Authorization": f"Bearer {create_token(user=admin, name='test')[1]}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    answered = set()

    for operation in (result.ok() for result in schema.get_all_operations()):
        modes = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]

        @given(case=st.one_of(modes))
        @settings(
            max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
        )
        def send(case):
            # Made-up ids would stop every request at 404, before any service is reached.
            for given_ids in (case.path_parameters, case.body):
                if isinstance(given_ids, dict):
                    given_ids.update({name: str(real[name]) for name in real.keys() & given_ids})
            if isinstance(case.body, dict) and "revision" in case.body:
                case.body["revision"] = review.rows.get(pk=row.pk).revision
            checks = [not_a_server_error, response_schema_conformance]
            answered.add(case.call_and_validate(headers=headers, checks=checks).status_code)

        send()

    assert {200, 201, 202, 422} <= answered
