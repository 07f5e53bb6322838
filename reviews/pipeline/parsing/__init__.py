"""Text in, typed values out. Nothing here knows of pages or of checklists' requirements."""
