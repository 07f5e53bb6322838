"""Tells other programs what has happened, as the Standard Webhooks specification describes."""
