"""The checklist format: requirements, the fields that they ask for, and their rules."""
