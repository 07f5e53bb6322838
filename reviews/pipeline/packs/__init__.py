"""Knowledge that is particular to one field or country. A checklist selects its packs."""
