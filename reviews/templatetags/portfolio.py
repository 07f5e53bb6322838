"""Bars, spans of time and sortable headings for the managers' pages."""

from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django import template
from django.template import RequestContext
from django.template.defaultfilters import pluralize

register = template.Library()

Amount = float | Decimal | timedelta | None

_UNITS = (
    ("day", timedelta(days=1)),
    ("hour", timedelta(hours=1)),
    ("minute", timedelta(minutes=1)),
)
_THINNEST_BAR = 1.0  # Percent. Something must not look like nothing.


@register.filter
def span(time: timedelta | None) -> str:
    if time is None:
        return "–"
    for name, unit in _UNITS:
        if count := time // unit:
            return f"{count} {name}{pluralize(count)}"
    return "under a minute"


@register.filter
def greatest(records: Iterable[Any], attribute: str) -> Amount:
    return max(filter(None, (getattr(each, attribute) for each in records)), default=None)


@register.inclusion_tag("portfolio/parts/bar.html")
def bar(amount: Amount, full: Amount, of_which: Amount = None) -> dict[str, str]:
    """The figures stand beside it as text, so a screen reader skips the bar."""
    return {"width": _percent(amount, full), "part": _percent(of_which, full)}


@register.inclusion_tag("portfolio/parts/sort.html", takes_context=True)
def sort_heading(context: RequestContext, name: str, label: str) -> dict[str, str]:
    query = context.request.GET.copy()
    order = {name: "ascending", f"-{name}": "descending"}.get(query.get("sort", ""), "")
    query["sort"] = f"-{name}" if order == "ascending" else name
    query.pop("page", None)
    return {"label": label, "order": order, "query": query.urlencode()}


def _percent(amount: Any, full: Any) -> str:
    return f"{max(100 * amount / full, _THINNEST_BAR):.1f}%" if amount and full else "0"
