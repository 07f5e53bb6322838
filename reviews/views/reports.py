from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_GET

from accounts.views import signed_in
from reviews import downloads
from reviews.errors import ReviewError
from reviews.services.exports import export_report
from reviews.views.frame import review_or_404


@require_GET
def report(request: HttpRequest, review_id: UUID, format: str) -> HttpResponseBase:
    review = review_or_404(request, review_id)
    try:
        export = export_report(review=review, actor=signed_in(request), format=format)
    except ReviewError as error:
        messages.error(request, str(error))
        return redirect(review)
    return downloads.attachment(export.content, export.name)
