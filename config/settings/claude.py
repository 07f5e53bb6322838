"""The Claude engine: its key, model, prices and limits. docs/claude.md lists the variables."""

import os
from decimal import Decimal, InvalidOperation

from django.core.exceptions import ImproperlyConfigured
from pydantic import SecretStr

# US dollars for a million input and output tokens. Other models' prices are shown as unknown.
_LIST_PRICES = {
    "claude-sonnet-5-5": (Decimal(2), Decimal(10)),
    "claude-opus-5-5": (Decimal(4), Decimal(20)),
}


def _number(name: str, text: str, *, least: int = 0) -> Decimal:
    try:
        number = Decimal(text.strip().removeprefix("$"))
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or number < least:
        raise ImproperlyConfigured(f"{name} must be a number, {least} or more; it is {text!r}.")
    return number


def _setting(name: str, default: str, *, least: int = 0) -> Decimal:
    return _number(name, os.environ.get(name, "") or default, least=least)


def _prices(model: str) -> tuple[Decimal, ...] | None:
    name = "ASSAY_CLAUDE_PRICES"
    if not (given := os.environ.get(name, "")):
        return _LIST_PRICES.get(model)
    if given.count("/") != 1:
        raise ImproperlyConfigured(f"{name} must be two prices, such as 2/10; it is {given!r}.")
    return tuple(_number(name, price) for price in given.split("/"))


# Wrapped, so that no repr, log line or error page can show it.
ANTHROPIC_API_KEY = SecretStr(os.environ.get("ANTHROPIC_API_KEY", "").strip())
ANTHROPIC_BASE_URL = os.environ.get("ANTHROPIC_BASE_URL", "").strip() or "https://api.anthropic.com"
ASSAY_CLAUDE_MODEL = os.environ.get("ASSAY_CLAUDE_MODEL", "").strip() or "claude-sonnet-5-5"
ASSAY_CLAUDE_PRICES = _prices(ASSAY_CLAUDE_MODEL)
ASSAY_CLAUDE_CAP = _setting("ASSAY_CLAUDE_CAP", "10")
ASSAY_CLAUDE_CONCURRENCY = int(_setting("ASSAY_CLAUDE_CONCURRENCY", "4", least=1))
ASSAY_CLAUDE_TIMEOUT = float(_setting("ASSAY_CLAUDE_TIMEOUT", "30", least=1))
