"""Tokens, and what they cost."""

import math
from dataclasses import dataclass
from decimal import Decimal

MILLION = 1_000_000
CACHE_WRITE_RATE = Decimal("1.25")  # Of the input price, for the five-minute cache.
CACHE_READ_RATE = Decimal("0.1")
BYTES_PER_TOKEN = 2.5  # What is usual in submissions, with their figures and tables.


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0  # As the API counts them: neither written to the cache nor read from it.
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    output_tokens: int = 0

    @property
    def uncached_tokens(self) -> int:
        return self.input_tokens + self.cache_write_tokens


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    input: Decimal
    output: Decimal

    def of(self, usage: Usage) -> Decimal:
        read = (
            usage.input_tokens
            + usage.cache_write_tokens * CACHE_WRITE_RATE
            + usage.cache_read_tokens * CACHE_READ_RATE
        )
        return (read * self.input + usage.output_tokens * self.output) / MILLION


# The cap must hold for a model whose price we do not know, so it is counted as a dear one.
ASSUMED_PRICE = Price(Decimal(15), Decimal(75))
FREE = Price(Decimal(0), Decimal(0))


def guess_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / BYTES_PER_TOKEN)


def most_tokens(text: str) -> int:
    """An upper bound, for the spending cap: no token is shorter than a byte."""
    return len(text.encode())
