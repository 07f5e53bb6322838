"""A language model's short answer to what was typed into the search box."""

import hashlib
from dataclasses import dataclass

from checklists.spec.kinds import DocumentKind
from reviews.errors import Invalid
from reviews.models import Review
from reviews.pipeline.engines.llm import short_answers
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.llm.short_answers import ShortReply
from reviews.pipeline.engines.llm.transport import Request
from reviews.services.memo import StoredMemo
from reviews.services.model_questions import NO_MODEL, ask_model, model_to_ask
from reviews.services.passage_search import FoundPassage, Ranking, clean_question, rank_passages

_NEVER_SENT = (DocumentKind.BOUNDARY, DocumentKind.FINISHED_REVIEW)


@dataclass(frozen=True)
class ShortAnswer:
    text: str  # Empty if the documents do not say, or if it is withheld.
    passages: list[FoundPassage]  # Those in which the model's quotes were found.
    is_withheld: bool  # The model said something that the documents' words do not bear out.
    model: str
    seen: int  # How many passages the model was sent,
    searched: int  # of how many.


def answer_question(review: Review, question: str, *, seconds: float = float("inf")) -> ShortAnswer:
    """`seconds` is how long the files may still take to index."""
    if not (options := model_to_ask(review)):
        raise Invalid(NO_MODEL)
    if not (question := clean_question(question)):
        raise Invalid("Type a question first.")
    ranking = rank_passages(review, question, seconds=seconds)
    if not ranking.is_complete:
        raise Invalid("The files are still being indexed. Try again shortly.")
    passages, closest = _for_a_model(ranking)
    if not passages:
        raise Invalid("No file of this review has words that could be searched.")
    files = {file: n for n, file in enumerate(dict.fromkeys(each.file for each in passages), 1)}
    names = {file: f"document {number}, {file.kind.label}" for file, number in files.items()}
    lines = [short_answers.line_of(n, names[p.file], p.entry) for n, p in enumerate(passages)]
    sent = short_answers.that_fit(lines, closest, options.context)
    request = short_answers.request_for(question, [lines[at] for at in sent])
    reply = _reply(review, options, request)
    checked = short_answers.check(reply, {at: passages[at].entry for at in sent})
    return ShortAnswer(
        text=checked.text,
        passages=[passages[at] for at in checked.quoted],
        is_withheld=checked.is_withheld,
        model=options.model,
        seen=len(sent),
        searched=len(passages),
    )


def _for_a_model(ranking: Ranking) -> tuple[list[FoundPassage], list[int]]:
    """The passages that it may see, and their positions, the closest first."""
    kept = [at for at, each in enumerate(ranking.passages) if each.file.kind not in _NEVER_SENT]
    moved = {old: new for new, old in enumerate(kept)}
    return [ranking.passages[at] for at in kept], [moved[at] for at in ranking.order if at in moved]


def _reply(review: Review, options: ModelOptions, request: Request[ShortReply]) -> ShortReply:
    """The same question of the same passages is paid for once."""
    asked = (options.model, request.system, request.instructions)
    key = hashlib.sha256(repr(asked).encode()).hexdigest()
    if stored := StoredMemo().get(key):
        return ShortReply.model_validate_json(stored)
    reply = ask_model(review, request)
    StoredMemo().put(key, reply.model_dump_json().encode())
    return reply
