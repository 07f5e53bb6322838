"""Searching a review's documents."""

from uuid import UUID

from ninja import Field, Router, Schema

from reviews.api.access import Call, review_for
from reviews.api.base import answers
from reviews.selectors import search

router = Router(tags=["Files"])


class WordsFound(Schema):
    file_id: UUID = Field(alias="file.pk")
    file: str = Field(alias="file.name")
    page: int
    excerpt: str
    count: int = Field(description="How often the words stand on this page.")

    @staticmethod
    def resolve_excerpt(hit: search.Hit) -> str:
        return hit.before + hit.match + hit.after


class SearchResults(Schema):
    exact: list[WordsFound] = Field(description=f"At most {search.MAX_HITS} pages.")


@router.get("/reviews/{uuid:review_id}/search", response=answers(SearchResults))
def search_documents(request: Call, review_id: UUID, q: str) -> dict[str, object]:
    review = review_for(request, review_id)
    return {"exact": search.search(review, q)}
