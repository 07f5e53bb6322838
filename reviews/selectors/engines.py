"""Which engine a review may use, what a run would cost, and what one did cost."""

from dataclasses import dataclass, fields
from decimal import Decimal

from django.conf import settings
from django.db.models import Q, Sum
from django.db.models.functions import Length

from documents.models import Page
from reviews.models import Project, Review, Run, Step, SubmittedFile
from reviews.pipeline.engines.claude.cost import BYTES_PER_TOKEN, Price, Usage
from reviews.pipeline.engines.claude.estimate import Estimate, estimate
from reviews.pipeline.engines.claude.options import ClaudeOptions

# A file's size says little of its text, so one that is not read yet counts as a typical plan,
# or as all text if it is too small to be one.
UNREAD_FILE_TOKENS = 15_000


@dataclass(frozen=True)
class ClaudeOffer:
    """What a run with Claude would mean for a review."""

    model: str
    host: str
    leaves_machine: bool
    estimate: Estimate
    unread_files: int  # The estimate can only guess at these.
    cap: Decimal

    @property
    def summary(self) -> str:
        where = "leave this machine for" if self.leaves_machine else "stay on this machine, at"
        return (
            f"With {self.model}, documents {where} {self.host}. Estimate: {self.estimate.calls} "
            f"calls, cost {_dollars(self.estimate.cost)}. The run stops at {_dollars(self.cap)}."
        )


@dataclass(frozen=True)
class EngineUse:
    """What a run asked of a model. All is empty for the local engine."""

    models: list[str]
    sent_to: list[str]  # Hosts outside this machine that were sent documents.
    calls: int
    failed_calls: int
    usage: Usage
    cost: Decimal | None  # None where a model's price is unknown.

    @property
    def summary(self) -> str:
        return (
            f"{self.calls} calls to Claude: {self.usage.uncached_tokens:,} tokens in, "
            f"{self.usage.cache_read_tokens:,} from the cache, {self.usage.output_tokens:,} out; "
            f"cost {_dollars(self.cost)}."
        )


def claude_options() -> ClaudeOptions:
    prices = settings.ASSAY_CLAUDE_PRICES
    return ClaudeOptions(
        key=settings.ANTHROPIC_API_KEY,
        model=settings.ASSAY_CLAUDE_MODEL,
        base_url=settings.ANTHROPIC_BASE_URL,
        price=Price(*prices) if prices else None,
        timeout=settings.ASSAY_CLAUDE_TIMEOUT,
    )


def claude_refusal(project: Project) -> str:
    """Why Claude cannot read this project's documents; empty if it can."""
    if project.local_only:
        return "This project is marked local-only, so Claude may not read it. Use the local engine."
    return claude_options().fault


def default_engine(project: Project) -> Run.Engine:
    wanted = settings.ANTHROPIC_API_KEY.get_secret_value() and not project.local_only
    return Run.Engine.CLAUDE if wanted else Run.Engine.LOCAL


def claude_offer(review: Review) -> ClaudeOffer | None:
    """None if Claude cannot be used. Documents that it has already read cost nothing again."""
    if claude_refusal(review.project):
        return None
    options = claude_options()
    files = SubmittedFile.objects.filter(
        SubmittedFile.IN_USE, Q(review=review) | Q(review=review.parent_id), failure=""
    )
    finished = Step.objects.filter(
        phase=Step.Phase.EXTRACT,
        reusable=True,
        run__engine=Run.Engine.CLAUDE,
        run__version=review.version_id,
        run__review__scope=review.scope,
        file__document__in=files.values("document"),
    )
    new = files.exclude(document=None).exclude(document__in=finished.values("file__document"))
    lengths = (
        Page.objects.filter(reading__in=new.values("reading"))
        .values("reading")
        .annotate(length=Sum(Length("text")))
        .values_list("length", flat=True)
    )
    unread = dict(new.filter(reading=None).values_list("document", "document__size"))
    tokens = [length // BYTES_PER_TOKEN for length in lengths]
    tokens += [min(size // BYTES_PER_TOKEN, UNREAD_FILE_TOKENS) for size in unread.values()]
    checklist = Run(review=review, version=review.version).checklist
    return ClaudeOffer(
        model=options.model,
        host=options.host,
        leaves_machine=not options.on_this_machine,
        estimate=estimate(tokens, checklist, options.price),
        unread_files=len(unread),
        cap=settings.ASSAY_CLAUDE_CAP,
    )


def engine_use(run: Run) -> EngineUse:
    calls = list(run.model_calls.all())
    ended = [call for call in calls if call.place is None]
    counts = {each.name: sum(getattr(call, each.name) for call in ended) for each in fields(Usage)}
    cost = sum((call.cost for call in ended), Decimal(0))
    return EngineUse(
        models=sorted({call.model for call in calls}),
        sent_to=sorted({call.host for call in calls if call.left_machine}),
        calls=len(calls),
        failed_calls=sum(bool(call.failure) for call in calls),
        usage=Usage(**counts),
        cost=cost if all(call.priced for call in calls) else None,
    )


def _dollars(amount: Decimal | None) -> str:
    return "unknown" if amount is None else f"${amount:,.2f}"
