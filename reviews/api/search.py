"""Searching a review's documents."""

from uuid import UUID

from ninja import Field, Router, Schema

from reviews.api.access import Call, review_for
from reviews.api.base import answers
from reviews.selectors import search
from reviews.services import passage_search

router = Router(tags=["Files"])
_INDEXING_SECONDS = 20


class WordsFound(Schema):
    file_id: UUID = Field(alias="file.pk")
    file: str = Field(alias="file.name")
    page: int
    excerpt: str
    count: int = Field(description="How often the words stand on this page.")

    @staticmethod
    def resolve_excerpt(hit: search.Hit) -> str:
        return hit.before + hit.match + hit.after


class PassageFound(Schema):
    file_id: UUID = Field(alias="file.pk")
    file: str = Field(alias="file.name")
    page: int = Field(alias="entry.page")
    section: str = Field(alias="entry.heading")
    text: str = Field(alias="entry.text")
    words: list[int] = Field(alias="entry.words", description="To add it as evidence.")


class SearchResults(Schema):
    exact: list[WordsFound] = Field(description=f"At most {search.MAX_HITS} pages.")
    related: list[PassageFound] = Field(
        description="The closest in meaning, whether or not they answer."
    )
    is_complete: bool = Field(description="If not, files are being indexed: ask again.")
    unread_files: list[str] = Field(description="Wholly or in part, and so not searched in full.")


@router.get("/reviews/{uuid:review_id}/search", response=answers(SearchResults))
def search_documents(request: Call, review_id: UUID, q: str) -> dict[str, object]:
    review = review_for(request, review_id)
    ranking = passage_search.rank_passages(review, q, seconds=_INDEXING_SECONDS)
    return {
        "exact": search.search(review, q),
        "related": ranking.best,
        "is_complete": ranking.is_complete,
        "unread_files": [file.name for file in ranking.unread],
    }
