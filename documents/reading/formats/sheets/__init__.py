"""Workbooks and CSV files: a page for each visible sheet, its cells as they are shown."""
