"""Named queries. Nothing here writes."""
