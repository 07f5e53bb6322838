from django.urls import URLPattern, URLResolver, include, path

from reviews.views import (
    batches,
    cases,
    editions,
    intake,
    issues,
    lists,
    mapping,
    maps,
    portfolio,
    projects,
    questions,
    reports,
    requests,
    responses,
    rows,
    sources,
    viewer,
    workspace,
)

app_name = "reviews"

_row = [
    path("decide/", rows.decide, name="decide"),
    path("comment/", rows.comment, name="comment"),
    path("citations/<slug:key>/", viewer.citation, name="citation"),
    path("evidence/", rows.add_evidence, name="add_evidence"),
    path("evidence/<uuid:evidence_id>/verdict/", rows.judge_evidence, name="judge_evidence"),
    path("evidence/<uuid:evidence_id>/value/", rows.correct_value, name="correct_value"),
    path("evidence/<uuid:evidence_id>/restore/", rows.undo_corrections, name="undo_corrections"),
    path("parts/<int:number>/", rows.judge_part, name="judge_part"),
]

_file = [
    path("", intake.file_detail, name="file"),
    path("change/", intake.change_file, name="change_file"),
    path("edition/", editions.choose_edition, name="choose_edition"),
    path("layers/", editions.choose_layers, name="choose_layers"),
    path("compare/", editions.compare, name="compare"),
    path("mapping/", mapping.set_mapping, name="set_mapping"),
    path("download/", viewer.download, name="download"),
    path("pages/<int:number>.jpg", viewer.page_image, name="page_image"),
]

_review: list[URLPattern | URLResolver] = [
    path("", workspace.workspace, name="workspace"),
    path("rows/<uuid:row_id>/", include(_row)),
    path("confirm/", rows.confirm_passes, name="confirm_passes"),
    path("comment/", rows.comment, name="comment"),
    path("citations/<slug:key>/", viewer.citation, name="citation"),
    path("view/", viewer.page, name="view"),
    path("search/", viewer.search, name="search"),
    path("search/related/", questions.related_passages, name="related_passages"),
    path("search/answer/", questions.short_answer, name="short_answer"),
    path("files/", intake.files, name="files"),
    path("files/upload/", intake.upload, name="upload"),
    path("files/<uuid:file_id>/", include(_file)),
    path("source/", sources.review_changes, name="source_changes"),
    path("run/", intake.start_run, name="run"),
    path("progress/", intake.progress, name="progress"),
    path("mapping/", mapping.matrix, name="mapping"),
    path("map/", maps.map_page, name="map"),
    path("map/boundary.kml", maps.boundary_kml, name="boundary_kml"),
    path("details/", cases.details, name="details"),
    path("details/project/", cases.edit_project, name="edit_project"),
    path("details/people/", cases.assign, name="assign"),
    path("details/checklist/", cases.move_to_version, name="move_to_version"),
    path("moves/<slug:name>/", cases.move, name="move"),
    path("report/", reports.report_page, name="report_page"),
    path("report.<slug:format>", reports.report, name="report"),
    path("project/", projects.project_life, name="project"),
    path("rounds/", cases.rounds, name="rounds"),
    path("trail/", cases.audit_trail, name="trail"),
    path("issues/", issues.issue_log, name="issues"),
    path("issues/new/", issues.new_issue, name="new_issue"),
    path("issues/files/<uuid:attachment_id>/", issues.issue_file, name="issue_file"),
    path("issues/<uuid:issue_id>/", issues.issue_page, name="issue"),
    path("issues/<uuid:issue_id>/amend/", issues.amend_issue, name="amend_issue"),
    path("requests/", requests.request_list, name="requests"),
    path("requests/new/", requests.new_request, name="new_request"),
    path("requests/<uuid:request_id>/renew/", requests.renew, name="renew_link"),
    path("requests/<uuid:request_id>/revoke/", requests.revoke, name="revoke_request"),
]

_batch = [
    path("", batches.batch_page, name="batch"),
    path("upload/", batches.upload, name="upload_to_batch"),
    path("correct/", batches.correct, name="correct_batch"),
    path("source/", sources.batch_changes, name="batch_source_changes"),
    path("start/", batches.start, name="start_batch"),
    path("discard/", batches.discard, name="discard_batch"),
    path("confirm/", batches.confirm, name="confirm_cells"),
]

_response = [
    path("", responses.respond, name="respond"),
    path("files/", responses.respond_with_file, name="respond_with_file"),
    path("files/change/", responses.change_reply_files, name="change_reply_files"),
    path("files/<uuid:attachment_id>/", responses.respond_attachment, name="respond_attachment"),
]

urlpatterns = [
    path("", lists.review_list, name="list"),
    path("notifications/", lists.notification_list, name="notifications"),
    path("notifications/read/", lists.mark_read, name="mark_read"),
    path("portfolio/", portfolio.portfolio, name="portfolio"),
    path("sources/", sources.browse, name="sources"),
    path("batches/", batches.batch_list, name="batches"),
    path("batches/new/", batches.new_batch, name="new_batch"),
    path("batches/<uuid:batch_id>/", include(_batch)),
    path("reviews/export/", lists.export, name="export_list"),
    path("reviews/assign/", lists.assign, name="assign_many"),
    path("reviews/new/", intake.new_review, name="new"),
    path("reviews/<uuid:review_id>/", include(_review)),
    path("respond/<slug:token>/", include(_response)),
]
