"""Typed values, read from a document's own words and checked against its print."""

from reviews.pipeline.extraction.print_check import check_print
from reviews.pipeline.extraction.quotes import read_values
from reviews.pipeline.extraction.values import extract_values, stated_fields
from reviews.pipeline.values.typed import parse_typed

__all__ = ["check_print", "extract_values", "parse_typed", "read_values", "stated_fields"]
