"""A document as text: its passages, citations, language and kind, and search by meaning."""
