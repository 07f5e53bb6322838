"""Each language-model engine's key, model, prices and limits. docs/claude.md lists them."""

import os
from decimal import Decimal, InvalidOperation

from django.core.exceptions import ImproperlyConfigured
from pydantic import SecretStr

from reviews.pipeline.engines.registry import LIST_PRICES, PROVIDERS, Provider

_SMALLEST_CONTEXT = 4096  # Tokens. In less, the prompt leaves no room for a document.
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def _text(name: str, default: object = "") -> str:
    return os.environ.get(name, "").strip() or str(default)


def _number(name: str, text: str, *, least: int = 0) -> Decimal:
    try:
        number = Decimal(text.strip().removeprefix("$"))
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or number < least:
        raise ImproperlyConfigured(f"{name} must be a number, {least} or more; it is {text!r}.")
    return number


def _setting(name: str, default: int, *, least: int = 0) -> Decimal:
    return _number(name, _text(name, default), least=least)


def _switch(name: str, *, default: bool) -> bool:
    if (text := _text(name, default)).lower() not in (*_YES, *_NO):
        raise ImproperlyConfigured(f"{name} must be true or false; it is {text!r}.")
    return text.lower() in _YES


def _prices(name: str, model: str) -> tuple[Decimal, ...] | None:
    if not (given := _text(name, LIST_PRICES.get(model, ""))):
        return None
    if given.count("/") != 1:
        raise ImproperlyConfigured(f"{name} must be two prices, such as 2/10; it is {given!r}.")
    return tuple(_number(name, price) for price in given.split("/"))


def _settings_of(provider: Provider) -> dict[str, object]:
    name = provider.variable
    model = _text(name("MODEL"), provider.model)
    return {
        # Wrapped, so that no repr, log line or error page can show it.
        provider.key_variable: SecretStr(_text(provider.key_variable)),
        provider.url_variable: _text(provider.url_variable, provider.base_url),
        name("MODEL"): model,
        name("PRICES"): _prices(name("PRICES"), model),
        name("CAP"): _setting(name("CAP"), 10),
        name("CONCURRENCY"): int(_setting(name("CONCURRENCY"), provider.concurrency, least=1)),
        name("TIMEOUT"): float(_setting(name("TIMEOUT"), provider.timeout, least=1)),
        name("CONTEXT"): int(_setting(name("CONTEXT"), provider.context, least=_SMALLEST_CONTEXT)),
        name("IMAGES"): _switch(name("IMAGES"), default=provider.sees_images),
        name("IN_HOUSE"): _switch(name("IN_HOUSE"), default=False),
    }


for _provider in PROVIDERS:
    globals().update(_settings_of(_provider))
