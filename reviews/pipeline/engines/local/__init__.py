"""The engine that needs no key: it finds by meaning and by words, and judges what it finds."""

from reviews.pipeline.engines.local.engine import LocalEngine

__all__ = ["LocalEngine"]
