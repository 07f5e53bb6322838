"""Which engine a review may use, what a run would cost, and what one did cost."""

from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.db.models import Q, Sum
from django.db.models.functions import Length

from documents.models import Page
from reviews.models import Project, Review, Run, Step, SubmittedFile
from reviews.pipeline.engines.llm.cost import BYTES_PER_TOKEN, FREE, Price, Usage
from reviews.pipeline.engines.llm.estimate import Estimate, estimate
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.registry import LOCAL, MODEL_ENGINES, PROVIDERS, engine_choices

# A file's size says little of its text, so one that is not read yet counts as a typical plan,
# or as all text if it is too small to be one.
UNREAD_FILE_TOKENS = 15_000


@dataclass(frozen=True)
class ModelOffer:
    """What a run with a language model would mean for a review."""

    model: str
    host: str
    leaves_machine: bool
    estimate: Estimate
    unread_files: int  # The estimate can only guess at these.
    cap: Decimal
    label: str = ""  # The engine's.
    sends_images: bool = True

    @property
    def summary(self) -> str:
        where = "leave this machine for" if self.leaves_machine else "stay on this machine, at"
        return (
            f"With {self.model}, documents {where} {self.host}. Estimate: {self.estimate.calls} "
            f"calls, cost {dollars(self.estimate.cost)}. The run stops at {dollars(self.cap)}."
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
            f"{self.calls} calls to the model: {self.usage.uncached_tokens:,} tokens in, "
            f"{self.usage.cache_read_tokens:,} from the cache, {self.usage.output_tokens:,} out; "
            f"cost {dollars(self.cost)}."
        )


def model_setting(engine: str, name: str) -> Any:
    return getattr(settings, MODEL_ENGINES[engine].variable(name))


def spending_cap(engine: str) -> Decimal:
    return model_setting(engine, "CAP")


def model_options(engine: str = PROVIDERS[0].name) -> ModelOptions:
    provider = MODEL_ENGINES[engine]
    prices, in_house = model_setting(engine, "PRICES"), model_setting(engine, "IN_HOUSE")
    return ModelOptions(
        key=getattr(settings, provider.key_variable),
        model=model_setting(engine, "MODEL"),
        base_url=getattr(settings, provider.url_variable),
        price=Price(*prices) if prices else FREE if in_house else None,
        timeout=model_setting(engine, "TIMEOUT"),
        provider=provider,
        context=model_setting(engine, "CONTEXT"),
        sees_images=model_setting(engine, "IMAGES"),
        in_house=in_house,
    )


def model_refusal(project: Project, engine: str = PROVIDERS[0].name) -> str:
    """Why this engine's model cannot read the project's documents; empty if it can."""
    options = model_options(engine)
    if not _may_see(options, project):
        return (
            "This project is marked local-only, and the model's server is not declared in-house. "
            "Use the local engine."
        )
    return options.fault


def default_engine(project: Project) -> str:
    """One that is set up wrongly is still chosen, so that its fault is reported."""
    every = map(model_options, MODEL_ENGINES)
    wanted = (each.provider.name for each in every if each.is_set_up and _may_see(each, project))
    return next(wanted, LOCAL)


def usable_engines(project: Project) -> list[tuple[str, str]]:
    """The name and label of each."""
    return [
        (name, label)
        for name, label in engine_choices()
        if name == LOCAL or not model_refusal(project, name)
    ]


def default_model(project: Project) -> ModelOptions | None:
    engine = default_engine(project)
    return None if engine == LOCAL or model_refusal(project, engine) else model_options(engine)


def _may_see(options: ModelOptions, project: Project) -> bool:
    return options.in_house or not project.local_only


def model_offer(
    review: Review, engine: str = PROVIDERS[0].name, *, afresh: bool = False
) -> ModelOffer | None:
    """None if no model would be used. Unless `afresh`, what it has already read is free."""
    if engine == LOCAL or model_refusal(review.project, engine):
        return None
    options = model_options(engine)
    files = SubmittedFile.objects.filter(
        SubmittedFile.IN_USE, Q(review=review) | Q(review=review.parent_id), failure=""
    )
    finished = Step.objects.filter(
        phase=Step.Phase.EXTRACT,
        reusable=True,
        run__engine=engine,
        run__version=review.version_id,
        run__review__scope=review.scope,
        file__document__in=files.values("document"),
    )
    new = files.exclude(document=None)
    if not afresh:
        new = new.exclude(document__in=finished.values("file__document"))
    lengths = (
        Page.objects.filter(reading__in=new.values("reading"))
        .values("reading")
        .annotate(length=Sum(Length("text")))
        .values_list("length", flat=True)
    )
    unread = dict(new.filter(reading=None).values_list("document", "document__size"))
    tokens = [int(length / BYTES_PER_TOKEN) for length in lengths]
    tokens += [min(int(size / BYTES_PER_TOKEN), UNREAD_FILE_TOKENS) for size in unread.values()]
    checklist = Run(review=review, version=review.version).checklist
    return ModelOffer(
        model=options.model,
        host=options.host,
        leaves_machine=not options.on_this_machine,
        estimate=estimate(tokens, checklist, options.price, options.context),
        unread_files=len(unread),
        cap=spending_cap(engine),
        label=options.provider.label,
        sends_images=options.sees_images,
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


def dollars(amount: Decimal | None) -> str:
    return "unknown" if amount is None else f"${amount:,.2f}"
